#include "scene/verdict.h"

#include <float.h>

static ALWAYS_INLINE double allowance_for(const world_bounds *body)
{
    return ROUNDING_ALLOWANCE * bounds_rounding_scale(body) + DBL_MIN;
}

/* Numbers like these add and multiply without rounding in the few steps that a distance takes. */
static bool is_short(double value)
{
    return fabs(value) < 0x1p16 && value * 0x1p8 == rint(value * 0x1p8);
}

static bool all_short(vec3 point)
{
    return is_short(point.v[0]) && is_short(point.v[1]) && is_short(point.v[2]);
}

/* An object exactly at its max_distance belongs to the next level of detail. Where rounding
 * leaves that in doubt, both levels are kept. */
static bool is_exactly_at(const world_bounds *body, vec3 eye, double distance)
{
    const vec3 center = bounds_center(body), apart = vec3_sub(center, eye);
    const affine *m = body->transform;
    return vec3_dot(apart, apart) == distance * distance && is_short(distance) && all_short(eye) &&
           all_short(center) &&
           (body->box ? all_short(body->box->min) && all_short(body->box->max)
                      : all_short(body->sphere->center)) &&
           (!m || (all_short(m->axis[0]) && all_short(m->axis[1]) && all_short(m->axis[2]) &&
                   all_short(m->origin)));
}

static verdict_reason judge_distances(const object_table *objects, size_t i,
                                      const fcull_frustum *frustum)
{
    const world_bounds body = object_bounds(objects, i);
    const vec3 eye = vec3_from(frustum->eye);
    const double allowance = allowance_for(&body) + ROUNDING_ALLOWANCE * vec3_max_abs(eye);
    if (frustum->max_distance < HUGE_VAL) {
        const aabb world = bounds_world_box(&body);
        if (aabb_distance(&world, eye) > frustum->max_distance + allowance)
            return VERDICT_BEYOND_CAMERA_DISTANCE;
    }
    if (!object_has_distances(objects, i))
        return VERDICT_VISIBLE;
    const double distance = vec3_length(vec3_sub(bounds_center(&body), eye));
    const double leeway = frustum->eye_radius + allowance;
    const double limit = object_max_distance(objects, i);
    if (distance + leeway < object_min_distance(objects, i))
        return VERDICT_UNDER_MIN_DISTANCE;
    if (distance - leeway > limit ||
        (distance == limit && frustum->eye_radius == 0 && is_exactly_at(&body, eye, limit)))
        return VERDICT_PAST_MAX_DISTANCE;
    return VERDICT_VISIBLE;
}

/* Each test asks "is it outside?", so a NaN from overflowing bounds keeps the object. */
static ALWAYS_INLINE verdict judge_bounds(const object_table *objects, size_t i, world_bounds body,
                                          const fcull_frustum *frustum)
{
    const double allowed = -allowance_for(&body);
    for (size_t p = 0, count = frustum->plane_count; p < count; p++) {
        const local_plane plane = plane_in_space_of(&body, &frustum->planes[p]);
        const double least = allowed - frustum->planes[p].tolerance;
        if (body.box && box_margin(body.box, plane) < least)
            return (verdict){VERDICT_BOX_OUTSIDE, (uint32_t)p};
        if (body.sphere && sphere_margin(&body, plane) < least)
            return (verdict){VERDICT_SPHERE_OUTSIDE, (uint32_t)p};
    }
    if (frustum->has_eye && (frustum->max_distance < HUGE_VAL || object_has_distances(objects, i)))
        return (verdict){judge_distances(objects, i, frustum), 0};
    return (verdict){VERDICT_VISIBLE, 0};
}

static ALWAYS_INLINE verdict judge(const object_table *objects, size_t i,
                                   const fcull_frustum *frustum)
{
    if (!(object_layers(objects, i) & frustum->layers))
        return (verdict){VERDICT_NO_SHARED_LAYER, 0};
    if (objects->kind[i] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return (verdict){
            objects->kind[i] & OBJECT_ALWAYS_VISIBLE ? VERDICT_ALWAYS_VISIBLE : VERDICT_EMPTY, 0};
#define JUDGE(body) judge_bounds(objects, i, body, frustum)
    return WITH_BOUNDS(objects, i, JUDGE);
}

verdict verdict_of(const object_table *objects, size_t object, const fcull_frustum *frustum)
{
    return judge(objects, object, frustum);
}

size_t verdict_keep_range(const object_table *objects, size_t begin, size_t end,
                          const fcull_frustum *frustum, uint32_t *visible)
{
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (verdict_is_visible(judge(objects, i, frustum)))
            visible[count++] = (uint32_t)i;
    }
    return count;
}

size_t verdict_keep_listed(const object_table *objects, const uint32_t *listed, size_t count,
                           const fcull_frustum *frustum, uint32_t *visible)
{
    enum { AHEAD = 16 };
    size_t kept = 0;
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i < count)
            objects_prefetch(objects, listed[i]);
        if (i >= AHEAD) {
            visible[kept] = listed[i - AHEAD];
            kept += verdict_is_visible(judge(objects, listed[i - AHEAD], frustum));
        }
    }
    return kept;
}
