#include "scene/verdict.h"

#include <float.h>
#include <stdalign.h>

#include "base/memory.h"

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

/* These two ask "is it outside?", so a NaN from overflowing bounds keeps the object. */
static ALWAYS_INLINE bool box_is_outside(const world_bounds *bounds, const fcull_plane *plane,
                                         double allowance)
{
    return bounds->box && box_margin(bounds->box, plane_in_space_of(bounds, plane)) <
                              -allowance - plane->tolerance;
}

static ALWAYS_INLINE bool sphere_is_outside(const world_bounds *bounds, const fcull_plane *plane,
                                            double allowance)
{
    return bounds->sphere &&
           sphere_margin(bounds, plane_in_space_of(bounds, plane)) < -allowance - plane->tolerance;
}

static ALWAYS_INLINE bool distances_apply(const object_table *objects, size_t i,
                                          const fcull_frustum *frustum)
{
    return frustum->has_eye &&
           (frustum->max_distance < HUGE_VAL || object_has_distances(objects, i));
}

static ALWAYS_INLINE fcull_reason judge_parts(const object_table *objects, size_t i, unsigned parts,
                                              const fcull_frustum *frustum)
{
    const world_bounds bounds = object_bounds_with_parts(objects, i, parts);
    const double allowance = allowance_for(&bounds);
    for (size_t p = 0, count = frustum->plane_count; p < count; p++) {
        if (box_is_outside(&bounds, &frustum->planes[p], allowance))
            return FCULL_BOX_OUTSIDE;
        if (sphere_is_outside(&bounds, &frustum->planes[p], allowance))
            return FCULL_SPHERE_OUTSIDE;
    }
    if (distances_apply(objects, i, frustum))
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

/* ---- All the planes at once. No branch predictor can tell which plane culls an object that lies
 * near one, or objects that come in no spatial order, so it is quicker not to branch. */

enum { PLANES_AT_ONCE = 8 };

/* The last group is filled up with repeats. */
typedef struct {
    struct plane_group {
        alignas(CACHE_LINE) double normal[3][PLANES_AT_ONCE];
        double offset[PLANES_AT_ONCE], tolerance[PLANES_AT_ONCE];
    } groups[FCULL_MAX_PLANES / PLANES_AT_ONCE];
    size_t group_count;
} plane_columns;

static void put_in_columns(const fcull_frustum *frustum, plane_columns *columns)
{
    columns->group_count = divide_up(frustum->plane_count, PLANES_AT_ONCE);
    for (size_t g = 0; g < columns->group_count; g++) {
        struct plane_group *group = &columns->groups[g];
        for (size_t p = 0; p < PLANES_AT_ONCE; p++) {
            const size_t number = min_size(g * PLANES_AT_ONCE + p, frustum->plane_count - 1);
            const fcull_plane *plane = &frustum->planes[number];
            for (int axis = 0; axis < 3; axis++)
                group->normal[axis][p] = plane->normal[axis];
            group->offset[p] = plane->offset;
            group->tolerance[p] = plane->tolerance;
        }
    }
}

static ALWAYS_INLINE bool passes_planes(const object_table *objects, size_t i, unsigned parts,
                                        const plane_columns *planes)
{
    const world_bounds bounds = object_bounds_with_parts(objects, i, parts);
    const double allowance = allowance_for(&bounds);
    uint64_t outside = 0;
    for (size_t g = 0; g < planes->group_count; g++) {
        const struct plane_group *group = &planes->groups[g];
#pragma GCC unroll 2 /* unrolled further, it would not vectorise */
        for (int p = 0; p < PLANES_AT_ONCE; p++) {
            const fcull_plane plane = {
                .normal = {group->normal[0][p], group->normal[1][p], group->normal[2][p]},
                .offset = group->offset[p],
                .tolerance = group->tolerance[p]};
            outside |= box_is_outside(&bounds, &plane, allowance);
            outside |= sphere_is_outside(&bounds, &plane, allowance);
        }
    }
    return !outside;
}

static ALWAYS_INLINE bool is_listed_visible(const object_table *objects, size_t i,
                                            const fcull_frustum *frustum,
                                            const plane_columns *planes)
{
    const unsigned kind = objects->kind[i] & ~(unsigned)OBJECT_LABELS;
    if (object_layers(objects, i) & frustum->layers && !distances_apply(objects, i, frustum)) {
        if (kind == OBJECT_BOX)
            return passes_planes(objects, i, OBJECT_BOX, planes);
        if (kind == (OBJECT_BOX | OBJECT_TRANSFORM))
            return passes_planes(objects, i, OBJECT_BOX | OBJECT_TRANSFORM, planes);
        if (kind == OBJECT_SPHERE)
            return passes_planes(objects, i, OBJECT_SPHERE, planes);
    }
    return is_visible(judge(objects, i, frustum));
}

/* `listed` is NULL for the objects from `base` on. The outcomes are gathered as bits before any is
 * stored, because loads may have to wait until the address of each earlier store is known. */
static ALWAYS_INLINE size_t keep_listed(const object_table *table, const uint32_t *listed,
                                        size_t base, size_t count, const fcull_frustum *frustum,
                                        uint32_t *visible)
{
    enum { AT_ONCE = 64, AHEAD = 32 };
    const object_table objects = *table; /* which the stores below then cannot change */
    plane_columns planes;
    put_in_columns(frustum, &planes);
    if (listed)
        objects_prefetch(&objects, listed, min_size(count, AHEAD));
    size_t kept = 0;
    for (size_t first = 0; first < count; first += AT_ONCE) {
        uint64_t bits = 0;
        for (size_t i = first, end = min_size(first + AT_ONCE, count); i < end; i++) {
            if (listed && i + AHEAD < count)
                objects_prefetch(&objects, listed + i + AHEAD, 1);
            const size_t object = listed ? listed[i] : base + i;
            bits |= (uint64_t)is_listed_visible(&objects, object, frustum, &planes) << (i - first);
        }
        for (; bits; bits &= bits - 1) {
            const size_t i = first + (size_t)__builtin_ctzll(bits);
            visible[kept++] = listed ? listed[i] : (uint32_t)(base + i);
        }
    }
    return kept;
}

static WITH_WIDE_VECTORS size_t keep_listed_wide(const object_table *objects,
                                                 const uint32_t *listed, size_t count,
                                                 const fcull_frustum *frustum, uint32_t *visible)
{
    return keep_listed(objects, listed, 0, count, frustum, visible);
}

size_t verdict_keep_listed(const object_table *objects, const uint32_t *listed, size_t count,
                           const fcull_frustum *frustum, uint32_t *visible)
{
    if (!count)
        return 0;
    if (CPU_HAS_WIDE_VECTORS)
        return keep_listed_wide(objects, listed, count, frustum, visible);
    return keep_listed(objects, listed, 0, count, frustum, visible);
}

static WITH_WIDE_VECTORS size_t keep_range_wide(const object_table *objects, size_t begin,
                                                size_t end, const fcull_frustum *frustum,
                                                uint32_t *visible)
{
    return keep_listed(objects, NULL, begin, end - begin, frustum, visible);
}

size_t verdict_keep_range_quickly(const object_table *objects, size_t begin, size_t end,
                                  const fcull_frustum *frustum, uint32_t *visible)
{
    if (CPU_HAS_WIDE_VECTORS)
        return keep_range_wide(objects, begin, end, frustum, visible);
    return verdict_keep_range(objects, begin, end, frustum, visible);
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
