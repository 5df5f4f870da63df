#include "cull/build/filter_bounds.h"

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

bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds)
{
    if (objects->kind[i] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return false;
    const solid body = solid_of(objects, i);
    bounds->magnitude = solid_magnitude(&body);
    if (!(bounds->magnitude < FILTER_MAGNITUDE_LIMIT) ||
        (object_has_distances(objects, i) && !distances_fit_floats(objects, i, bounds->magnitude)))
        return false;
    bounds->box = solid_world_box(&body);
    const vec3 half = aabb_half(&bounds->box);
    if (!isfinite(half.v[0] + half.v[1] + half.v[2]))
        return false;
    /* From the middle the box reaches at most its largest half extent, and a volume at least as
     * far as the ball that it is known to hold. */
    bounds->gap = body.box && !body.transform ? (1 - BALL_REACH) * body.padding
                  : body.box                  ? vec3_magnitude(half) - BALL_REACH * body.padding
                                              : 0;
    if (!body.sphere)
        return true;
    const vec3 center = solid_point(&body, body.sphere->center);
    const vec3 apart = vec3_abs(vec3_sub(center, aabb_center(&bounds->box)));
    const double ball = body.padding + (body.transform ? 0 : body.sphere->radius);
    bounds->gap = greater(bounds->gap, vec3_magnitude(vec3_add(half, apart)) - BALL_REACH * ball);
    /* A box that is wholly inside the frustum must prove that its sphere is not outside. */
    return aabb_distance(&bounds->box, center) == 0;
}
