/* What an index keeps of an object, whatever its shape: a box around it, and a gap. */
#ifndef FCULL_CULL_SEGMENT_FILTER_BOUNDS_H
#define FCULL_CULL_SEGMENT_FILTER_BOUNDS_H

#include "cull/segment/segment.h"

typedef struct {
    aabb box;
    /* How far the box may reach past a plane that the object does not reach. It is measured along
     * the kernel's kind of normal, whose components' sizes add up to 1. */
    double gap;
    double rounding_scale; /* see bounds_rounding_scale */
} filter_bounds;

/* All that sorting needs to know of an object's world box. */
typedef struct {
    vec3 twice_center;
    double girth; /* width plus height plus depth */
} rough_place;

static inline rough_place place_of_box(const aabb *box)
{
    const vec3 size = vec3_sub(box->max, box->min);
    return (rough_place){vec3_add(box->min, box->max), size.v[0] + size.v[1] + size.v[2]};
}

/* Objects farther out than this are not filtered, so that no step or product overflows. */
#define FILTER_SCALE_LIMIT 0x1p200

/* The same for the filter of distances, which squares coordinates in floats. */
#define FLOAT_SCALE_LIMIT 0x1p58

/* Whether every gap is zero. */
static inline bool has_only_plain_boxes(const object_table *objects)
{
    return !objects->sphere && !objects->transform && !objects->padding &&
           objects->extra_padding == 0;
}

static inline bool has_distance_columns(const object_table *objects)
{
    return objects->min_distance || objects->max_distance;
}

/* False for an object that no filter can stand for: one that is always visible, empty or endless,
 * whose sphere lies outside its box, or whose distances floats cannot hold. */
bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds);

/* The filter bounds of up to LANES objects, in columns, so that work on them vectorises. */
typedef struct {
    alignas(CACHE_LINE) double sides[6][LANES]; /* min x, y, z, then max x, y, z */
    double gaps[LANES];
    double rounding_scales[LANES];
} bounds_columns;

/* filter_bounds_of_any for a list of up to LANES objects, and faster where they have the same
 * parts. Returns a bit for each object that a filter can stand for. */
uint32_t filter_bounds_of_list(const object_table *objects, const uint32_t *list, size_t count,
                               bounds_columns *columns);

static inline filter_bounds columns_get(const bounds_columns *columns, size_t lane)
{
    filter_bounds bounds = {.gap = columns->gaps[lane],
                            .rounding_scale = columns->rounding_scales[lane]};
    for (int axis = 0; axis < 3; axis++) {
        bounds.box.min.v[axis] = columns->sides[axis][lane];
        bounds.box.max.v[axis] = columns->sides[3 + axis][lane];
    }
    return bounds;
}

static inline void columns_put_box(bounds_columns *columns, size_t lane, const aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        columns->sides[axis][lane] = box->min.v[axis];
        columns->sides[3 + axis][lane] = box->max.v[axis];
    }
}

static ALWAYS_INLINE void columns_put(bounds_columns *columns, size_t lane, filter_bounds bounds)
{
    columns_put_box(columns, lane, &bounds.box);
    columns->gaps[lane] = bounds.gap;
    columns->rounding_scales[lane] = bounds.rounding_scale;
}

/* Whether filter_bounds_of may take its short cut; worth finding out once before a loop. */
static inline bool is_plain_scene(const object_table *objects)
{
    return has_only_plain_boxes(objects) && !has_distance_columns(objects);
}

/* filter_bounds_of_any, with a short cut for plain boxes. */
static inline bool filter_bounds_of(const object_table *objects, size_t i, bool plain_scene,
                                    filter_bounds *bounds)
{
    if (!plain_scene || !is_plain_box(objects->kind[i])) {
        filter_bounds any = {0}; /* so that the caller's can stay in registers */
        const bool filterable = filter_bounds_of_any(objects, i, &any);
        *bounds = any;
        return filterable;
    }
    const world_bounds plain = {.box = &objects->box[i]};
    *bounds = (filter_bounds){.box = *plain.box, .rounding_scale = bounds_rounding_scale(&plain)};
    return bounds->rounding_scale < FILTER_SCALE_LIMIT;
}

#endif
