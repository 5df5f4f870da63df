/* The filters for layers and distances, in floats. */
#ifndef FCULL_CULL_KERNEL_RULES_H
#define FCULL_CULL_KERNEL_RULES_H

#include "cull/kernel/error_bounds.h"
#include "cull/kernel/lanes.h"
#include "cull/segment/filter_bounds.h"

/* A bit for each lane that may be visible, and for each that surely is. */
typedef struct {
    uint32_t maybe, sure;
} lane_masks;

/* ---- The camera's max_distance: a ball about the eye, in a node's space. */

typedef struct {
    float eye[3];
    float outer_square, inner_square;
} node_ball;

/* False if the ball holds the whole node, which then needs no test. The two radii allow for these
 * errors: boxes are off by under 2 steps, the verdict's allowance is under one, and floats lose
 * under 2^-21 of the distances involved. */
INLINE bool ball_in_node(const fcull_frustum *frustum, const node *space, node_ball *ball)
{
    const vec3 eye = vec3_sub(vec3_from(frustum->eye), space->origin);
    if (vec3_length(vec3_add(vec3_abs(eye), space->reach)) < frustum->max_distance)
        return false;
    const double scale = space->steps_per_unit, radius = frustum->max_distance * scale;
    const double size = vec3_max_abs(eye) * scale + radius;
    const double error = BALL_ERROR_STEPS + (double)BALL_ERROR * size +
                         2 * ROUNDING_ALLOWANCE * vec3_max_abs(vec3_from(frustum->eye)) * scale;
    *ball =
        (node_ball){.outer_square = INFINITY, .inner_square = -1}; /* leaves every lane unsure */
    if (size + error < 0x1p60) {
        for (int axis = 0; axis < 3; axis++)
            ball->eye[axis] = (float)(eye.v[axis] * scale);
        ball->outer_square = (float)((radius + error) * (radius + error));
        ball->inner_square = radius > error ? (float)((radius - error) * (radius - error)) : -1;
    }
    return true;
}

/* A box may be visible if its nearest point is in the ball. That makes an object's box sure, too,
 * but a child's box is sure only if it lies `wholly` in the ball. */
INLINE lane_masks ball_filter(const node_ball *ball, const box_block *boxes, bool wholly)
{
    lane_masks found = {0, 0};
    for (int lane = 0; lane < LANES; lane += WORD_LANES) {
        floats nearest = {0}, farthest = {0};
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            const floats below = floats_from_shorts(&boxes->column[axis][lane]) - ball->eye[axis];
            const floats above =
                ball->eye[axis] - floats_from_shorts(&boxes->column[3 + axis][lane]);
            const floats near = floats_max(floats_max(below, above), (floats){0});
            const floats far = floats_max(-below, -above);
            nearest += near * near;
            farthest += far * far;
        }
        found.maybe |= floats_at_least(floats_all(ball->outer_square), nearest) << lane;
        found.sure |= floats_at_least(floats_all(ball->inner_square), wholly ? farthest : nearest)
                      << lane;
    }
    return found;
}

/* ---- The objects' own layers and distances. */

typedef struct {
    uint32_t layers;
    bool has_distances;
    float eye[3];
    float widest, narrowest; /* the eye's radius, plus and minus the error */
} rule_query;

/* Two things blur a comparison of a distance d with an object's limit:
 *   - floats get d wrong by up to 2^-22 (d + |eye|);
 *   - the verdict allows up to 2^-16 of the limit (see is_filterable), and where that
 *     matters the limit is about d plus the eye's radius.
 * DISTANCE_ERROR of d, and of the radius, covers both. This adds the share of |eye|. */
INLINE rule_query rule_query_from(const rule_columns *rules, const fcull_frustum *frustum)
{
    /* These limits leave every lane unsure, for an eye too far out for floats. */
    rule_query query = {.layers = frustum->layers,
                        .has_distances = rules->max_distance && frustum->has_eye,
                        .widest = INFINITY,
                        .narrowest = -INFINITY};
    const vec3 world_eye = vec3_from(frustum->eye), eye = vec3_sub(world_eye, rules->origin);
    if (query.has_distances && vec3_max_abs(world_eye) < FLOAT_SCALE_LIMIT) {
        const double radius = lesser(frustum->eye_radius, 0x1p62);
        const double error = 0x1p-21 * vec3_max_abs(eye) + (double)DISTANCE_ERROR * radius +
                             4 * ROUNDING_ALLOWANCE * vec3_max_abs(world_eye) + 0x1p-60;
        for (int axis = 0; axis < 3; axis++)
            query.eye[axis] = (float)eye.v[axis];
        query.widest = (float)(radius + error);
        query.narrowest = (float)(radius - error);
    }
    return query;
}

INLINE void prefetch_rules(const rule_columns *rules, const rule_query *query, size_t first)
{
    UNROLLED
    for (size_t at = first; at < first + LANES; at += CACHE_LINE / sizeof(float)) {
        if (rules->layers)
            __builtin_prefetch(&rules->layers[at]);
        if (!query->has_distances)
            continue;
        for (int axis = 0; axis < 3; axis++)
            __builtin_prefetch(&rules->center[axis][at]);
        __builtin_prefetch(&rules->max_distance[at]);
        if (rules->has_min_distances)
            __builtin_prefetch(&rules->min_distance[at]);
    }
}

INLINE uint32_t layer_filter(const rule_columns *rules, const rule_query *query, size_t first)
{
    uint32_t shared = 0;
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane += WORD_LANES)
        shared |= words_nonzero(*(const words *)&rules->layers[first + lane] & query->layers)
                  << lane;
    return shared;
}

INLINE lane_masks distance_filter(const rule_columns *rules, const rule_query *query, size_t first)
{
    lane_masks found = {0, 0};
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane += WORD_LANES) {
        floats square = {0};
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            const floats apart =
                *(const floats *)&rules->center[axis][first + lane] - query->eye[axis];
            square = axis ? square + apart * apart : apart * apart;
        }
        /* How far outside its band of distances each object is: negative for inside. */
        const floats distance = floats_sqrt(square), error = distance * DISTANCE_ERROR;
        floats outside = distance - *(const floats *)&rules->max_distance[first + lane];
        if (rules->has_min_distances)
            outside =
                floats_max(*(const floats *)&rules->min_distance[first + lane] - distance, outside);
        found.maybe |= floats_at_least(query->widest + error, outside) << lane;
        found.sure |= floats_at_least(query->narrowest - error, outside) << lane;
    }
    return found;
}

#endif
