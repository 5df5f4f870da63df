/* Changing a built segment in place: moving an object within its lane, vacating a lane, and giving
 * a vacant lane to another object. Boxes grow to hold what moves, but only so far. An object that
 * would stretch them more is refused, and must go elsewhere. That keeps a tree fast. */
#ifndef FCULL_CULL_SEGMENT_PLACING_H
#define FCULL_CULL_SEGMENT_PLACING_H

#include "cull/segment/filter_bounds.h"
#include "cull/segment/segment.h"

/* One lane of one leaf. */
typedef struct {
    uint32_t node;
    uint8_t child, lane;
} lane_address;

/* Needed once before the others. False without memory. */
bool segment_allow_changes(segment *part);

/* Writes an object's bounds and rules to a lane. False, with the lane as it was, if it does not
 * fit there. */
bool segment_place(segment *part, lane_address at, uint32_t object, const filter_bounds *bounds);

/* Starts loading what segment_place will read and write. It reads the lane's node. */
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
