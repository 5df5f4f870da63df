#include "cull/gpu/pack.h"

#include <float.h>

#include "cull/kernel/planes.h"
#include "cull/kernel/rules.h"

_Static_assert(GPU_LANES == LANES && GPU_MAX_PLANES == FCULL_MAX_PLANES, "the shader's limits");

/* A device need not handle infinities, so these stand in. A view's must outweigh an object's. */
#define ENDLESS_OBJECT_LIMIT 0x1p100
#define ENDLESS_VIEW_LIMIT 0x1p110

/* Wider than any distance between points within FLOAT_SCALE_LIMIT, and its square is a float. */
#define WIDEST_BALL (8 * FLOAT_SCALE_LIMIT)

/* A device may flush tiny floats to zero, and with them the square of a distance under this. */
#define LEAST_DISTANCE 0x1p-60

static float finite_float(float value, double limit)
{
    return (float)clamp((double)value, -limit, limit);
}

/* `value` is within 2^62. */
static gpu_wide wide_from(double value)
{
    const int64_t whole = (int64_t)value;
    const int32_t low = (int32_t)(uint32_t)whole;
    return (gpu_wide){.low = low, .high = (int32_t)((whole - low) / ((int64_t)1 << 32))};
}

static gpu_real real_from(double value)
{
    int exponent;
    const gpu_wide mantissa = wide_from(frexp(clamp(value, -DBL_MAX, DBL_MAX), &exponent) * 0x1p62);
    return (gpu_real){.low = mantissa.low, .high = mantissa.high, .exponent = exponent};
}

/* Keeps the bits that a float has. A cast to float and back would be plainer, but GCC 12 drops such
 * a pair of casts when it vectorises. */
static double cut_to_float(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= UINT64_MAX << (DBL_MANT_DIG - FLT_MANT_DIG);
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static gpu_point point_from(vec3 point)
{
    gpu_point split;
    for (int axis = 0; axis < 3; axis++) {
        const double coarse = cut_to_float(point.v[axis]);
        split.coarse[axis] = (float)coarse;
        split.fine[axis] = (float)(point.v[axis] - coarse);
    }
    return split;
}

void pack_node(const node *from, gpu_node *packed)
{
    const double scale = from->steps_per_unit;
    *packed =
        (gpu_node){.steps_per_unit = real_from(scale), .step_size = -1, .leaves = from->leaves};
    for (int axis = 0; axis < 3; axis++) {
        packed->origin[axis] = wide_from(from->origin.v[axis] * scale * 0x1p24);
        packed->reach[axis] = (int32_t)(from->reach.v[axis] * scale) + 1;
    }
    if (vec3_max_abs(from->origin) + STEP_LIMIT / scale < FLOAT_SCALE_LIMIT) {
        packed->world_origin = point_from(from->origin);
        packed->step_size = (float)(1 / scale);
    }
    for (uint32_t rest = from->leaves; rest;) {
        const unsigned leaf = take_lowest(&rest);
        packed->block[leaf] = from->link[leaf];
        packed->first[leaf] = from->first[leaf];
        packed->first[leaf + 1] = from->first[leaf + 1];
        packed->object_count += (uint32_t)node_child_size(from, leaf);
    }
}

gpu_rule pack_rule(const segment *part, size_t position)
{
    const rule_columns *rules = &part->rules;
    gpu_rule packed = {.layers = object_layers(part->objects, segment_object(part, position))};
    if (!rules->max_distance || position >= part->filtered)
        return packed;
    for (int axis = 0; axis < 3; axis++)
        packed.center[axis] = rules->center[axis][position];
    packed.min_distance = finite_float(rules->min_distance[position], ENDLESS_OBJECT_LIMIT);
    packed.max_distance = finite_float(rules->max_distance[position], ENDLESS_OBJECT_LIMIT);
    return packed;
}

static gpu_plane pack_plane(const fcull_plane *plane)
{
    const query_plane prepared = query_plane_from(plane);
    gpu_plane packed = {.offset = real_from(prepared.offset)};
    for (int axis = 0; axis < 3; axis++) {
        packed.normal[axis] = wide_from(prepared.normal.v[axis] * 0x1p62);
        packed.weight[axis] = (int16_t)(uint16_t)prepared.fixed.weight[axis];
    }
    return packed;
}

/* The radii allow for what does not depend on the node. The shader adds the rest. */
static void pack_ball(const fcull_frustum *frustum, gpu_view *packed)
{
    const vec3 eye = vec3_from(frustum->eye);
    if (vec3_max_abs(eye) >= FLOAT_SCALE_LIMIT) { /* leaves every box unsure */
        packed->eye = point_from((vec3){{0}});
        packed->outer_radius = (float)WIDEST_BALL;
        packed->inner_radius = -1;
        return;
    }
    const double radius = clamp(frustum->max_distance, -WIDEST_BALL, WIDEST_BALL);
    const double error = 2 * ROUNDING_ALLOWANCE * vec3_max_abs(eye) + LEAST_DISTANCE;
    packed->eye = point_from(eye);
    packed->outer_radius = (float)(greater(radius, 0) + error);
    packed->inner_radius = (float)(radius - error);
}

void pack_view(const rule_columns *rules, const fcull_frustum *frustum, gpu_view *packed)
{
    const rule_query query = rule_query_from(rules, frustum);
    const bool has_ball = frustum->has_eye && frustum->max_distance < HUGE_VAL;
    packed->flags = (query.has_distances ? VIEW_HAS_DISTANCES : 0) | (has_ball ? VIEW_HAS_BALL : 0);
    packed->layers = frustum->layers;
    memcpy(packed->rule_eye, query.eye, sizeof packed->rule_eye);
    packed->widest = finite_float(query.widest, ENDLESS_VIEW_LIMIT);
    packed->narrowest = finite_float(query.narrowest, ENDLESS_VIEW_LIMIT);
    if (has_ball)
        pack_ball(frustum, packed);
    packed->plane_count = (uint32_t)frustum->plane_count;
    for (size_t i = 0; i < frustum->plane_count; i++)
        packed->planes[i] = pack_plane(&frustum->planes[i]);
}
