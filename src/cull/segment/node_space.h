/* A node's own space, and rounding boxes into it. Building and moving objects both use these. */
#ifndef FCULL_CULL_SEGMENT_NODE_SPACE_H
#define FCULL_CULL_SEGMENT_NODE_SPACE_H

#include "cull/segment/filter_bounds.h"
#include "cull/segment/segment.h"

/* A step must be 16 times the verdict's allowance for the kernel's error bounds to hold. */
static inline double finest_step(double rounding_scale)
{
    return 16 * ROUNDING_ALLOWANCE * rounding_scale + 1 / FILTER_SCALE_LIMIT;
}

/* Leaves the origin and the step as they are. */
static inline void node_set_bounds(node *space, const aabb *bounds)
{
    space->bounds = *bounds;
    for (int axis = 0; axis < 3; axis++)
        space->reach.v[axis] = greater(bounds->max.v[axis] - space->origin.v[axis],
                                       space->origin.v[axis] - bounds->min.v[axis]);
}

/* Whether the box stays within STEP_LIMIT when it is rounded outward. */
static inline bool node_space_holds(const node *space, const aabb *box)
{
    const aabb relative = {vec3_sub(box->min, space->origin), vec3_sub(box->max, space->origin)};
    return aabb_max_abs(&relative) * space->steps_per_unit < STEP_LIMIT - 2;
}

/* Sides 0 to 2 are a box's low ones and round down; sides 3 to 5 round up. Adding 32768 makes the
 * number positive, and then the cast to int is a floor. */
static inline int16_t round_side(double value, int side, const node *space)
{
    const double steps = (value - space->origin.v[side % 3]) * space->steps_per_unit;
    return (int16_t)((int)(steps + (side < 3 ? 32768 : 32769)) - 32768);
}

/* A box in a node's steps, with its sides in the order of a block's columns. */
typedef struct {
    int16_t side[6];
} rounded_box;

static inline rounded_box round_box(const aabb *box, const node *space)
{
    rounded_box rounded;
    for (int axis = 0; axis < 3; axis++) {
        rounded.side[axis] = round_side(box->min.v[axis], axis, space);
        rounded.side[3 + axis] = round_side(box->max.v[axis], 3 + axis, space);
    }
    return rounded;
}

static inline void block_store(box_block *block, size_t lane, rounded_box box)
{
    for (int side = 0; side < 6; side++)
        block->column[side][lane] = box.side[side];
}

/* In the kernel's margin units, rounded up. */
static inline int16_t round_gap(double gap, const node *space)
{
    return (int16_t)lesser(gap * space->steps_per_unit * UNITS_PER_STEP + 1, GAP_LIMIT);
}

#endif
