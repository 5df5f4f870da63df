/* Bounds that are valid but unlike the rest: stale, endless, or far from everything. */
#ifndef FCULL_TOOL_ANALYSIS_OUTLIERS_H
#define FCULL_TOOL_ANALYSIS_OUTLIERS_H

#include "geometry/world_bounds.h"

/* How far an object's box sticks out of its sphere, in the object's own units; 0 if it does not.
 * Corners do whenever the sphere was fitted to the vertices. But a fitted box has a vertex on each
 * face, so a whole face outside means that the two were not made from the same mesh. */
typedef struct {
    double corner, face;
} overhang;

overhang overhang_of(const world_bounds *bounds);

/* Where most of a scene's objects are. */
typedef struct {
    vec3 middle;
    double limit; /* an ordinary object is no farther from the middle, and no larger */
} usual_range;

/* Estimates it from a sample of the objects. */
usual_range usual_range_of(const fcull_scene *scene);

typedef enum { NOT_AN_OUTLIER, OUTLIER_GIANT, OUTLIER_STRAY, OUTLIER_ENDLESS } outlier_kind;

outlier_kind outlier_kind_of(const usual_range *usual, const aabb *world_box);

#endif
