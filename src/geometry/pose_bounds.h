/* Bounds on all the transforms that an animated node can have. They compose like transforms, so
 * one pass down the hierarchy bounds every node, however deep. */
#ifndef FCULL_GEOMETRY_POSE_BOUNDS_H
#define FCULL_GEOMETRY_POSE_BOUNDS_H

#include "geometry/matrix.h"

/* A set of transforms. As time runs through an interval, let s run evenly from -1 to 1. The
 * transform at s is near `center + s * drift`. Following the drift makes the errors shrink with the
 * square of the interval's length. A set that does not drift need not be tied to any time. */
typedef struct {
    affine center;
    affine drift;         /* all zeros unless `drifts` */
    vec3 max_shift;       /* the origin is within this of that transform's origin, on each axis */
    double max_deviation; /* a unit vector's image is within this of its image under that one */
    double max_stretch;   /* and is no longer than this */
    bool drifts;
} pose_bounds;

/* `center + s * drift`. */
affine pose_bounds_at(const pose_bounds *poses, double s);

/* Whether the set holds only its centre. */
static inline bool pose_bounds_is_exact(const pose_bounds *poses)
{
    return !poses->drifts && poses->max_deviation == 0 && vec3_max_abs(poses->max_shift) == 0;
}

/* The set that holds only `transform`. */
pose_bounds pose_bounds_of(const affine *transform);

/* The set of any of `inner` followed by any of `outer`, both at the same s. */
pose_bounds pose_bounds_compose(const pose_bounds *outer, const pose_bounds *inner);

/* A set that holds both, neither of which may drift. */
pose_bounds pose_bounds_union(const pose_bounds *a, const pose_bounds *b);

/* A box around every image of `box` under `first` followed by any of `poses`. It is endless if the
 * numbers overflow. */
aabb pose_bounds_box(const pose_bounds *poses, const affine *first, const aabb *box);

/* Grows `box` so that its image under the central transform holds its image under any of the poses.
 * Returns false if the centre flattens it, or the numbers overflow. */
bool pose_bounds_grow_box(const pose_bounds *poses, aabb *box);

#endif
