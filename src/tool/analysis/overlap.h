/* Whether an object's bounds really meet a frustum, and how deeply. Culling tries one plane at a
 * time, so it also keeps what lies beside a corner: outside the frustum, but inside each plane. */
#ifndef FCULL_TOOL_ANALYSIS_OVERLAP_H
#define FCULL_TOOL_ANALYSIS_OVERLAP_H

#include "geometry/world_bounds.h"

typedef struct {
    /* How far every plane could move inward, with the bounds still meeting what is left. If it is
     * negative, the planes must move that far outward to meet them. It is never more than the
     * margin at any one plane, and is HUGE_VAL where every margin is. */
    double depth;
    bool is_apart;   /* it is proved that they do not meet, with room for rounding */
    size_t plane;    /* the one that does most to limit the depth */
    uint32_t planes; /* a bit for each of those that limit it together */
} overlap;

/* With a box and a sphere, the answer is for the shallower one. Where rounding leaves a doubt, the
 * depth errs upward, and the bounds are not apart. The frustum's rules play no part. */
overlap overlap_of(const world_bounds *bounds, const fcull_frustum *frustum);

/* The same as `is_apart`, but quicker for most objects. */
bool bounds_are_apart(const world_bounds *bounds, const fcull_frustum *frustum);

#endif
