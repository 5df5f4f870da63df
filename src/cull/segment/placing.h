/* Changing a built segment in place: moving an object within its lane, vacating a lane, and giving
 * a vacant lane to another object. Boxes grow to hold what moves, but only so far. An object that
 * would stretch them more is refused, and must go elsewhere. That keeps a tree fast. */
#ifndef FCULL_CULL_SEGMENT_PLACING_H
#define FCULL_CULL_SEGMENT_PLACING_H

#include "cull/segment/node_space.h"
#include "cull/segment/packed_bounds.h"
#include "cull/segment/rule_columns.h"

/* One lane of one leaf. */
typedef struct {
    uint32_t node;
    uint8_t child, lane;
} lane_address;

/* Needed once before the others. False without memory. */
bool segment_allow_changes(segment *part);

/* For segment_place: grows a leaf's box, and every node above it, to hold a box that lies in the
 * node's space. False if that is too far. */
bool segment_grow_leaf(segment *part, lane_address at, aabb box);

static inline bool child_holds(const node *parent, size_t child, rounded_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (parent->children.column[axis][child] > box.side[axis] ||
            parent->children.column[3 + axis][child] < box.side[3 + axis])
            return false;
    }
    return true;
}

/* Writes an object's bounds and rules to a lane. False, with the lane as it was, if it does not
 * fit there. It is inline because it is most of what a moving object costs. */
static ALWAYS_INLINE bool segment_place(segment *part, lane_address at, uint32_t object,
                                        const filter_bounds *bounds)
{
    const node *parent = &part->nodes[at.node];
    if ((!part->gaps && bounds->gap != 0) || !rule_columns_suit(part, object))
        return false;
    if (part->packed && object >= part->packed_count)
        return false;
    /* The nodes above have steps at least as long, so this holds for them too. */
    if (finest_step(bounds->rounding_scale) * parent->steps_per_unit > 1)
        return false;
    const bool within_node = aabb_holds(&parent->bounds, &bounds->box);
    if (!within_node && !node_space_holds(parent, &bounds->box))
        return false;
    const rounded_box rounded = round_box(&bounds->box, parent);
    const bool fits = within_node && child_holds(parent, at.child, rounded);
    if (!fits && !segment_grow_leaf(part, at, bounds->box))
        return false;
    const size_t block = parent->link[at.child];
    block_store(&part->blocks[block], at.lane, rounded);
    if (part->gaps)
        part->gaps[block].lane[at.lane] = round_gap(bounds->gap, parent);
    if (part->packed)
        (void)pack_bounds(part->objects, &object, 1, part->packed, &(rough_place){0});
    rule_columns_store(part, parent->first[at.child] + at.lane, object, aabb_center(&bounds->box));
    return true;
}

/* These two start loading what segment_place will touch. The second reads what the first loads. */
static ALWAYS_INLINE void segment_prefetch_node(const segment *part, lane_address at)
{
    const node *parent = &part->nodes[at.node];
    __builtin_prefetch(parent);
    __builtin_prefetch(&parent->link[at.child]);
    __builtin_prefetch(&parent->first[at.child]);
    __builtin_prefetch(&parent->bounds);
}

static ALWAYS_INLINE void segment_prefetch_lane(const segment *part, lane_address at)
{
    const node *parent = &part->nodes[at.node];
    const size_t block = parent->link[at.child], position = parent->first[at.child] + at.lane;
    for (int side = 0; side < 6; side++) {
        __builtin_prefetch(parent->children.column[side]);
        __builtin_prefetch(part->blocks[block].column[side]);
    }
    if (part->gaps)
        __builtin_prefetch(&part->gaps[block]);
    if (part->rules.layers)
        __builtin_prefetch(&part->rules.layers[position]);
    if (part->rules.max_distance) {
        for (int axis = 0; axis < 3; axis++)
            __builtin_prefetch(&part->rules.center[axis][position]);
        __builtin_prefetch(&part->rules.min_distance[position]);
        __builtin_prefetch(&part->rules.max_distance[position]);
    }
}

/* Queries leave the lane out from now on. */
void segment_vacate(segment *part, lane_address at);

/* Looks briefly for a vacant lane where the object fits, and puts it there. */
bool segment_fill_vacancy(segment *part, uint32_t object, const filter_bounds *bounds,
                          lane_address *filled);

#endif
