#include "tool/commands/check/mismatch.h"

static double depth_of(const fcull_frustum *frustum, const fcull_plane *plane)
{
    const bool limits_depth = plane->role == FCULL_PLANE_NEAR || plane->role == FCULL_PLANE_FAR;
    return limits_depth && frustum->has_eye ? fabs(plane_distance(plane, vec3_from(frustum->eye)))
                                            : 0;
}

dispute dispute_of(const object_table *objects, uint32_t object, const fcull_frustum *frustum)
{
    dispute found = {object, verdict_of(objects, object, frustum), HUGE_VAL, 0};
    const fcull_reason reason = found.decided.reason;
    if (reason != FCULL_VISIBLE && reason != FCULL_BOX_OUTSIDE && reason != FCULL_SPHERE_OUTSIDE)
        return found;
    const world_bounds body = object_bounds(objects, object);
    for (uint32_t p = 0; p < frustum->plane_count; p++) {
        const double margin = bounds_margin(&body, &frustum->planes[p]);
        if (margin < found.margin) {
            found.margin = margin;
            found.decided.plane = p;
            found.plane_depth = depth_of(frustum, &frustum->planes[p]);
        }
    }
    if (reason == FCULL_VISIBLE && found.margin <= 0) /* touching, to within rounding */
        found.margin = 0;
    return found;
}

bool drop_is_forgiven(const object_table *objects, uint32_t object, const fcull_frustum *frustum,
                      const check_options *options)
{
    if (objects->kind[object] & OBJECT_ALWAYS_VISIBLE)
        return false;
    const world_bounds body = object_bounds(objects, object);
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const fcull_plane *plane = &frustum->planes[p];
        const double tolerance =
            fmax(options->tolerance, options->depth_tolerance * depth_of(frustum, plane));
        if (tolerance > 0 && bounds_margin(&body, plane) < tolerance)
            return true;
    }
    return false;
}

int dispute_compare(const void *a, const void *b)
{
    const dispute *first = a, *second = b;
    if (fabs(first->margin) != fabs(second->margin))
        return fabs(first->margin) > fabs(second->margin) ? -1 : 1;
    return (first->object > second->object) - (first->object < second->object);
}
