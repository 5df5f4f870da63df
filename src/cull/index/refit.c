/* Follows moved objects without sorting again. An object that stays within its node's frame
 * changes one lane; one that leaves has the node filled afresh. */
#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "cull/index/fill.h"
#include "cull/strategy.h"

struct lane_address {
    uint32_t node; /* NO_NODE for an object that no filter stands for */
    uint16_t child, lane;
};

static bool find_addresses(fcull_index *index)
{
    const size_t count = index->objects->count;
    struct lane_address *addresses = index->addresses = allocate(count, sizeof *addresses);
    if (!addresses)
        return false;
    for (size_t at = index->filtered; at < count; at++)
        addresses[index->order[at]] = (struct lane_address){NO_NODE, 0, 0};
    for (uint32_t n = 0; n < index->node_count; n++) {
        const node *parent = &index->nodes[n];
        for (uint32_t leaves = parent->leaves; leaves;) {
            const uint16_t child = (uint16_t)take_lowest(&leaves);
            for (uint32_t first = parent->first[child], at = first; at < parent->first[child + 1];
                 at++)
                addresses[index->order ? index->order[at] : at] =
                    (struct lane_address){n, child, (uint16_t)(at - first)};
        }
    }
    return true;
}

/* Each step of the way to an object's lane needs the one before, so they are fetched in turn. */
static ALWAYS_INLINE void prefetch_ahead(const fcull_index *index, const uint32_t *moved,
                                         size_t remaining)
{
    enum { FAR = 24, MIDDLE = 16, NEAR = 8 };
    if (remaining <= FAR)
        return;
    __builtin_prefetch(&index->addresses[moved[FAR]]);
    objects_prefetch(index->objects, moved[MIDDLE]);
    const struct lane_address middle = index->addresses[moved[MIDDLE]];
    const struct lane_address near = index->addresses[moved[NEAR]];
    if (middle.node == NO_NODE || near.node == NO_NODE)
        return;
    __builtin_prefetch(&index->nodes[middle.node]);
    __builtin_prefetch(&index->nodes[middle.node].link[middle.child]);
    __builtin_prefetch(&index->nodes[middle.node].bounds);
    const node *parent = &index->nodes[near.node];
    for (int side = 0; side < 6; side++) {
        __builtin_prefetch(index->blocks[parent->link[near.child]].column[side]);
        if (index->strategy->prunes)
            __builtin_prefetch(parent->children.column[side]);
    }
}

/* False if some object can no longer be filtered, which changes the order. */
static bool replace_lanes(fcull_index *index, const uint32_t *moved, size_t count, bool *stale)
{
    const bool plain = is_plain_scene(index->objects);
    for (size_t i = 0; i < count; i++) {
        assert(moved[i] < index->objects->count);
        prefetch_ahead(index, moved + i, count - i);
        const struct lane_address at = index->addresses[moved[i]];
        if (at.node == NO_NODE)
            continue;
        node *parent = &index->nodes[at.node];
        const aabb before = parent->bounds;
        filter_bounds bounds;
        if (!filter_bounds_of(index->objects, moved[i], plain, &bounds))
            return false;
        if (stale[at.node] || !node_replace(index, parent, at.child, at.lane, &bounds))
            stale[at.node] = true;
        else if (parent->parent != NO_NODE && !aabb_holds(&before, &bounds.box))
            stale[parent->parent] = true;
    }
    return true;
}

static bool fill_stale_nodes(fcull_index *index, bool *stale)
{
    for (size_t n = index->node_count; n-- > 0;) {
        if (!stale[n])
            continue;
        if (!node_fill(index, &index->nodes[n]))
            return false;
        if (index->nodes[n].parent != NO_NODE)
            stale[index->nodes[n].parent] = true;
    }
    return true;
}

bool fcull_index_refit(fcull_index *index, const uint32_t *moved, size_t count, fcull_error *error)
{
    if (!index->strategy->build || !count)
        return true;
    if (!index->gaps && !has_only_plain_boxes(index->objects))
        return index_rebuild(index, error);
    bool *stale = allocate_zeroed(index->node_count + 1, sizeof *stale);
    if (!stale || (!index->addresses && !find_addresses(index))) {
        release(stale);
        return fail_memory(error);
    }
    const bool fitted = replace_lanes(index, moved, count, stale) && fill_stale_nodes(index, stale);
    release(stale);
    return fitted || index_rebuild(index, error);
}
