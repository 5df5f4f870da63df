/* A plan: the buffers and dispatches that cull one scene, worked out without Vulkan. The culler
 * runs the same steps as an engine would, but stops between them to ask the verdict. */
#ifndef FCULL_CULL_GPU_PLAN_H
#define FCULL_CULL_GPU_PLAN_H

#include "cull/gpu/layout.h"
#include "cull/segment/segment.h"

struct fcull_gpu_plan {
    fcull_gpu_plan_info info;
    gpu_constants constants; /* those that every step shares */
    size_t instance_room;

    /* What info.buffers points to. */
    segment bvh;
    gpu_node *nodes;
    gpu_rule *rules;
    uint32_t *object_in, *draw_starts;
};

/* Changes a plan to list the unsure objects for the host, and to emit as many views at a time as
 * fit a list of modest size. One view always fits either list. */
void plan_for_host(fcull_gpu_plan *plan, size_t objects);

/* Each of these adds its steps to `steps`. */

/* Sets the bits of the objects that are surely visible, and lists or keeps the unsure. */
void plan_add_filtering(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps);

/* Sets the first `count` bits that FCULL_GPU_UNSURE lists. */
void plan_add_accepting(const fcull_gpu_plan *plan, size_t count, fcull_gpu_steps *steps);

/* Ranks the bits, and writes the draws. */
void plan_add_counting(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps);

/* Lists the objects of the views from `begin` up to `end`, at the start of FCULL_GPU_INSTANCES.
 * `first_rank` is how many objects the earlier views have. */
void plan_add_emitting(const fcull_gpu_plan *plan, size_t begin, size_t end, uint32_t first_rank,
                       fcull_gpu_steps *steps);

#endif
