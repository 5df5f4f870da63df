/* Bounds on all the transforms that an animated node can have. They compose like transforms, so
 * one pass down the hierarchy bounds every node, however deep. */
#ifndef FCULL_IO_GLTF_POSE_BOUNDS_H
#define FCULL_IO_GLTF_POSE_BOUNDS_H

#include "geometry/matrix.h"

/* A set of transforms, described by how far they differ from a central one. */
typedef struct {
    affine center;
    vec3 max_shift;       /* the origin is within this of the central origin, on each axis */
    double max_deviation; /* a unit vector's image is within this of its central image */
    double max_stretch;   /* and is no longer than this */
} pose_bounds;

/* The set that holds only `transform`. */
pose_bounds pose_bounds_of(const affine *transform);

/* The set of any of `inner` followed by any of `outer`. */
pose_bounds pose_bounds_compose(const pose_bounds *outer, const pose_bounds *inner);

/* A set that holds both. */
pose_bounds pose_bounds_union(const pose_bounds *a, const pose_bounds *b);

/* A box around every image of `box` under `first` followed by any of `poses`. It is endless if the
 * numbers overflow. */
aabb pose_bounds_box(const pose_bounds *poses, const affine *first, const aabb *box);

#endif
