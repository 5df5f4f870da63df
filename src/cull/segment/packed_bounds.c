#include "cull/segment/packed_bounds.h"

#include <float.h>

#include "cull/segment/bound_shape.h"

/* Rounding a half edge and a normal to floats, and each sum and product of them, loses up to 2^-24
 * of the box's size. A margin collects fewer than 16 of those. */
#define FLOAT_ERROR 0x1p-20

/* A vec3 in one register. The fourth lane is whatever follows it in memory, and is never used. */
typedef double point __attribute__((vector_size(4 * sizeof(double))));
typedef int64_t point_bits __attribute__((vector_size(4 * sizeof(double))));
typedef float float_point __attribute__((vector_size(4 * sizeof(float))));

#define POINT_ABS(p) ((point)((point_bits)(p)&INT64_MAX))

/* False if the object is not a transformed box, or is too far out for floats. This is much of a
 * build's time, so it works on all three coordinates at once. */
static ALWAYS_INLINE bool pack_oriented(const object_table *objects, size_t i, packed_box *packed,
                                        rough_place *place)
{
    if ((objects->kind[i] & ~OBJECT_LABELS) != (OBJECT_BOX | OBJECT_TRANSFORM))
        return false;
    const aabb *box = &objects->box[i];
    const affine *transform = &objects->transform[i];
    point center = {transform->origin.v[0], transform->origin.v[1], transform->origin.v[2]};
    point reach = {0}, offsets = POINT_ABS(center); /* the sizes of what adds up to the centre */
    UNROLLED
    for (size_t edge = 0; edge < 3; edge++) {
        point along;
        memcpy(&along, (const char *)transform + edge * sizeof(vec3), sizeof along);
        const point low = along * box->min.v[edge], high = along * box->max.v[edge];
        const point to_middle = (high + low) / 2, half_edge = (high - low) / 2;
        center += to_middle;
        offsets += POINT_ABS(to_middle);
        reach += POINT_ABS(half_edge);
        const float_point narrow = __builtin_convertvector(half_edge, float_point);
        memcpy((char *)packed + offsetof(packed_box, half_edge) + edge * sizeof *packed->half_edge,
               &narrow, sizeof narrow);
    }
    const double size = reach[0] + reach[1] + (reach[2] + object_padding(objects, i));
    const double scale = offsets[0] + offsets[1] + offsets[2] + size; /* bounds_rounding_scale */
    packed->center = (vec3){{center[0], center[1], center[2]}};
    /* The last term covers floats that underflow. */
    packed->slack = (float)(FLOAT_ERROR * size + 2 * ROUNDING_ALLOWANCE * scale + 0x1p-120);
    *place = (rough_place){{{2 * center[0], 2 * center[1], 2 * center[2]}}, 2 * size};
    return scale < FLOAT_SCALE_LIMIT &&
           is_filterable(scale, object_min_distance(objects, i), object_max_distance(objects, i));
}

static __attribute__((noinline)) bool pack_other(const object_table *objects, size_t i,
                                                 packed_bounds *packed, rough_place *place)
{
    filter_bounds bounds = {0};
    const bool filterable = filter_bounds_of_any(objects, i, &bounds);
    const double rounded_up = bounds.gap * (1 + FLOAT_ERROR) + (double)FLT_MIN;
    *packed =
        (packed_bounds){.other = {.box = bounds.box,
                                  .rounding_scale = bounds.rounding_scale,
                                  .gap = rounded_up < 0x1p120 ? (float)rounded_up : INFINITY}};
    *place = place_of_box(&bounds.box);
    return filterable;
}

static ALWAYS_INLINE uint32_t pack_list(const object_table *objects, const uint32_t *list,
                                        size_t count, packed_bounds *table, rough_place *places)
{
    const object_table copy = *objects; /* which no store can change */
    uint32_t filterable = 0;
    for (size_t lane = 0; lane < count; lane++) {
        const uint32_t object = list[lane];
        if (pack_oriented(&copy, object, &table[object].oriented, &places[lane]) ||
            pack_other(objects, object, &table[object], &places[lane]))
            filterable |= 1U << lane;
    }
    return filterable;
}

static WITH_WIDE_VECTORS uint32_t pack_list_wide(const object_table *objects, const uint32_t *list,
                                                 size_t count, packed_bounds *table,
                                                 rough_place *places)
{
    return pack_list(objects, list, count, table, places);
}

uint32_t pack_bounds(const object_table *objects, const uint32_t *list, size_t count,
                     packed_bounds *table, rough_place *places)
{
    if (CPU_HAS_WIDE_VECTORS)
        return pack_list_wide(objects, list, count, table, places);
    return pack_list(objects, list, count, table, places);
}

/* ---- Unpacking */

/* Up to LANES oriented boxes, with each number in a column. */
typedef struct {
    alignas(CACHE_LINE) double center[3][LANES];
    double padding[LANES];
    float half_edge[3][3][LANES], slack[LANES];
} oriented_columns;

/* An oriented box is a transformed cube. Padded by its slack, it holds the object. The slack also
 * counts as an allowance for rounding, which keeps it to a sixteenth of a step. */
static ALWAYS_INLINE filter_bounds bound_oriented(const oriented_columns *in, size_t lane)
{
    const vec3 cube = {{1, 1, 1}}; /* its half extents */
    affine transform;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        transform.origin.v[axis] = in->center[axis][lane];
        UNROLLED
        for (int edge = 0; edge < 3; edge++)
            transform.axis[edge].v[axis] = (double)in->half_edge[edge][axis][lane];
    }
    const double slack = (double)in->slack[lane], padding = in->padding[lane] + slack;
    const vec3 half = vec3_add(affine_reach(&transform, cube), vec3_scale(cube, padding));
    return (filter_bounds){.box = aabb_around(transform.origin, half),
                           .gap = turning_gap(&transform, cube) + padding_gap(padding),
                           .rounding_scale = slack / ROUNDING_ALLOWANCE};
}

static ALWAYS_INLINE void unpack_list(const object_table *objects, const uint32_t *list,
                                      size_t count, const packed_bounds *table,
                                      bounds_columns *restrict columns)
{
    static const packed_box nothing;
    oriented_columns in;
    uint32_t others = 0;
    for (size_t lane = 0; lane < count; lane++) {
        const packed_bounds *packed = &table[list[lane]];
        const packed_box *box = &packed->oriented;
        __builtin_prefetch(&table[list[lane + LANES]]);
        if (!is_oriented(packed)) {
            others |= 1U << lane;
            box = &nothing;
        }
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            in.center[axis][lane] = box->center.v[axis];
            UNROLLED
            for (int edge = 0; edge < 3; edge++)
                in.half_edge[edge][axis][lane] = box->half_edge[edge][axis];
        }
        in.slack[lane] = box->slack;
        in.padding[lane] = object_padding(objects, list[lane]);
    }
    for (size_t lane = 0, end = others == low_bits(count) ? 0 : count; lane < end; lane++)
        columns_put(columns, lane, bound_oriented(&in, lane));
    while (others) {
        const unsigned lane = take_lowest(&others);
        const packed_bounds *packed = &table[list[lane]];
        columns_put(columns, lane,
                    (filter_bounds){.box = packed->other.box,
                                    .gap = (double)packed->other.gap,
                                    .rounding_scale = packed->other.rounding_scale});
    }
}

static WITH_WIDE_VECTORS void unpack_list_wide(const object_table *objects, const uint32_t *list,
                                               size_t count, const packed_bounds *table,
                                               bounds_columns *columns)
{
    unpack_list(objects, list, count, table, columns);
}

void unpack_bounds(const object_table *objects, const uint32_t *list, size_t count,
                   const packed_bounds *table, bounds_columns *columns)
{
    if (CPU_HAS_WIDE_VECTORS)
        unpack_list_wide(objects, list, count, table, columns);
    else
        unpack_list(objects, list, count, table, columns);
}
