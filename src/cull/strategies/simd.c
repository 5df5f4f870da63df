/* The flat strategy: a query tests every object against every plane. Nodes are only runs of
 * objects that share a frame. */
#include <stdlib.h>

#include "cull/index/fill.h"
#include "cull/index/tree.h"
#include "cull/strategy.h"

static fill_outcome fill_in_runs(fcull_index *index)
{
    tree_builder builder = {.index = index};
    for (size_t at = 0; at < index->filtered; at += NODE_OBJECTS) {
        child_ranges run = children_from(at);
        children_add(&run, min_size(at + NODE_OBJECTS, index->filtered), LANES);
        if (!tree_add_node(&builder, &run, NO_NODE))
            return FILL_OUT_OF_MEMORY;
    }
    return index_fill(index);
}

static bool move_unfilterable_last(fcull_index *index)
{
    const object_table objects = *index->objects;
    const bool plain = is_plain_scene(&objects);
    index->order = allocate_zeroed(objects.count + VECTOR_OVERRUN, sizeof *index->order);
    size_t last = objects.count;
    for (uint32_t i = 0; index->order && i < objects.count; i++) {
        filter_bounds bounds;
        index->order[filter_bounds_of(&objects, i, plain, &bounds) ? index->filtered++ : --last] =
            i;
    }
    return index->order;
}

/* Where giants or far-apart clusters stretch the frames, a cluster shrinks to a few steps and
 * all of it is unsure. It shows as unrelated objects that land close together. */
static bool frames_are_too_coarse(const fcull_index *index)
{
    enum { CLOSE = 128, RARE = 200 };
    size_t pairs = 0, close = 0;
    for (size_t i = 0; i < index->node_count; i++) {
        const node *run = &index->nodes[i];
        if (run->child_count < 4)
            continue;
        const box_block *a = &index->blocks[run->link[0]];
        const box_block *b = &index->blocks[run->link[run->child_count / 2]];
        for (int lane = 0; lane < LANES; lane++, pairs++)
            close += abs(a->column[0][lane] - b->column[0][lane]) < CLOSE &&
                     abs(a->column[1][lane] - b->column[1][lane]) < CLOSE &&
                     abs(a->column[2][lane] - b->column[2][lane]) < CLOSE;
    }
    return close > 1 + pairs / RARE;
}

static bool build_flat(fcull_index *index)
{
    index->filtered = index->objects->count;
    fill_outcome outcome = fill_in_runs(index);
    if (outcome == FILL_MET_UNFILTERABLE) {
        index_clear(index);
        outcome = move_unfilterable_last(index) ? fill_in_runs(index) : FILL_OUT_OF_MEMORY;
    }
    if (outcome != FILLED || !frames_are_too_coarse(index))
        return outcome == FILLED;
    /* The BVH's runs are compact in space, so their frames are fine. Its boxes go unused. */
    index_clear(index);
    return BVH_STRATEGY.build(index);
}

const strategy SIMD_STRATEGY = {"simd", build_flat, false};
