/* Decides whether an object is hidden from one sight. */
#ifndef FCULL_OCCLUSION_HIDING_H
#define FCULL_OCCLUSION_HIDING_H

#include "occlusion/moving.h"
#include "occlusion/still.h"

/* What is known of a node of the top tree. */
typedef struct {
    uint32_t sight_number; /* `is_hidden` holds only for this sight */
    bool is_hidden;
} node_verdict;

struct fcull_occlusion_scratch {
    const fcull_occlusion *world;
    const fcull_view *view; /* the view, or the part of it, that the sight is of */
    fcull_view part;
    sight from;
    uint32_t sight_number; /* changes with the sight */
    node_verdict *verdicts;
    bool *is_seen; /* for each entry of the list that is being filtered */
    proof attempt;
    still_memory still;
    moving_memory moving;
};

bool object_hidden(fcull_occlusion_scratch *scratch, uint32_t object);

/* These follow object_hidden, and add its reasons to the report: the first if it was false, and the
 * second if it was true. */
void report_seen(const fcull_occlusion_scratch *scratch, fcull_sighting *report);
void report_blockers(fcull_occlusion_scratch *scratch, uint32_t object, fcull_sighting *report);

#endif
