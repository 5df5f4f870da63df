#include "scene/verdict.h"

#include <float.h>

static ALWAYS_INLINE double allowance_for(const world_bounds *bounds)
{
    return ROUNDING_ALLOWANCE * bounds_rounding_scale(bounds) + DBL_MIN;
}

/* A number with at most 16 bits before the point and 8 after it. A squared distance is worked out
 * from such numbers without any rounding. */
static bool is_short(double value)
{
    return fabs(value) < 0x1p16 && value * 0x1p8 == rint(value * 0x1p8);
}

static bool is_short_point(vec3 point)
{
    return is_short(point.v[0]) && is_short(point.v[1]) && is_short(point.v[2]);
}

/* Whether every number that goes into the centre is short. */
static bool has_exact_center(const world_bounds *bounds)
{
    const affine *m = bounds->transform;
    if (m && !(is_short_point(m->axis[0]) && is_short_point(m->axis[1]) &&
               is_short_point(m->axis[2]) && is_short_point(m->origin)))
        return false;
    if (bounds->box)
        return is_short_point(bounds->box->min) && is_short_point(bounds->box->max);
    return is_short_point(bounds->sphere->center);
}

/* An object exactly at its max_distance belongs to the next level of detail. Where rounding
 * leaves that in doubt, this says no, and both levels are kept. */
static bool is_exactly_at(const world_bounds *bounds, vec3 eye, double distance)
{
    const vec3 center = bounds_center(bounds), apart = vec3_sub(center, eye);
    if (vec3_dot(apart, apart) != distance * distance)
        return false;
    return is_short(distance) && is_short_point(eye) && is_short_point(center) &&
           has_exact_center(bounds);
}

static fcull_reason judge_distances(const object_table *objects, size_t i,
                                    const fcull_frustum *frustum)
{
    const world_bounds bounds = object_bounds(objects, i);
    const vec3 eye = vec3_from(frustum->eye);
    const double allowance = allowance_for(&bounds) + ROUNDING_ALLOWANCE * vec3_max_abs(eye);
    if (frustum->max_distance < HUGE_VAL) {
        const aabb world = bounds_world_box(&bounds);
        if (aabb_distance(&world, eye) > frustum->max_distance + allowance)
            return FCULL_BEYOND_CAMERA_DISTANCE;
    }
    if (!object_has_distances(objects, i))
        return FCULL_VISIBLE;
    const double distance = vec3_length(vec3_sub(bounds_center(&bounds), eye));
    const double uncertainty = frustum->eye_radius + allowance;
    const double limit = object_max_distance(objects, i);
    if (distance + uncertainty < object_min_distance(objects, i))
        return FCULL_UNDER_MIN_DISTANCE;
    if (distance - uncertainty > limit)
        return FCULL_PAST_MAX_DISTANCE;
    if (distance == limit && frustum->eye_radius == 0 && is_exactly_at(&bounds, eye, limit))
        return FCULL_PAST_MAX_DISTANCE;
    return FCULL_VISIBLE;
}

/* Each test asks "is it outside?", so a NaN from overflowing bounds keeps the object. */
static ALWAYS_INLINE fcull_reason judge_parts(const object_table *objects, size_t i, unsigned parts,
                                              const fcull_frustum *frustum)
{
    const world_bounds bounds = object_bounds_with_parts(objects, i, parts);
    const double allowed = -allowance_for(&bounds);
    for (size_t p = 0, count = frustum->plane_count; p < count; p++) {
        const local_plane plane = plane_in_space_of(&bounds, &frustum->planes[p]);
        const double least = allowed - frustum->planes[p].tolerance;
        if (bounds.box && box_margin(bounds.box, plane) < least)
            return FCULL_BOX_OUTSIDE;
        if (bounds.sphere && sphere_margin(&bounds, plane) < least)
            return FCULL_SPHERE_OUTSIDE;
    }
    if (frustum->has_eye && (frustum->max_distance < HUGE_VAL || object_has_distances(objects, i)))
        return judge_distances(objects, i, frustum);
    return FCULL_VISIBLE;
}

static ALWAYS_INLINE fcull_reason judge(const object_table *objects, size_t i,
                                        const fcull_frustum *frustum)
{
    const unsigned kind = objects->kind[i], parts = kind & OBJECT_PARTS;
    if (!(object_layers(objects, i) & frustum->layers))
        return FCULL_NO_SHARED_LAYER;
    if (kind & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return kind & OBJECT_ALWAYS_VISIBLE ? FCULL_ALWAYS_VISIBLE : FCULL_EMPTY;
    /* The commonest kinds each get a copy of the code, without its tests for parts. */
    if (parts == OBJECT_BOX)
        return judge_parts(objects, i, OBJECT_BOX, frustum);
    if (parts == OBJECT_SPHERE)
        return judge_parts(objects, i, OBJECT_SPHERE, frustum);
    if (parts == (OBJECT_BOX | OBJECT_TRANSFORM))
        return judge_parts(objects, i, OBJECT_BOX | OBJECT_TRANSFORM, frustum);
    return judge_parts(objects, i, parts, frustum);
}

static inline bool is_visible(fcull_reason reason)
{
    return reason == FCULL_VISIBLE || reason == FCULL_ALWAYS_VISIBLE;
}

size_t verdict_keep_range(const object_table *objects, size_t begin, size_t end,
                          const fcull_frustum *frustum, uint32_t *visible)
{
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (is_visible(judge(objects, i, frustum)))
            visible[count++] = (uint32_t)i;
    }
    return count;
}

size_t verdict_keep_listed(const object_table *objects, const uint32_t *listed, size_t count,
                           const fcull_frustum *frustum, uint32_t *visible)
{
    enum { AHEAD = 16 }; /* each object is judged this many turns after it was prefetched */
    size_t kept = 0;
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i < count)
            objects_prefetch(objects, &listed[i], 1);
        if (i >= AHEAD) {
            const uint32_t object = listed[i - AHEAD];
            visible[kept] = object;
            kept += is_visible(judge(objects, object, frustum));
        }
    }
    return kept;
}

fcull_verdict verdict_of(const object_table *objects, size_t object, const fcull_frustum *frustum)
{
    const fcull_reason reason = judge(objects, object, frustum);
    fcull_verdict verdict = {.visible = is_visible(reason), .reason = reason, .margin = HUGE_VAL};
    if (!object_has_bounds(objects, object))
        return verdict;
    const world_bounds bounds = object_bounds(objects, object);
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const double margin = bounds_margin(&bounds, &frustum->planes[p]);
        if (margin < verdict.margin) {
            verdict.margin = margin;
            verdict.plane = p;
        }
    }
    /* Judging stops at the first plane that culls, but the worst is the one to report. */
    if (bounds.box && bounds.sphere &&
        (reason == FCULL_BOX_OUTSIDE || reason == FCULL_SPHERE_OUTSIDE)) {
        const local_plane worst = plane_in_space_of(&bounds, &frustum->planes[verdict.plane]);
        const bool box_decides = box_margin(bounds.box, worst) == verdict.margin;
        verdict.reason = box_decides ? FCULL_BOX_OUTSIDE : FCULL_SPHERE_OUTSIDE;
    }
    return verdict;
}
