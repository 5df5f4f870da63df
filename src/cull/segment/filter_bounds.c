#include "cull/segment/filter_bounds.h"

/* A normal whose components' sizes add up to 1 has a length of at least 1 / sqrt(3). So a unit ball
 * reaches at least this far along it. */
#define BALL_REACH 0.577

/* The distance filter works in floats, and counts on the verdict's allowance being small beside
 * the object's limits. */
static bool distances_fit_floats(const object_table *objects, size_t i, double rounding_scale)
{
    const double min = object_min_distance(objects, i);
    const double least = min > 0 ? min : object_max_distance(objects, i);
    return rounding_scale < FLOAT_SCALE_LIMIT && min < FLOAT_SCALE_LIMIT &&
           rounding_scale <= 0x1p24 * least;
}

static ALWAYS_INLINE bool bound_parts(const object_table *objects, size_t i, unsigned parts,
                                      filter_bounds *bounds)
{
    const world_bounds shape = object_bounds_with_parts(objects, i, parts);
    const double rounding_scale = bounds_rounding_scale(&shape);
    const aabb box = bounds_world_box(&shape);
    const vec3 half = aabb_half(&box);
    /* From its middle, the world box reaches at most its largest half extent. The object reaches at
     * least as far as a ball that it holds. The gap is the difference. */
    const double stretch = shape.transform ? affine_min_stretch(shape.transform) : 1;
    double gap = shape.box ? (1 - BALL_REACH) * shape.padding : 0;
    if (shape.box && shape.transform) {
        const vec3 own = aabb_half(shape.box);
        const double ball = shape.padding + stretch * lesser(lesser(own.v[0], own.v[1]), own.v[2]);
        gap = vec3_max_abs(half) - BALL_REACH * ball;
    }
    bool sphere_is_within = true;
    if (shape.sphere) {
        const vec3 center = bounds_point(&shape, shape.sphere->center);
        const vec3 apart = shape.box ? vec3_abs(vec3_sub(center, aabb_center(&box))) : (vec3){{0}};
        const double ball = shape.padding + stretch * shape.sphere->radius;
        gap = greater(gap, vec3_max_abs(vec3_add(half, apart)) - BALL_REACH * ball);
        /* A box wholly inside the frustum is accepted with no look at its gap. That is right only
         * if the sphere cannot then be outside, which a centre within the box ensures. */
        sphere_is_within = !shape.box || aabb_holds(&box, &(aabb){center, center});
    }
    *bounds = (filter_bounds){box, gap, rounding_scale};
    return sphere_is_within && rounding_scale < FILTER_SCALE_LIMIT &&
           isfinite(half.v[0] + half.v[1] + half.v[2]);
}

bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds)
{
    if (objects->kind[i] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return false;
    /* The commonest kinds each get a copy of the code, without its tests for parts. */
    const unsigned parts = objects->kind[i] & OBJECT_PARTS;
    bool filterable;
    if (parts == OBJECT_BOX)
        filterable = bound_parts(objects, i, OBJECT_BOX, bounds);
    else if (parts == OBJECT_SPHERE)
        filterable = bound_parts(objects, i, OBJECT_SPHERE, bounds);
    else if (parts == (OBJECT_BOX | OBJECT_TRANSFORM))
        filterable = bound_parts(objects, i, OBJECT_BOX | OBJECT_TRANSFORM, bounds);
    else
        filterable = bound_parts(objects, i, parts, bounds);
    if (filterable && object_has_distances(objects, i))
        return distances_fit_floats(objects, i, bounds->rounding_scale);
    return filterable;
}
