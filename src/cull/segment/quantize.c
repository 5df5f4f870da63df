#include "cull/segment/quantize.h"

#include <stdatomic.h>

#include "base/parallel.h"
#include "cull/segment/node_space.h"
#include "cull/segment/packed_bounds.h"
#include "cull/segment/rule_columns.h"

enum { PREFETCH_AHEAD = VECTOR_OVERRUN / 2, ROUNDED_AT_ONCE = 8, OBJECTS_PER_TASK = 1 << 15 };

typedef struct {
    segment *part;
    bounds_columns (*gathered)[LANES]; /* for each worker; too large for a small stack */
    atomic_bool met_unfilterable;
} quantizing;

/* What decides a node's space. */
typedef struct {
    aabb box;
    double rounding_scale;
} node_extent;

/* ---- Gathering the bounds of a node's leaves from the scene */

static inline void put_box(bounds_columns *leaf, size_t lane, aabb box, aabb *extent)
{
    columns_put_box(leaf, lane, &box);
    aabb_include(extent, &box);
}

/* The gather functions return false on an object that no filter can stand for. A segment
 * with an order has none in its leaves, so the first two need not look. */
static bool gather_plain_sorted(const segment *part, size_t first, size_t count,
                                bounds_columns *leaf, node_extent *all)
{
    const aabb *boxes = part->objects->box;
    const uint32_t *order = part->order + first;
    aabb extent = all->box;
    for (size_t lane = 0; lane < count; lane++) {
        const aabb *coming = &boxes[order[lane + PREFETCH_AHEAD]];
        __builtin_prefetch(&coming->min);
        __builtin_prefetch(&coming->max.v[2]);
        put_box(leaf, lane, boxes[order[lane]], &extent);
    }
    *all = (node_extent){extent, bounds_rounding_scale(&(world_bounds){.box = &extent})};
    return true;
}

static void include_columns(node_extent *all, const bounds_columns *leaf, size_t count)
{
    node_extent extent = *all;
    for (size_t lane = 0; lane < count; lane++) {
        const filter_bounds bounds = columns_get(leaf, lane);
        aabb_include(&extent.box, &bounds.box);
        extent.rounding_scale = greater(extent.rounding_scale, bounds.rounding_scale);
    }
    *all = extent;
}

static bool gather_packed(const segment *part, size_t first, size_t count, bounds_columns *leaf,
                          node_extent *all)
{
    unpack_bounds(part->objects, part->order + first, count, part->packed, leaf);
    include_columns(all, leaf, count);
    return true;
}

static bool gather_plain_unsorted(const segment *part, size_t first, size_t count,
                                  bounds_columns *leaf, node_extent *all)
{
    const aabb *boxes = part->objects->box;
    uint8_t others = 0;
    for (size_t lane = 0; lane < count; lane++)
        others |= !is_plain_box(part->objects->kind[first + lane]);
    if (others)
        return false;
    aabb extent = all->box;
    for (size_t lane = 0; lane < count; lane++)
        put_box(leaf, lane, boxes[first + lane], &extent);
    *all = (node_extent){extent, bounds_rounding_scale(&(world_bounds){.box = &extent})};
    return all->rounding_scale < FILTER_SCALE_LIMIT;
}

static bool gather_any(const segment *part, size_t first, size_t count, bounds_columns *leaf,
                       node_extent *all)
{
    uint32_t list[LANES];
    for (size_t lane = 0; lane < count; lane++) {
        list[lane] = (uint32_t)segment_object(part, first + lane);
        if (part->order)
            objects_prefetch(part->objects, &part->order[first + lane + PREFETCH_AHEAD], 1);
    }
    if (filter_bounds_of_list(part->objects, list, count, leaf) != low_bits(count))
        return false;
    include_columns(all, leaf, count);
    return true;
}

static bool gather_leaf(const segment *part, size_t first, size_t count, bounds_columns *leaf,
                        node_extent *all)
{
    if (!part->order && is_plain_scene(part->objects))
        return gather_plain_unsorted(part, first, count, leaf, all);
    if (!part->order || !(part->packed || has_only_plain_boxes(part->objects)))
        return gather_any(part, first, count, leaf, all);
    objects_prefetch_rules(part->objects, part->order + first, count);
    if (part->packed)
        return gather_packed(part, first, count, leaf, all);
    return gather_plain_sorted(part, first, count, leaf, all);
}

/* Fills `gathered[child]` for each leaf, and grows `all` to hold them. Lanes past a leaf's end
 * repeat its first, up to a multiple of ROUNDED_AT_ONCE. */
static bool gather_leaves(const segment *part, const node *parent, bounds_columns gathered[LANES],
                          node_extent *all)
{
    for (uint32_t leaves = parent->leaves; leaves;) {
        const unsigned child = take_lowest(&leaves);
        const size_t count = node_child_size(parent, child);
        bounds_columns *leaf = &gathered[child];
        if (!gather_leaf(part, parent->first[child], count, leaf, all))
            return false;
        for (size_t lane = count; lane % ROUNDED_AT_ONCE; lane++) {
            for (int side = 0; side < 6; side++)
                leaf->sides[side][lane] = leaf->sides[side][0];
        }
    }
    return true;
}

/* ---- Rounding them into the node's space */

/* Turns the lanes from `used` on inside out. The loop covers every lane so that it vectorises. */
static void clear_unused_lanes(box_block *block, size_t used)
{
    if (used == LANES)
        return;
    for (int side = 0; side < 6; side++) {
        const int16_t inside_out = side < 3 ? STEP_LIMIT : -STEP_LIMIT;
        for (int lane = 0; lane < LANES; lane++)
            block->column[side][lane] =
                (int16_t)(lane < (int)used ? block->column[side][lane] : inside_out);
    }
}

static void round_boxes(box_block *block, const bounds_columns *leaf, size_t count,
                        const node *space)
{
    for (int side = 0; side < 6; side++) {
        for (size_t at = 0; at < count; at += ROUNDED_AT_ONCE) {
            const double *values = &leaf->sides[side][at];
#pragma GCC unroll 1 /* left as a loop, it vectorises */
            for (size_t lane = 0; lane < ROUNDED_AT_ONCE; lane++)
                block->column[side][at + lane] = round_side(values[lane], side, space);
        }
    }
    clear_unused_lanes(block, count);
}

static rounded_box box_around_block(const box_block *block)
{
    rounded_box around;
    for (int axis = 0; axis < 3; axis++) {
        int16_t low = INT16_MAX, high = INT16_MIN;
        for (int lane = 0; lane < LANES; lane++) {
            const int16_t min = block->column[axis][lane], max = block->column[3 + axis][lane];
            low = (int16_t)(min < low ? min : low);
            high = (int16_t)(max > high ? max : high);
        }
        around.side[axis] = low;
        around.side[3 + axis] = high;
    }
    return around;
}

static void store_rules(segment *part, size_t first, size_t count, const bounds_columns *leaf)
{
    for (size_t lane = 0; lane < count; lane++) {
        const aabb box = columns_get(leaf, lane).box;
        rule_columns_store(part, first + lane, segment_object(part, first + lane),
                           aabb_center(&box));
    }
}

static void store_leaf(segment *part, node *parent, unsigned child, const bounds_columns *leaf)
{
    const size_t count = node_child_size(parent, child), block = parent->link[child];
    round_boxes(&part->blocks[block], leaf, count, parent);
    block_store(&parent->children, child, box_around_block(&part->blocks[block]));
    if (part->gaps) {
        for (size_t lane = 0; lane < LANES; lane++)
            part->gaps[block].lane[lane] = round_gap(lane < count ? leaf->gaps[lane] : 0, parent);
    }
    if (part->rules.layers || part->rules.max_distance)
        store_rules(part, parent->first[child], count, leaf);
}

/* The nodes below it must be done. False on an object that no filter can stand for. */
static bool quantize_node(const quantizing *job, unsigned worker, node *parent)
{
    segment *part = job->part;
    bounds_columns *gathered = job->gathered[worker];
    node_extent all = {.box = aabb_empty()};
    if (!gather_leaves(part, parent, gathered, &all))
        return false;
    const uint32_t inner = low_bits(parent->child_count) & ~parent->leaves;
    double least_step = finest_step(all.rounding_scale);
    for (uint32_t rest = inner; rest;) {
        const node *below = &part->nodes[parent->link[take_lowest(&rest)]];
        aabb_include(&all.box, &below->bounds);
        least_step = greater(least_step, 1 / below->steps_per_unit);
    }
    parent->origin = aabb_center(&all.box);
    node_set_bounds(parent, &all.box);
    parent->steps_per_unit =
        1 / greater(vec3_max_abs(parent->reach) / STEPS_WHEN_BUILT, least_step);

    clear_unused_lanes(&parent->children, parent->child_count);
    for (unsigned child = 0; child < parent->child_count; child++) {
        if (inner >> child & 1)
            block_store(&parent->children, child,
                        round_box(&part->nodes[parent->link[child]].bounds, parent));
        else
            store_leaf(part, parent, child, &gathered[child]);
    }
    return true;
}

/* ---- The whole segment */

static bool has_only_leaves(const node *parent)
{
    return parent->leaves == low_bits(parent->child_count);
}

static void quantize_lowest_nodes(void *context, unsigned worker, size_t begin, size_t end)
{
    quantizing *job = context;
    for (size_t i = begin; i < end && !job->met_unfilterable; i++) {
        node *lowest = &job->part->nodes[i];
        if (has_only_leaves(lowest) && !quantize_node(job, worker, lowest))
            job->met_unfilterable = true;
    }
}

/* A node comes after its parent, so going backward finishes the children first. */
static void quantize_upper_nodes(quantizing *job)
{
    for (size_t i = job->part->node_count; i-- > 0 && !job->met_unfilterable;) {
        node *upper = &job->part->nodes[i];
        if (!has_only_leaves(upper) && !quantize_node(job, 0, upper))
            job->met_unfilterable = true;
    }
}

static bool allocate_blocks(segment *part)
{
    const size_t count = part->block_count + BLOCK_OVERRUN;
    part->blocks = allocate(count, sizeof *part->blocks);
    if (!part->blocks)
        return false;
    memset(part->blocks + part->block_count, 0, BLOCK_OVERRUN * sizeof *part->blocks);
    if (has_only_plain_boxes(part->objects))
        return true;
    part->gaps = allocate(count, sizeof *part->gaps);
    if (!part->gaps)
        return false;
    memset(part->gaps + part->block_count, 0, BLOCK_OVERRUN * sizeof *part->gaps);
    return true;
}

quantize_outcome segment_quantize(segment *part, unsigned threads)
{
    if (!allocate_blocks(part) || !rule_columns_create(part))
        return QUANTIZE_OUT_OF_MEMORY;
    const size_t tasks = part->filtered / OBJECTS_PER_TASK + 1;
    const size_t nodes_per_task = part->node_count / tasks + 1;
    const unsigned workers = parallel_workers(threads, part->node_count, nodes_per_task);
    quantizing job = {.part = part, .gathered = allocate(workers, sizeof *job.gathered)};
    if (!job.gathered)
        return QUANTIZE_OUT_OF_MEMORY;
    parallel_for_workers(workers, part->node_count, nodes_per_task, quantize_lowest_nodes, &job);
    quantize_upper_nodes(&job);
    release(job.gathered);
    return job.met_unfilterable ? QUANTIZE_MET_UNFILTERABLE : QUANTIZED;
}
