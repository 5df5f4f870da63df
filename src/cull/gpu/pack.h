/* Turns a BVH and frusta into the forms that the shader reads. */
#ifndef FCULL_CULL_GPU_PACK_H
#define FCULL_CULL_GPU_PACK_H

#include "cull/gpu/layout.h"
#include "cull/segment/segment.h"

void pack_node(const node *from, gpu_node *packed);

/* The segment must have layers or distances. The position may be an unfiltered one. */
gpu_rule pack_rule(const segment *part, size_t position);

/* Of `rules` it reads only which columns there are, and the origin. */
void pack_view(const rule_columns *rules, const fcull_frustum *frustum, gpu_view *packed);

#endif
