/* The geometry behind filter bounds: the box around a shape, and its gap. It is inline so that
 * loops over shapes with the same parts vectorise. */
#ifndef FCULL_CULL_SEGMENT_BOUND_SHAPE_H
#define FCULL_CULL_SEGMENT_BOUND_SHAPE_H

#include <float.h>

#include "cull/segment/filter_bounds.h"

/* A normal whose components' sizes add up to 1 has a length of at least 1 / sqrt(3). So a unit ball
 * reaches at least this far along it. */
#define BALL_REACH 0.577

/* Padding rounds a box's corners, and the world box keeps them square. */
static inline double padding_gap(double padding)
{
    return (1 - BALL_REACH) * padding;
}

/* A bound on the gap of a transformed box, which is 0 if its edges stay along the axes.
 *
 * Let s be the signs of a normal. The world box reaches as far as its corner on that side. The box
 * reaches at least as far as any point of its own, and with half edges e it holds the point
 *
 *     A s = the sum of e (e . s) / (|e.x| + |e.y| + |e.z|).
 *
 * So the gap is at most the farthest that A s falls short of the corner along any axis. */
static ALWAYS_INLINE double turning_gap(const affine *transform, vec3 own_half)
{
    vec3 diagonal = {{0}}, beside = {{0}}; /* of A; `beside` has the entries xy, yz and zx */
    UNROLLED
    for (int edge = 0; edge < 3; edge++) {
        const vec3 along = transform->axis[edge], size = vec3_abs(along);
        const vec3 share = vec3_scale(along, 1 / (size.v[0] + size.v[1] + size.v[2] + DBL_MIN));
        const vec3 half_edge = vec3_scale(along, own_half.v[edge]);
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            diagonal.v[axis] += half_edge.v[axis] * share.v[axis];
            beside.v[axis] += half_edge.v[axis] * share.v[(axis + 1) % 3];
        }
    }
    const vec3 reach = affine_reach(transform, own_half);
    double gap = 0;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const double least =
            diagonal.v[axis] - fabs(beside.v[axis]) - fabs(beside.v[(axis + 2) % 3]);
        gap = greater(gap, reach.v[axis] - least);
    }
    return lesser(gap, vec3_max_abs(reach)); /* the box also holds its centre */
}

/* The rounding scale is made infinite if no filter can stand for the shape. There are no branches
 * on its numbers. */
static ALWAYS_INLINE filter_bounds bound_shape(world_bounds shape)
{
    const double rounding_scale = bounds_rounding_scale(&shape);
    const aabb box = bounds_world_box(&shape);
    const vec3 half = aabb_half(&box);
    double gap = shape.box ? padding_gap(shape.padding) : 0;
    if (shape.box && shape.transform)
        gap += turning_gap(shape.transform, aabb_half(shape.box));
    bool sphere_is_within = true;
    if (shape.sphere) {
        /* From its middle, the world box reaches at most its largest half extent. The object
         * reaches at least as far as a ball that it holds. The gap is the difference. */
        const double stretch = shape.transform ? affine_min_stretch(shape.transform) : 1;
        const vec3 center = bounds_point(&shape, shape.sphere->center);
        const vec3 apart = shape.box ? vec3_abs(vec3_sub(center, aabb_center(&box))) : (vec3){{0}};
        const double ball = shape.padding + stretch * shape.sphere->radius;
        gap = greater(gap, vec3_max_abs(vec3_add(half, apart)) - BALL_REACH * ball);
        /* A box wholly inside the frustum is accepted with no look at its gap. That is right only
         * if the sphere cannot then be outside, which a centre within the box ensures. */
        sphere_is_within = !shape.box || aabb_holds(&box, &(aabb){center, center});
    }
    const bool filterable = sphere_is_within & (fabs(half.v[0] + half.v[1] + half.v[2]) <= DBL_MAX);
    return (filter_bounds){box, gap, filterable ? rounding_scale : HUGE_VAL};
}

/* `min` and `max` are the object's distances. Their filter works in floats, and counts on the
 * verdict's allowance being small beside the lesser of the limits. */
static inline bool is_filterable(double rounding_scale, double min, double max)
{
    const double least = min > 0 ? min : max;
    const bool distances_fit_floats = (rounding_scale < FLOAT_SCALE_LIMIT) &
                                      (min < FLOAT_SCALE_LIMIT) &
                                      (rounding_scale <= 0x1p24 * least);
    return (rounding_scale < FILTER_SCALE_LIMIT) & ((least == HUGE_VAL) | distances_fit_floats);
}

#endif
