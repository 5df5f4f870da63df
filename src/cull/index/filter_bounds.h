/* What an index keeps of an object, whatever its shape: a box around it, and a gap. */
#ifndef FCULL_CULL_INDEX_FILTER_BOUNDS_H
#define FCULL_CULL_INDEX_FILTER_BOUNDS_H

#include "scene/object_bounds.h"

typedef struct {
    aabb box;
    /* Along any normal whose components' sizes add up to 1, each of the object's volumes reaches
     * to within this of where the box does. */
    double gap;
    double magnitude; /* as in the verdict */
} filter_bounds;

#define FILTER_MAGNITUDE_LIMIT 0x1p200

static inline bool has_only_plain_boxes(const object_table *objects)
{
    return !objects->sphere && !objects->transform && !objects->padding &&
           objects->extra_padding == 0;
}

static inline bool has_distance_columns(const object_table *objects)
{
    return objects->min_distance || objects->max_distance;
}

bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds);

/* Whether filter_bounds_of may take its short cut; worth finding out once before a loop. */
static inline bool is_plain_scene(const object_table *objects)
{
    return has_only_plain_boxes(objects) && !has_distance_columns(objects);
}

/* False for an object that no filter can stand for: always visible, empty, endless or odd. */
static inline bool filter_bounds_of(const object_table *objects, size_t i, bool plain_scene,
                                    filter_bounds *bounds)
{
    if (!plain_scene || !is_plain_box(objects->kind[i])) {
        filter_bounds any = {0}; /* so that the caller's can stay in registers */
        const bool filterable = filter_bounds_of_any(objects, i, &any);
        *bounds = any;
        return filterable;
    }
    const world_bounds body = {.box = &objects->box[i]};
    *bounds = (filter_bounds){*body.box, 0, bounds_rounding_scale(&body)};
    return bounds->magnitude < FILTER_MAGNITUDE_LIMIT;
}

#endif
