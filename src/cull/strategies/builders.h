/* Each strategy is a way to build a segment. */
#ifndef FCULL_CULL_STRATEGIES_BUILDERS_H
#define FCULL_CULL_STRATEGIES_BUILDERS_H

#include "cull/segment/tree.h"

/* Fills in an empty segment. False means out of memory; the caller then clears it. */
typedef bool segment_builder(segment *part, const segment_source *source);

segment_builder build_flat, build_octree, build_bvh, build_grid, build_quadtree;

#endif
