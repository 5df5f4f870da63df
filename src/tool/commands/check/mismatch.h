/* How wrong another culler is about one object. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_MISMATCH_H
#define FCULL_TOOL_COMMANDS_CHECK_MISMATCH_H

#include "fcull.h"

/* An object that only one of the two cullers keeps. */
typedef struct {
    uint32_t object;
    fcull_verdict verdict; /* fcull's, with a margin of HUGE_VAL unless the planes decided */
    double plane_depth;    /* from the eye to the verdict's plane, if that is near or far; else 0 */
} mismatch;

mismatch mismatch_of(const fcull_scene *scene, uint32_t object, const fcull_view *view);

/* How far inside a plane an object may be, and still be dropped by the other culler. */
typedef struct {
    double distance;    /* at every plane, in world units */
    double depth_share; /* at a near or far plane, as a share of its distance from the eye */
} drop_tolerances;

/* Whether a visible object is inside some plane by less than that plane's tolerance. */
bool drop_is_forgiven(const fcull_scene *scene, uint32_t object, const fcull_view *view,
                      drop_tolerances tolerances);

/* For qsort: the farthest from being right first, and then in scene order. */
int mismatch_compare(const void *a, const void *b);

#endif
