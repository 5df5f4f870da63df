/* The flat strategy: a query tests every object against every plane. Nodes are only runs of
 * objects that share a space. */
#include <stdlib.h>

#include "cull/segment/filter_bounds.h"
#include "cull/segment/quantize.h"
#include "cull/strategies/builders.h"

static quantize_outcome quantize_in_runs(segment *part, unsigned threads)
{
    tree_builder builder = {.part = part};
    for (size_t at = 0; at < part->filtered; at += NODE_OBJECTS) {
        child_ranges run = children_from(at);
        children_add(&run, min_size(at + NODE_OBJECTS, part->filtered), LANES);
        if (!tree_add_node(&builder, &run, NO_NODE))
            return QUANTIZE_OUT_OF_MEMORY;
    }
    return segment_quantize(part, threads);
}

/* Gives the segment an order: the objects as they come, but with the unfilterable ones last. */
static bool order_by_filterability(segment *part, const segment_source *source)
{
    const object_table objects = *part->objects;
    const bool plain = is_plain_scene(&objects);
    uint32_t *order = allocate_zeroed(source->count + VECTOR_OVERRUN, sizeof *order);
    if (!order)
        return false;
    size_t filtered = 0, last = source->count;
    for (size_t i = 0; i < source->count; i++) {
        const uint32_t object = source_member(source, i);
        filter_bounds bounds;
        if (filter_bounds_of(&objects, object, plain, &bounds))
            order[filtered++] = object;
        else
            order[--last] = object;
    }
    part->order = order;
    part->filtered = filtered;
    for (size_t i = filtered; i < source->count; i++)
        tree_add_unfiltered(part, order[i]);
    return true;
}

static quantize_outcome build_runs(segment *part, const segment_source *source)
{
    /* Most scenes can be filtered whole, and then need no order. Try that first. */
    if (!source->members) {
        part->filtered = source->count;
        const quantize_outcome outcome = quantize_in_runs(part, source->threads);
        if (outcome != QUANTIZE_MET_UNFILTERABLE)
            return outcome;
        segment_clear(part);
    }
    if (!order_by_filterability(part, source))
        return QUANTIZE_OUT_OF_MEMORY;
    return quantize_in_runs(part, source->threads);
}

/* A giant, or clusters that lie far apart, make a run's steps long. A whole cluster then shrinks to
 * a few steps, and all of it is unsure. It shows as unrelated objects that land close together. */
static bool steps_are_too_long(const segment *part)
{
    enum {
        CLOSE_STEPS = 128, /* evenly spread objects come this close once in millions of pairs */
        PAIRS_PER_CLOSE_ONE = 200, /* with more close pairs than that, sorting pays */
    };
    size_t pairs = 0, close = 0;
    for (size_t i = 0; i < part->node_count; i++) {
        const node *run = &part->nodes[i];
        if (run->child_count < 4)
            continue;
        const box_block *a = &part->blocks[run->link[0]];
        const box_block *b = &part->blocks[run->link[run->child_count / 2]];
        pairs += LANES;
        for (int lane = 0; lane < LANES; lane++)
            close += abs(a->column[0][lane] - b->column[0][lane]) < CLOSE_STEPS &&
                     abs(a->column[1][lane] - b->column[1][lane]) < CLOSE_STEPS &&
                     abs(a->column[2][lane] - b->column[2][lane]) < CLOSE_STEPS;
    }
    return close > 1 + pairs / PAIRS_PER_CLOSE_ONE;
}

bool build_flat(segment *part, const segment_source *source)
{
    if (build_runs(part, source) != QUANTIZED)
        return false;
    if (!steps_are_too_long(part))
        return true;
    /* The BVH's leaves are compact in space, so their steps are short. A flat query scans them. */
    segment_clear(part);
    return build_bvh(part, source);
}
