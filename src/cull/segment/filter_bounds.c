#include "cull/segment/filter_bounds.h"

#include <float.h>

/* A normal whose components' sizes add up to 1 has a length of at least 1 / sqrt(3). So a unit ball
 * reaches at least this far along it. */
#define BALL_REACH 0.577

/* A bound on the gap of a transformed box that is 0 if its edges stay along the axes. The world box
 * counts every component of a half edge as positive, where along a normal some may cancel. If p and
 * q are the two largest in size, at most 2pq / (p + q) is lost so, which is at most p and 2q. */
static ALWAYS_INLINE double turning_gap(const affine *transform, vec3 own_half)
{
    double gap = 0;
    for (int edge = 0; edge < 3; edge++) {
        const vec3 size = vec3_abs(transform->axis[edge]);
        const double high = greater(size.v[0], size.v[1]), low = lesser(size.v[0], size.v[1]);
        const double largest = greater(high, size.v[2]), second = clamp(size.v[2], low, high);
        gap += own_half.v[edge] * lesser(largest, 2 * second);
    }
    return gap;
}

/* The rounding scale is made infinite if no filter can stand for the shape. There are no branches
 * on its numbers, so that a loop over shapes with the same parts vectorises. */
static ALWAYS_INLINE filter_bounds bound_shape(world_bounds shape)
{
    const double rounding_scale = bounds_rounding_scale(&shape);
    const aabb box = bounds_world_box(&shape);
    const vec3 half = aabb_half(&box);
    /* From its middle, the world box reaches at most its largest half extent. The object reaches at
     * least as far as a ball that it holds. The gap is the difference. */
    const double stretch = shape.transform ? affine_min_stretch(shape.transform) : 1;
    double gap = shape.box ? (1 - BALL_REACH) * shape.padding : 0;
    if (shape.box && shape.transform) {
        const vec3 own = aabb_half(shape.box);
        const double ball = shape.padding + stretch * lesser(lesser(own.v[0], own.v[1]), own.v[2]);
        gap =
            lesser(gap + turning_gap(shape.transform, own), vec3_max_abs(half) - BALL_REACH * ball);
    }
    bool sphere_is_within = true;
    if (shape.sphere) {
        const vec3 center = bounds_point(&shape, shape.sphere->center);
        const vec3 apart = shape.box ? vec3_abs(vec3_sub(center, aabb_center(&box))) : (vec3){{0}};
        const double ball = shape.padding + stretch * shape.sphere->radius;
        gap = greater(gap, vec3_max_abs(vec3_add(half, apart)) - BALL_REACH * ball);
        /* A box wholly inside the frustum is accepted with no look at its gap. That is right only
         * if the sphere cannot then be outside, which a centre within the box ensures. */
        sphere_is_within = !shape.box || aabb_holds(&box, &(aabb){center, center});
    }
    const bool filterable = sphere_is_within & (fabs(half.v[0] + half.v[1] + half.v[2]) <= DBL_MAX);
    return (filter_bounds){box, gap, filterable ? rounding_scale : HUGE_VAL};
}

/* `min` and `max` are the object's distances. Their filter works in floats, and counts on the
 * verdict's allowance being small beside the lesser of the limits. */
static inline bool is_filterable(double rounding_scale, double min, double max)
{
    const double least = min > 0 ? min : max;
    const bool distances_fit_floats = (rounding_scale < FLOAT_SCALE_LIMIT) &
                                      (min < FLOAT_SCALE_LIMIT) &
                                      (rounding_scale <= 0x1p24 * least);
    return (rounding_scale < FILTER_SCALE_LIMIT) & ((least == HUGE_VAL) | distances_fit_floats);
}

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

static ALWAYS_INLINE void columns_put(bounds_columns *columns, size_t lane, filter_bounds bounds)
{
    columns_put_box(columns, lane, &bounds.box);
    columns->gaps[lane] = bounds.gap;
    columns->rounding_scales[lane] = bounds.rounding_scale;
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
