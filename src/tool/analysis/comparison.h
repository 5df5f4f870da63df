/* Compares cullers with the scalar reference, member by member. */
#ifndef FCULL_TOOL_ANALYSIS_COMPARISON_H
#define FCULL_TOOL_ANALYSIS_COMPARISON_H

#include <stdio.h>

#include "tool/analysis/judgement.h"
#include "tool/analysis/selection.h"

/* A culler to check, and its totals over all cameras. */
typedef struct {
    const fcull_culler *culler;
    const char *isa; /* to query it with; NULL for its own */
    size_t visible, missing, extra;
    /* For a plug-in: the drops that are not among the missing, as in a judgement, and the extra
     * objects that are allowed. */
    size_t beside_corner, forgiven, allowed_extra;
    size_t nodes_visited, objects_tested;
} contender;

static inline bool contender_agrees(const contender *checked)
{
    return !checked->missing && checked->extra == checked->allowed_extra;
}

const char *contender_name(const contender *checked);

/* "none" for a culler that has no kernel. */
const char *contender_isa(const contender *checked);

bool is_reference(const fcull_culler_type *type);

typedef struct {
    const fcull_scene *scene; /* the cullers' */
    const selection *chosen;  /* the cameras, which may be those of another scene */
    answer_rules rules;       /* for plug-ins; a strategy must give the reference's very set */
    FILE *differences;        /* gets a line for each wrong id; may be NULL */
    unsigned threads;
    const fcull_occlusion *occlusion; /* if given, it is applied to every list */
    fcull_progress progress;
} comparison_job;

/* Adds to each contender's totals. An object that is listed twice counts as extra. */
bool compare_with_reference(const comparison_job *job, contender *contenders, size_t count,
                            fcull_error *error);

#endif
