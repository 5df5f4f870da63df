/* Bounds on every transform that an animated node can take. They compose like transforms, so one
 * pass down the hierarchy bounds every node, however deep. */
#ifndef FCULL_IO_GLTF_POSE_BOUNDS_H
#define FCULL_IO_GLTF_POSE_BOUNDS_H

#include "geometry/matrix.h"

/* In each transform of the set, the origin is within `slack` of the middle one's on each axis. A
 * unit vector's image is within `spread` of the middle one's, and no longer than `stretch`. */
typedef struct {
    affine middle;
    vec3 slack;
    double spread, stretch;
} sweep;

/* The set of one. */
sweep sweep_of(const affine *transform);

/* Any of `inner`, then any of `outer`. */
sweep sweep_compose(const sweep *outer, const sweep *inner);

/* Holds every image of the box, once `placing` has moved it. Endless if the numbers overflow. */
aabb sweep_box(const sweep *transforms, const affine *placing, const aabb *box);

#endif
