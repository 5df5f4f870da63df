/* A segment's copy of its objects' layers and distances, in the order of its positions. */
#ifndef FCULL_CULL_SEGMENT_RULE_COLUMNS_H
#define FCULL_CULL_SEGMENT_RULE_COLUMNS_H

#include "cull/segment/segment.h"

/* Makes the columns that the scene needs, in a segment that has its order. False without memory. */
bool rule_columns_create(segment *part);

/* Whether the segment has the columns that this object needs. The scene may have gained some. */
static inline bool rule_columns_suit(const segment *part, size_t object)
{
    if (!part->rules.layers && object_layers(part->objects, object) != UINT32_MAX)
        return false;
    if (!part->rules.has_min_distances && object_min_distance(part->objects, object) > 0)
        return false;
    return part->rules.max_distance || !object_has_distances(part->objects, object);
}

/* Copies an object's rules to a position. `center` is that of its world box. */
static inline void rule_columns_store(segment *part, size_t position, size_t object, vec3 center)
{
    const object_table *objects = part->objects;
    rule_columns *rules = &part->rules;
    if (rules->layers)
        rules->layers[position] = objects->layers[object];
    if (!rules->max_distance)
        return;
    /* An object without limits may lie too far out for a float, and its centre does not matter. */
    const bool limited = object_has_distances(objects, object);
    const vec3 relative = limited ? vec3_sub(center, rules->origin) : (vec3){{0}};
    for (int axis = 0; axis < 3; axis++)
        rules->center[axis][position] = (float)relative.v[axis];
    const double min = object_min_distance(objects, object);
    const double max = object_max_distance(objects, object);
    rules->min_distance[position] = min > 0 ? (float)min : -INFINITY;
    rules->max_distance[position] = max < 0x1p100 ? (float)max : INFINITY;
}

#endif
