/* The query of a tree, which opens only the nodes that cross a plane. */
#ifndef FCULL_CULL_KERNEL_TREES_H
#define FCULL_CULL_KERNEL_TREES_H

#include "cull/kernel/hits.h"

enum { BLOCKS_IN_CACHE = 1024 }; /* a tree of no more is not worth prefetching */

/* Takes positions that are all inside the frustum. */
INLINE void accept_range(walk *w, uint32_t first, uint32_t end)
{
    if (!w->has_rules && !w->spans) {
        memcpy(w->visible_end, w->part->order + first, (end - first) * sizeof(uint32_t));
        w->visible_end += end - first;
        return;
    }
    for (; first < end; first += LANES) {
        const uint32_t lanes = low_bits(min_size(end - first, LANES));
        w->hits.first[w->hits.count] = first;
        w->hits.maybe[w->hits.count] = w->hits.sure[w->hits.count] = lanes;
        w->hits.count++;
        drain_hits_if_full(w);
    }
}

/* Some of a node's leaves. */
typedef struct {
    const box_block *boxes[LANES + LEAVES_AT_ONCE];
    uint32_t first[LANES], lanes[LANES];
    size_t count;
} leaf_list;

/* Gathers the chosen leaves of a node. `fetch` starts loading them. */
INLINE void list_leaves(walk *w, const node *parent, uint32_t leaves, bool fetch, leaf_list *list)
{
    const box_block *const blocks = w->part->blocks;
    const gap_block *const gaps = w->part->gaps;
    const uint32_t *const order = w->part->order;
    size_t count = 0, objects = 0;
    for (; leaves; count++) {
        const size_t child = take_lowest(&leaves);
        const uint32_t first = parent->first[child], size = parent->first[child + 1] - first;
        list->boxes[count] = &blocks[parent->link[child]];
        list->first[count] = first;
        list->lanes[count] = low_bits(size);
        objects += size;
        if (fetch) {
            prefetch(list->boxes[count], sizeof(box_block));
            prefetch(&order[first], LANES * sizeof *order);
            if (gaps)
                __builtin_prefetch(&gaps[parent->link[child]]);
        }
    }
    UNROLLED
    for (size_t spare = 0; spare < LEAVES_AT_ONCE; spare++)
        list->boxes[count + spare] = &parent->children; /* tested, and ignored */
    list->count = count;
    w->objects_tested += objects;
}

/* Writes the leaves' masks after the last hit, for queue_tested. Each caller has `gaps` and `ball`
 * fixed, and gets a loop of its own. */
INLINE void write_masks(walk *w, const leaf_list *list, shorts margins[][BLOCK_VECTORS],
                        const gap_block *gaps, const node_ball *ball)
{
    const box_block *const blocks = w->part->blocks;
    uint32_t *maybe = w->hits.maybe + w->hits.count, *sure = w->hits.sure + w->hits.count;
    for (size_t i = 0, count = list->count; i < count; i++) {
        const box_block *boxes = list->boxes[i];
        const lane_masks lanes =
            block_masks(boxes, margins[i], gaps ? &gaps[boxes - blocks] : NULL, ball);
        maybe[i] = lanes.maybe;
        sure[i] = lanes.sure;
    }
}

/* Keeps only the planes that cut the node. False if one excludes it. */
INLINE bool find_cutting_planes(const walk *w, const node *space, local_frustum *local)
{
    const vec3 reach = vec3_scale(space->reach, space->steps_per_unit);
    double margins[FCULL_MAX_PLANES];
    uint32_t cutting = 0;
    bool excluded = false;
    for (size_t i = 0, planes = w->frustum->plane_count; i < planes; i++) {
        const double margin = margins[i] = margin_at_origin(&w->planes[i], space);
        const double radius = vec3_dot(w->planes[i].size, reach) + 1;
        cutting |= (uint32_t)(margin < radius) << i;
        excluded |= margin < -radius;
    }
    if (excluded)
        return false;
    size_t count = 0;
    while (cutting) {
        const unsigned i = take_lowest(&cutting);
        plane_in_node(&w->planes[i], margins[i], &local->planes[count++]);
    }
    local->plane_count = count;
    local->has_ball = w->has_ball && ball_in_node(w->frustum, space, &local->ball);
    return true;
}

/* `maybe` is the children that reach into the frustum, and `sure` those wholly inside it. */
INLINE lane_masks test_children(const node *parent, const local_frustum *local)
{
    const box_block *boxes = &parent->children;
    shorts far[1][BLOCK_VECTORS], near[1][BLOCK_VECTORS];
    least_margins(&boxes, 1, local->planes, local->plane_count, FAR_CORNER, far);
    least_margins(&boxes, 1, local->planes, local->plane_count, NEAR_CORNER, near);
    lane_masks found = {margins_reach(far[0], 0, NULL) & low_bits(parent->child_count),
                        margins_reach(near[0], SURELY_IN, NULL)};
    if (local->has_ball) {
        const lane_masks within = ball_filter(&local->ball, boxes, true);
        found = (lane_masks){found.maybe & within.maybe, found.sure & within.sure};
    }
    return (lane_masks){found.maybe, found.sure & found.maybe};
}

/* The leaves of a node that cross a plane. */
typedef struct {
    local_frustum local;
    leaf_list leaves;
} crossing_leaves;

/* Accepts the children that are inside, and leaves the nodes that cross a plane on the
 * stack. Returns whether it has listed leaves that cross one. */
static __attribute__((noinline)) bool visit_node(walk *w, const node *parent,
                                                 crossing_leaves *found)
{
    const segment *part = w->part;
    w->nodes_visited++;
    if (!find_cutting_planes(w, parent, &found->local))
        return false;
    const lane_masks children = test_children(parent, &found->local);
    const uint32_t crossing = children.maybe & ~children.sure;
    for (uint32_t nodes = crossing & ~parent->leaves; nodes;) {
        const uint32_t child = *w->pending_end++ = parent->link[take_lowest(&nodes)];
        prefetch(&part->nodes[child], offsetof(node, parent));
    }
    if (part->block_count > BLOCKS_IN_CACHE)
        list_leaves(w, parent, crossing & parent->leaves, true, &found->leaves);
    else
        list_leaves(w, parent, crossing & parent->leaves, false, &found->leaves);
    /* Neighbouring children are one range, so find where each run of sure ones starts and ends. */
    uint32_t starts = children.sure & ~(children.sure << 1);
    uint32_t lasts = children.sure & ~(children.sure >> 1);
    while (starts)
        accept_range(w, parent->first[take_lowest(&starts)],
                     parent->first[take_lowest(&lasts) + 1]);
    return crossing & parent->leaves;
}

static __attribute__((noinline)) void test_crossing(walk *w, const crossing_leaves *crossing)
{
    const leaf_list *list = &crossing->leaves;
    const local_frustum *local = &crossing->local;
    alignas(CACHE_LINE) shorts margins[LANES][BLOCK_VECTORS];
    for (size_t i = 0, count = list->count, planes = local->plane_count; i < count;
         i += LEAVES_AT_ONCE)
        least_margins(&list->boxes[i], LEAVES_AT_ONCE, local->planes, planes, FAR_CORNER,
                      &margins[i]);
    if (local->has_ball)
        write_masks(w, list, margins, w->part->gaps, &local->ball);
    else if (w->part->gaps)
        write_masks(w, list, margins, w->part->gaps, NULL);
    else
        write_masks(w, list, margins, NULL, NULL);
    queue_tested(&w->hits, list->first, list->lanes, list->count);
    drain_hits_if_full(w);
}

/* A node's leaves are tested after the next node's are listed, which gives them time to load. */
static void walk_trees(walk *w)
{
    const uint32_t *const stack_bottom = w->pending_end;
    crossing_leaves lists[2];
    size_t listed = 0;
    for (uint32_t root = 0; root < w->part->root_count; root++) {
        *w->pending_end++ = root;
        while (w->pending_end > stack_bottom) {
            w->pending_end--;
            if (!visit_node(w, &w->part->nodes[*w->pending_end], &lists[listed % 2]))
                continue;
            if (listed > 0)
                test_crossing(w, &lists[(listed - 1) % 2]);
            listed++;
        }
    }
    if (listed > 0)
        test_crossing(w, &lists[(listed - 1) % 2]);
}

#endif
