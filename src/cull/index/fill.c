#include "cull/index/fill.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cull/strategy.h"

/* A step must be 16 times the verdict's allowance for the kernel's error bounds to hold. */
static double finest_step(double magnitude)
{
    return 16 * ROUNDING_ALLOWANCE * magnitude + 0x1p-200;
}

static void set_bounds(node *frame, const aabb *bounds)
{
    frame->bounds = *bounds;
    for (int axis = 0; axis < 3; axis++)
        frame->reach.v[axis] = greater(bounds->max.v[axis] - frame->origin.v[axis],
                                       frame->origin.v[axis] - bounds->min.v[axis]);
}

static void frame_fit(node *frame, const aabb *bounds, double least_step)
{
    frame->origin = aabb_center(bounds);
    set_bounds(frame, bounds);
    frame->steps_per_unit = 1 / greater(vec3_max_abs(frame->reach) / FRAME_FILLED, least_step);
}

/* Rounds down the three low sides of a box and up the three high ones. Truncation is floor once
 * the number has been made positive. */
static inline int16_t round_side(double value, int side, const node *frame)
{
    const double steps = (value - frame->origin.v[side % 3]) * frame->steps_per_unit;
    return (int16_t)((int)(steps + (side < 3 ? 32768 : 32769)) - 32768);
}

static inline void store_box(box_block *block, size_t lane, const aabb *box, const node *frame)
{
    for (int axis = 0; axis < 3; axis++) {
        block->column[axis][lane] = round_side(box->min.v[axis], axis, frame);
        block->column[3 + axis][lane] = round_side(box->max.v[axis], 3 + axis, frame);
    }
}

static inline int16_t gap_in_units(double gap, double steps_per_unit)
{
    return (int16_t)lesser(gap * steps_per_unit * UNITS_PER_STEP + 1, GAP_LIMIT);
}

static void clear_lanes(box_block *block, size_t first)
{
    for (int side = 0; first < LANES && side < 6; side++) {
        const int16_t inside_out = side < 3 ? FRAME_LIMIT : -FRAME_LIMIT;
        for (int lane = 0; lane < LANES; lane++)
            block->column[side][lane] =
                (int16_t)(lane < (int)first ? block->column[side][lane] : inside_out);
    }
}

static void enclose_leaf(node *parent, unsigned child, const box_block *leaf)
{
    for (int axis = 0; axis < 3; axis++) {
        int16_t low = INT16_MAX, high = INT16_MIN;
        for (int lane = 0; lane < LANES; lane++) {
            const int16_t min = leaf->column[axis][lane], max = leaf->column[3 + axis][lane];
            low = (int16_t)(min < low ? min : low);
            high = (int16_t)(max > high ? max : high);
        }
        parent->children.column[axis][child] = low;
        parent->children.column[3 + axis][child] = high;
    }
}

static inline size_t object_at(const fcull_index *index, size_t position)
{
    return index->order ? index->order[position] : position;
}

static void store_rules(fcull_index *index, size_t position, const aabb *box)
{
    const object_table *objects = index->objects;
    rule_columns *rules = &index->rules;
    const size_t i = object_at(index, position);
    if (rules->layers)
        rules->layers[position] = objects->layers[i];
    if (!rules->max_distance)
        return;
    const bool limited = object_has_distances(objects, i);
    const vec3 center = limited ? vec3_sub(aabb_center(box), rules->origin) : (vec3){{0}};
    for (int axis = 0; axis < 3; axis++)
        rules->center[axis][position] = (float)center.v[axis];
    const double min = object_min_distance(objects, i), max = object_max_distance(objects, i);
    rules->min_distance[position] = min > 0 ? (float)min : -INFINITY;
    rules->max_distance[position] = max < 0x1p100 ? (float)max : INFINITY;
}

/* A leaf's bounds in columns, so that rounding them vectorises.
 * Lanes past its end repeat the first. */
typedef struct {
    double sides[6][LANES];
    double gaps[LANES];
} leaf_bounds;

static inline void put_box(leaf_bounds *leaf, size_t lane, aabb box, aabb *extent)
{
    for (int axis = 0; axis < 3; axis++) {
        leaf->sides[axis][lane] = box.min.v[axis];
        leaf->sides[3 + axis][lane] = box.max.v[axis];
    }
    aabb_include(extent, &box);
}

enum { PREFETCH_AHEAD = VECTOR_OVERRUN / 2, ROUNDED_AT_ONCE = 8 };

/* Only objects that are in scene order may yet prove unfilterable. */
static bool gather_plain(const fcull_index *index, size_t first, size_t count, leaf_bounds *leaf,
                         filter_bounds *all)
{
    const aabb *boxes = index->objects->box;
    const uint32_t *order = index->order;
    aabb extent = all->box;
    if (order) {
        for (size_t lane = 0; lane < count; lane++) {
            const aabb *coming = &boxes[order[first + lane + PREFETCH_AHEAD]];
            __builtin_prefetch(&coming->min);
            __builtin_prefetch(&coming->max.v[2]);
            put_box(leaf, lane, boxes[order[first + lane]], &extent);
        }
    } else {
        uint8_t others = 0;
        for (size_t lane = 0; lane < count; lane++)
            others |= !is_plain_box(index->objects->kind[first + lane]);
        if (others)
            return false;
        for (size_t lane = 0; lane < count; lane++)
            put_box(leaf, lane, boxes[first + lane], &extent);
    }
    all->box = extent;
    all->magnitude = bounds_rounding_scale(&(world_bounds){.box = &all->box});
    return order || all->magnitude < FILTER_MAGNITUDE_LIMIT;
}

static bool gather_any(const fcull_index *index, size_t first, size_t count, leaf_bounds *leaf,
                       filter_bounds *all)
{
    for (size_t lane = 0; lane < count; lane++) {
        if (index->order)
            objects_prefetch(index->objects, index->order[first + lane + PREFETCH_AHEAD / 2]);
        filter_bounds bounds;
        if (!filter_bounds_of_any(index->objects, object_at(index, first + lane), &bounds))
            return false;
        put_box(leaf, lane, bounds.box, &all->box);
        leaf->gaps[lane] = bounds.gap;
        all->magnitude = greater(all->magnitude, bounds.magnitude);
    }
    return true;
}

/* Reads the bounds of the objects in the node's leaves, and grows `all` to hold them. */
static bool gather_leaves(const fcull_index *index, const node *parent, leaf_bounds *leaf,
                          filter_bounds *all)
{
    const bool plain = is_plain_scene(index->objects);
    for (uint32_t leaves = parent->leaves; leaves; leaf++) {
        const unsigned child = take_lowest(&leaves);
        const size_t first = parent->first[child], count = parent->first[child + 1] - first;
        if (!(plain ? gather_plain : gather_any)(index, first, count, leaf, all))
            return false;
        for (size_t lane = count; lane % ROUNDED_AT_ONCE; lane++) {
            for (int side = 0; side < 6; side++)
                leaf->sides[side][lane] = leaf->sides[side][0];
        }
    }
    return true;
}

static void store_leaf(fcull_index *index, node *parent, unsigned child, const leaf_bounds *bounds)
{
    const size_t first = parent->first[child], count = parent->first[child + 1] - first;
    box_block *leaf = &index->blocks[parent->link[child]];
    for (int side = 0; side < 6; side++) {
        for (size_t at = 0; at < count; at += ROUNDED_AT_ONCE) {
            const double *values = &bounds->sides[side][at];
#pragma GCC unroll 1 /* left as a loop, it vectorises */
            for (size_t lane = 0; lane < ROUNDED_AT_ONCE; lane++)
                /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): gather_leaves set these */
                leaf->column[side][at + lane] = round_side(values[lane], side, parent);
        }
    }
    clear_lanes(leaf, count);
    enclose_leaf(parent, child, leaf);
    for (size_t lane = 0; index->gaps && lane < LANES; lane++)
        index->gaps[parent->link[child]].lane[lane] =
            gap_in_units(lane < count ? bounds->gaps[lane] : 0, parent->steps_per_unit);
    for (size_t lane = 0; (index->rules.layers || index->rules.max_distance) && lane < count;
         lane++) {
        const double(*sides)[LANES] = bounds->sides;
        store_rules(index, first + lane,
                    &(aabb){{{sides[0][lane], sides[1][lane], sides[2][lane]}},
                            {{sides[3][lane], sides[4][lane], sides[5][lane]}}});
    }
}

bool node_fill(fcull_index *index, node *filled)
{
    alignas(CACHE_LINE) leaf_bounds gathered[LANES];
    filter_bounds all = {.box = aabb_empty()};
    if (!gather_leaves(index, filled, gathered, &all))
        return false;
    const uint32_t inner = low_bits(filled->child_count) & ~filled->leaves;
    double least_step = finest_step(all.magnitude);
    for (uint32_t rest = inner; rest;) {
        const node *below = &index->nodes[filled->link[take_lowest(&rest)]];
        aabb_include(&all.box, &below->bounds);
        least_step = greater(least_step, 1 / below->steps_per_unit);
    }
    frame_fit(filled, &all.box, least_step);
    clear_lanes(&filled->children, filled->child_count);
    const leaf_bounds *next = gathered;
    for (unsigned child = 0; child < filled->child_count; child++) {
        if (inner >> child & 1)
            store_box(&filled->children, child, &index->nodes[filled->link[child]].bounds, filled);
        else
            store_leaf(index, filled, child, next++);
    }
    return true;
}

bool node_replace(fcull_index *index, node *filled, unsigned child, unsigned lane,
                  const filter_bounds *bounds)
{
    const double scale = filled->steps_per_unit;
    const aabb relative = {vec3_sub(bounds->box.min, filled->origin),
                           vec3_sub(bounds->box.max, filled->origin)};
    if (aabb_max_abs(&relative) * scale >= FRAME_LIMIT - 2 ||
        finest_step(bounds->magnitude) * scale > 1)
        return false;
    box_block *leaf = &index->blocks[filled->link[child]];
    store_box(leaf, lane, &bounds->box, filled);
    if (index->gaps)
        index->gaps[filled->link[child]].lane[lane] = gap_in_units(bounds->gap, scale);
    if (index->rules.max_distance)
        store_rules(index, filled->first[child] + lane, &bounds->box);
    aabb grown = filled->bounds;
    aabb_include(&grown, &bounds->box);
    set_bounds(filled, &grown);
    if (index->strategy->prunes)
        enclose_leaf(filled, child, leaf);
    return true;
}

/* A point among the objects that one stray does not move: the median of three. */
static vec3 typical_center(const fcull_index *index)
{
    vec3 centers[3] = {{{0}}}, median;
    for (size_t i = 0; i < 3; i++) {
        filter_bounds bounds;
        if (filter_bounds_of_any(index->objects, object_at(index, index->filtered * i / 3),
                                 &bounds) &&
            bounds.magnitude < 0x1p58)
            centers[i] = aabb_center(&bounds.box);
    }
    for (int axis = 0; axis < 3; axis++)
        median.v[axis] = clamp(centers[0].v[axis], lesser(centers[1].v[axis], centers[2].v[axis]),
                               greater(centers[1].v[axis], centers[2].v[axis]));
    return median;
}

static bool allocate_rules(fcull_index *index)
{
    rule_columns *rules = &index->rules;
    /* An odd number of cache lines apart, so that the columns do not contend for cache sets. */
    const size_t padded = divide_up(index->filtered + VECTOR_OVERRUN, LANES) * LANES + LANES / 2;
    if (index->objects->layers && !(rules->layers = allocate_zeroed(padded, sizeof(uint32_t))))
        return false;
    if (!has_distance_columns(index->objects))
        return true;
    float *columns = rules->max_distance = allocate_zeroed(5 * padded, sizeof(float));
    if (!columns)
        return false;
    rules->min_distance = columns + padded;
    for (size_t axis = 0; axis < 3; axis++)
        rules->center[axis] = columns + (2 + axis) * padded;
    rules->origin = typical_center(index);
    return true;
}

typedef struct {
    fcull_index *index;
    atomic_bool met_unfilterable;
} filling;

static bool has_only_leaves(const node *parent)
{
    return parent->leaves == low_bits(parent->child_count);
}

static void fill_lowest_nodes(void *context, size_t begin, size_t end)
{
    filling *shared = context;
    for (node *at = shared->index->nodes + begin; at < shared->index->nodes + end; at++) {
        if (!shared->met_unfilterable && has_only_leaves(at) && !node_fill(shared->index, at))
            shared->met_unfilterable = true;
    }
}

fill_outcome index_fill(fcull_index *index)
{
    enum { OBJECTS_PER_TASK = 1 << 15 };
    index->blocks = allocate(index->block_count + 2 * (size_t)STREAM_AHEAD, sizeof *index->blocks);
    if (!index->blocks || !allocate_rules(index) ||
        (!has_only_plain_boxes(index->objects) &&
         !(index->gaps = allocate(index->block_count, sizeof *index->gaps))))
        return FILL_OUT_OF_MEMORY;
    filling shared = {index, false};
    const size_t tasks = index->filtered / OBJECTS_PER_TASK + 1;
    parallel_for(index->threads, index->node_count, index->node_count / tasks + 1,
                 fill_lowest_nodes, &shared);
    bool filled = !shared.met_unfilterable;
    for (size_t i = index->node_count; filled && i-- > 0;)
        filled = has_only_leaves(&index->nodes[i]) || node_fill(index, &index->nodes[i]);
    return filled ? FILLED : FILL_MET_UNFILTERABLE;
}

void index_clear(fcull_index *index)
{
    release(index->order);
    release(index->nodes);
    release(index->blocks);
    release(index->gaps);
    release(index->rules.layers);
    release(index->rules.max_distance);
    release(index->addresses);
    *index = (fcull_index){.objects = index->objects,
                           .strategy = index->strategy,
                           .isa = index->isa,
                           .threads = index->threads};
}
