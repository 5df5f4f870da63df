/* Bounds that are valid but unlike the rest: stale, endless, or far from everything. */
#ifndef FCULL_TOOL_ANALYSIS_OUTLIERS_H
#define FCULL_TOOL_ANALYSIS_OUTLIERS_H

#include "scene/object_table.h"

/* How far an object's box sticks out of its sphere, in the object's own units; 0 if it does not.
 * Corners do whenever the sphere was fitted to the vertices. But a fitted box has a vertex on each
 * face, so a whole face outside means that the two were not made from the same mesh. */
typedef struct {
    double corner, face;
} overhang;

overhang overhang_of(const world_bounds *body);

/* Where most of the objects are, from a sample. */
typedef struct {
    vec3 middle;
    double limit; /* an ordinary object is no farther from the middle, and no larger */
} crowd;

crowd crowd_of(const object_table *objects);

typedef enum { PLACE_ORDINARY, PLACE_GIANT, PLACE_STRAY, PLACE_ENDLESS } placing;

placing placing_of(const crowd *most, const aabb *world_box);

#endif
