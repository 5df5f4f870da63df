#include "tool/commands/check/mismatch.h"

#include "tool/analysis/containment.h"
#include "tool/analysis/statistics.h"

/* How far a near or far plane is from the eye. 0 for any other plane, and without an eye. */
static double depth_of(const fcull_frustum *frustum, const fcull_plane *plane)
{
    const bool limits_depth = plane->role == FCULL_PLANE_NEAR || plane->role == FCULL_PLANE_FAR;
    if (!limits_depth || !frustum->has_eye)
        return 0;
    return fabs(plane_distance(plane, vec3_from(frustum->eye)));
}

static bool planes_decided(fcull_reason reason)
{
    return reason == FCULL_VISIBLE || reason == FCULL_BOX_OUTSIDE || reason == FCULL_SPHERE_OUTSIDE;
}

mismatch mismatch_of(const fcull_scene *scene, uint32_t object, const fcull_view *view)
{
    fcull_view deciding;
    mismatch found = {.object = object,
                      .verdict = fcull_judge_view(scene, object, view, &deciding)};
    const fcull_frustum *frustum = &deciding.frustum;
    if (!planes_decided(found.verdict.reason))
        found.verdict.margin = HUGE_VAL;
    if (found.verdict.margin < HUGE_VAL)
        found.plane_depth = depth_of(frustum, &frustum->planes[found.verdict.plane]);
    if (found.verdict.visible && found.verdict.margin <= 0) /* it touches, to within rounding */
        found.verdict.margin = 0;
    return found;
}

bool drop_is_forgiven(const fcull_scene *scene, uint32_t object, const fcull_view *view,
                      drop_tolerances tolerances)
{
    if (tolerances.distance == 0 && tolerances.depth_share == 0)
        return false;
    fcull_view part;
    if (view->part_count) {
        fcull_judge_view(scene, object, view, &part);
        view = &part;
    }
    placed_object placed;
    place_object_during(&placed, scene, object, view);
    if (placed.fields.always_visible)
        return false;
    const fcull_frustum *frustum = &view->frustum;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const fcull_plane *plane = &frustum->planes[p];
        const double tolerance =
            fmax(tolerances.distance, tolerances.depth_share * depth_of(frustum, plane));
        if (tolerance > 0 && bounds_margin(&placed.bounds, plane) < tolerance)
            return true;
    }
    return false;
}

int mismatch_compare(const void *a, const void *b)
{
    const mismatch *first = a, *second = b;
    const int by_margin =
        compare_doubles(fabs(second->verdict.margin), fabs(first->verdict.margin));
    return by_margin ? by_margin : compare_sizes(first->object, second->object);
}
