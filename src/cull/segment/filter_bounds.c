#include "cull/segment/filter_bounds.h"

#include "cull/segment/bound_shape.h"

bool filter_bounds_of_any(const object_table *objects, size_t i, filter_bounds *bounds)
{
    if (objects->kind[i] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return false;
    *bounds = bound_shape(object_bounds(objects, i));
    return is_filterable(bounds->rounding_scale, object_min_distance(objects, i),
                         object_max_distance(objects, i));
}

/* ---- Lists of objects */

/* The numbers of up to LANES objects, each in a column. */
typedef struct {
    alignas(CACHE_LINE) double box[6][LANES];
    double sphere[4][LANES], transform[12][LANES], padding[LANES];
} shape_columns;

static ALWAYS_INLINE void put_numbers(double (*columns)[LANES], size_t lane, const void *from,
                                      size_t size)
{
    UNROLLED
    for (size_t k = 0; k < size / sizeof(double); k++)
        memcpy(&columns[k][lane], (const char *)from + k * sizeof(double), sizeof(double));
}

static ALWAYS_INLINE vec3 get_point(double (*columns)[LANES], size_t lane)
{
    return (vec3){{columns[0][lane], columns[1][lane], columns[2][lane]}};
}

/* For objects that all have these parts, which each caller gives as a constant. */
static ALWAYS_INLINE void bound_alike(const object_table *objects, const uint32_t *list,
                                      size_t count, unsigned parts, bounds_columns *restrict out)
{
    shape_columns in;
    for (size_t lane = 0; lane < count; lane++) {
        const world_bounds shape = object_bounds_with_parts(objects, list[lane], parts);
        if (shape.box)
            put_numbers(in.box, lane, shape.box, sizeof *shape.box);
        if (shape.sphere)
            put_numbers(in.sphere, lane, shape.sphere, sizeof *shape.sphere);
        if (shape.transform)
            put_numbers(in.transform, lane, shape.transform, sizeof *shape.transform);
        in.padding[lane] = shape.padding;
    }
    for (size_t lane = 0; lane < count; lane++) {
        aabb box;
        sphere ball;
        affine transform;
        world_bounds shape = {.padding = in.padding[lane]};
        if (parts & OBJECT_BOX) {
            box = (aabb){get_point(in.box, lane), get_point(in.box + 3, lane)};
            shape.box = &box;
        }
        if (parts & OBJECT_SPHERE) {
            ball = (sphere){get_point(in.sphere, lane), in.sphere[3][lane]};
            shape.sphere = &ball;
        }
        if (parts & OBJECT_TRANSFORM) {
            transform = (affine){{get_point(in.transform, lane), get_point(in.transform + 3, lane),
                                  get_point(in.transform + 6, lane)},
                                 get_point(in.transform + 9, lane)};
            shape.transform = &transform;
        }
        columns_put(out, lane, bound_shape(shape));
    }
}

/* The kind that the objects share, leaving aside OBJECT_LABELS; else 0. */
static unsigned shared_kind(const object_table *objects, const uint32_t *list, size_t count)
{
    const unsigned first = objects->kind[list[0]] & ~(unsigned)OBJECT_LABELS;
    unsigned differing = 0;
    for (size_t lane = 1; lane < count; lane++)
        differing |= objects->kind[list[lane]] ^ first;
    return differing & ~(unsigned)OBJECT_LABELS ? 0 : first;
}

static ALWAYS_INLINE uint32_t bound_list(const object_table *objects, const uint32_t *list,
                                         size_t count, bounds_columns *columns)
{
    const unsigned kind = shared_kind(objects, list, count);
    if (kind == OBJECT_BOX) {
        bound_alike(objects, list, count, OBJECT_BOX, columns);
    } else if (kind == OBJECT_SPHERE) {
        bound_alike(objects, list, count, OBJECT_SPHERE, columns);
    } else if (kind == (OBJECT_BOX | OBJECT_TRANSFORM)) {
        bound_alike(objects, list, count, OBJECT_BOX | OBJECT_TRANSFORM, columns);
    } else {
        for (size_t lane = 0; lane < count; lane++) {
            filter_bounds bounds = {.rounding_scale = HUGE_VAL};
            (void)filter_bounds_of_any(objects, list[lane], &bounds);
            columns_put(columns, lane, bounds);
        }
    }
    double mins[LANES], maxes[LANES];
    for (size_t lane = 0; lane < count; lane++) {
        mins[lane] = object_min_distance(objects, list[lane]);
        maxes[lane] = object_max_distance(objects, list[lane]);
    }
    uint64_t filterable = 0;
    for (size_t lane = 0; lane < count; lane++)
        filterable |=
            (uint64_t)is_filterable(columns->rounding_scales[lane], mins[lane], maxes[lane])
            << lane;
    return (uint32_t)filterable;
}

static WITH_WIDE_VECTORS uint32_t bound_list_wide(const object_table *objects, const uint32_t *list,
                                                  size_t count, bounds_columns *columns)
{
    return bound_list(objects, list, count, columns);
}

uint32_t filter_bounds_of_list(const object_table *objects, const uint32_t *list, size_t count,
                               bounds_columns *columns)
{
    if (CPU_HAS_WIDE_VECTORS)
        return bound_list_wide(objects, list, count, columns);
    return bound_list(objects, list, count, columns);
}
