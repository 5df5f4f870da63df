#include "cull/segment/rule_columns.h"

#include "cull/segment/filter_bounds.h"

/* A point among the objects, so that floats lose little when centres are measured from it. It is
 * the median of three, which one stray does not move. */
static vec3 typical_center(const segment *part)
{
    vec3 centers[3] = {{{0}}}, median;
    for (size_t i = 0; i < 3; i++) {
        const size_t object = segment_object(part, part->filtered * i / 3);
        filter_bounds bounds;
        if (filter_bounds_of_any(part->objects, object, &bounds) &&
            bounds.rounding_scale < FLOAT_SCALE_LIMIT)
            centers[i] = aabb_center(&bounds.box);
    }
    for (int axis = 0; axis < 3; axis++)
        median.v[axis] = clamp(centers[0].v[axis], lesser(centers[1].v[axis], centers[2].v[axis]),
                               greater(centers[1].v[axis], centers[2].v[axis]));
    return median;
}

bool rule_columns_create(segment *part)
{
    rule_columns *rules = &part->rules;
    /* An odd number of cache lines, so that the columns do not contend for the same cache sets. */
    const size_t length = divide_up(part->filtered + VECTOR_OVERRUN, LANES) * LANES + LANES / 2;
    if (part->objects->layers) {
        rules->layers = allocate_zeroed(length, sizeof *rules->layers);
        if (!rules->layers)
            return false;
    }
    if (!has_distance_columns(part->objects))
        return true;
    float *columns = allocate_zeroed(5 * length, sizeof *columns);
    if (!columns)
        return false;
    rules->max_distance = columns;
    rules->min_distance = columns + length;
    for (size_t axis = 0; axis < 3; axis++)
        rules->center[axis] = columns + (2 + axis) * length;
    rules->has_min_distances = part->objects->min_distance != NULL;
    rules->origin = typical_center(part);
    return true;
}
