#include "cull/index/filter_bounds.h"

/* Just under 1 / sqrt(3): how far a unit ball reaches, at least, along such a normal. */
#define BALL_REACH 0.577

/* The distance filter works in floats, and counts on the verdict's allowance being small beside
 * the object's limits. */
static bool distances_fit_floats(const object_table *objects, size_t i, double magnitude)
{
    const double min = object_min_distance(objects, i);
    const double least = min > 0 ? min : object_max_distance(objects, i);
    return magnitude < 0x1p58 && min < 0x1p58 && magnitude <= 0x1p24 * least;
}

/* The least that a transform stretches any direction, or less (Gershgorin). It is exact without
 * shear, and shaded down for rounding. */
static inline double least_stretch(const affine *m)
{
    const double xy = fabs(vec3_dot(m->axis[0], m->axis[1])),
                 yz = fabs(vec3_dot(m->axis[1], m->axis[2])),
                 zx = fabs(vec3_dot(m->axis[2], m->axis[0]));
    const double shade = 1 - 0x1p-40;
    const double square = lesser(lesser(shade * vec3_dot(m->axis[0], m->axis[0]) - xy - zx,
                                        shade * vec3_dot(m->axis[1], m->axis[1]) - xy - yz),
                                 shade * vec3_dot(m->axis[2], m->axis[2]) - yz - zx);
    return square > 0x1p-500 && square < 0x1p500 ? sqrt(square) : 0;
}

static ALWAYS_INLINE bool bound_solid(world_bounds body, filter_bounds *bounds)
{
    const double magnitude = bounds_rounding_scale(&body);
    const aabb box = bounds_world_box(&body);
    const vec3 half = aabb_half(&box);
    /* From the middle the box reaches at most its largest half extent, and a volume at least as
     * far as the ball that it is known to hold. */
    const double stretch = body.transform ? least_stretch(body.transform) : 1;
    double gap = body.box ? (1 - BALL_REACH) * body.padding : 0;
    if (body.box && body.transform) {
        const vec3 own = aabb_half(body.box);
        const double ball = body.padding + stretch * lesser(lesser(own.v[0], own.v[1]), own.v[2]);
        gap = vec3_max_abs(half) - BALL_REACH * ball;
    }
    bool sphere_is_within = true;
    if (body.sphere) {
        const vec3 center = bounds_point(&body, body.sphere->center);
        const vec3 apart = body.box ? vec3_abs(vec3_sub(center, aabb_center(&box))) : (vec3){{0}};
        const double ball = body.padding + stretch * body.sphere->radius;
        gap = greater(gap, vec3_max_abs(vec3_add(half, apart)) - BALL_REACH * ball);
        /* A box that is wholly inside the frustum must prove that its sphere is not outside. */
        sphere_is_within = !body.box || aabb_holds(&box, &(aabb){center, center});
    }
    *bounds = (filter_bounds){box, gap, magnitude};
    return sphere_is_within && magnitude < FILTER_MAGNITUDE_LIMIT &&
           isfinite(half.v[0] + half.v[1] + half.v[2]);
}

bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds)
{
    if (objects->kind[i] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return false;
#define BOUND(body) bound_solid(body, bounds)
    return WITH_BOUNDS(objects, i, BOUND) && (!object_has_distances(objects, i) ||
                                              distances_fit_floats(objects, i, bounds->magnitude));
}
