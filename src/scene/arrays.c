/* The arrays are read a tile at a time: a few objects, in a small table that has only the columns
 * which were given. A tile is checked as any table is, and copied column by column. */
#include "scene/arrays.h"

#include <float.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/object_check.h"

enum { TILE = 24 };

typedef struct {
    object_table table; /* its columns are the arrays below, or NULL */
    uint8_t kind[TILE];
    aabb box[TILE];
    sphere sphere[TILE];
    affine transform[TILE];
    double padding[TILE], weight[TILE], min_distance[TILE], max_distance[TILE];
    uint32_t layers[TILE];
} tile;

/* The parts of the bounds that the arrays give. */
static unsigned given_parts(const fcull_object_arrays *arrays)
{
    unsigned parts = 0;
    if (arrays->min.data || arrays->half_extents.data)
        parts |= OBJECT_BOX;
    if (arrays->radius.data)
        parts |= OBJECT_SPHERE;
    if (arrays->transform.data)
        parts |= OBJECT_TRANSFORM;
    return parts;
}

static void tile_init(tile *rows, const fcull_object_arrays *arrays)
{
    const unsigned parts = given_parts(arrays);
    rows->table = (object_table){
        .kind = rows->kind,
        .box = parts & OBJECT_BOX ? rows->box : NULL,
        .sphere = parts & OBJECT_SPHERE ? rows->sphere : NULL,
        .transform = parts & OBJECT_TRANSFORM ? rows->transform : NULL,
        .padding = arrays->padding.data ? rows->padding : NULL,
        .weight = arrays->weight.data ? rows->weight : NULL,
        .min_distance = arrays->min_distance.data ? rows->min_distance : NULL,
        .max_distance = arrays->max_distance.data ? rows->max_distance : NULL,
        .layers = arrays->layers.data ? rows->layers : NULL,
    };
}

/* ---- Reading the caller's memory, which need not be aligned. */

typedef float unaligned_float __attribute__((aligned(1), may_alias));

/* Where the i-th object's element of `size` bytes starts. */
static ALWAYS_INLINE const char *element_at(const fcull_object_arrays *arrays, fcull_array array,
                                            size_t size, size_t i)
{
    const size_t element = arrays->elements ? arrays->elements[i] : i;
    return (const char *)array.data + element * (array.stride ? array.stride : size);
}

static ALWAYS_INLINE size_t number_size(const fcull_object_arrays *arrays)
{
    return arrays->number_type == FCULL_FLOAT64 ? sizeof(double) : sizeof(float);
}

/* Reads the i-th object's element of `count` numbers. */
static ALWAYS_INLINE void read_numbers(const fcull_object_arrays *arrays, fcull_array array,
                                       size_t i, double *numbers, size_t count)
{
    const char *element = element_at(arrays, array, count * number_size(arrays), i);
    if (arrays->number_type == FCULL_FLOAT64) {
        memcpy(numbers, element, count * sizeof *numbers);
        return;
    }
    for (size_t k = 0; k < count; k++)
        numbers[k] = (double)((const unaligned_float *)element)[k];
}

fcull_text arrays_text(const fcull_object_arrays *arrays, fcull_array strings, size_t i)
{
    const char *string = NULL;
    if (strings.data)
        memcpy(&string, element_at(arrays, strings, sizeof string, i), sizeof string);
    return text_of(string);
}

/* An endless side becomes the largest double, as in files. NaN stays, for the check to refuse. */
static double finite_side(double side)
{
    return isinf(side) ? copysign(DBL_MAX, side) : side;
}

static aabb read_box(const fcull_object_arrays *arrays, size_t i)
{
    aabb box;
    if (arrays->min.data) {
        read_numbers(arrays, arrays->min, i, box.min.v, 3);
        read_numbers(arrays, arrays->max, i, box.max.v, 3);
    } else {
        vec3 center, half;
        read_numbers(arrays, arrays->center, i, center.v, 3);
        read_numbers(arrays, arrays->half_extents, i, half.v, 3);
        box = aabb_around(center, half);
    }
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = finite_side(box.min.v[axis]);
        box.max.v[axis] = finite_side(box.max.v[axis]);
    }
    return box;
}

/* The arrays' number type and layout must be constants here, for the loop to be fast. Returns the
 * first row whose matrix is not affine, or TILE if there is none. */
static ALWAYS_INLINE size_t read_matrices(const fcull_object_arrays *arrays, size_t first,
                                          size_t total, tile *restrict rows)
{
    const size_t numbers = arrays->transform_layout == FCULL_COLUMNS_OF_4 ? 16 : 12;
    const size_t size = numbers * number_size(arrays);
    for (size_t row = 0, count = rows->table.count; row < count; row++) {
        if (first + row + TILE < total) { /* scattered elements miss the cache */
            const char *coming = element_at(arrays, arrays->transform, size, first + row + TILE);
            __builtin_prefetch(coming);
            __builtin_prefetch(coming + size - 1);
        }
        affine *transform = &rows->transform[row];
        double m[16];
        read_numbers(arrays, arrays->transform, first + row, m, numbers);
        if (arrays->transform_layout == FCULL_COLUMNS_OF_3) {
            *transform =
                (affine){{vec3_from(m), vec3_from(m + 3), vec3_from(m + 6)}, vec3_from(m + 9)};
        } else if (arrays->transform_layout == FCULL_ROWS_OF_4) {
            *transform =
                (affine){{{{m[0], m[4], m[8]}}, {{m[1], m[5], m[9]}}, {{m[2], m[6], m[10]}}},
                         {{m[3], m[7], m[11]}}};
        } else {
            *transform = affine_from_matrix(m);
            if (!matrix_is_affine(m))
                return row;
        }
    }
    return TILE;
}

static ALWAYS_INLINE size_t read_in_layout(fcull_object_arrays arrays,
                                           fcull_transform_layout layout, size_t first,
                                           size_t total, tile *rows)
{
    arrays.transform_layout = layout;
    if (arrays.number_type == FCULL_FLOAT64)
        return read_matrices(&arrays, first, total, rows);
    arrays.number_type = FCULL_FLOAT32;
    return read_matrices(&arrays, first, total, rows);
}

/* Transforms are most of what moving objects read, so each form has a loop of its own. */
static size_t read_transforms(const fcull_object_arrays *arrays, size_t first, size_t total,
                              tile *rows)
{
    if (arrays->transform_layout == FCULL_COLUMNS_OF_3)
        return read_in_layout(*arrays, FCULL_COLUMNS_OF_3, first, total, rows);
    if (arrays->transform_layout == FCULL_ROWS_OF_4)
        return read_in_layout(*arrays, FCULL_ROWS_OF_4, first, total, rows);
    return read_in_layout(*arrays, FCULL_COLUMNS_OF_4, first, total, rows);
}

static void read_scalars(const fcull_object_arrays *arrays, fcull_array array, size_t first,
                         size_t count, double *column)
{
    if (!array.data)
        return;
    for (size_t row = 0; row < count; row++)
        read_numbers(arrays, array, first + row, &column[row], 1);
}

static void read_volumes(const fcull_object_arrays *arrays, size_t first, tile *rows)
{
    for (size_t row = 0; row < rows->table.count; row++) {
        if (rows->table.box)
            rows->box[row] = read_box(arrays, first + row);
        if (rows->table.sphere) {
            read_numbers(arrays, arrays->center, first + row, rows->sphere[row].center.v, 3);
            read_numbers(arrays, arrays->radius, first + row, &rows->sphere[row].radius, 1);
        }
        if (object_is_marked_empty(&rows->table, row))
            rows->kind[row] = (uint8_t)((rows->kind[row] & ~OBJECT_VOLUMES) | OBJECT_EMPTY);
    }
}

/* Reads the objects from `first`, of `total`. Returns what read_matrices does. */
static size_t tile_read(tile *rows, const fcull_object_arrays *arrays, size_t first, size_t total)
{
    const size_t count = rows->table.count = min_size(total - first, TILE);
    const unsigned parts = given_parts(arrays);
    memset(rows->kind, (int)parts, sizeof rows->kind);
    if (parts & OBJECT_VOLUMES)
        read_volumes(arrays, first, rows);
    read_scalars(arrays, arrays->padding, first, count, rows->padding);
    read_scalars(arrays, arrays->weight, first, count, rows->weight);
    read_scalars(arrays, arrays->min_distance, first, count, rows->min_distance);
    read_scalars(arrays, arrays->max_distance, first, count, rows->max_distance);
    for (size_t row = 0; arrays->layers.data && row < count; row++)
        memcpy(&rows->layers[row],
               element_at(arrays, arrays->layers, sizeof(uint32_t), first + row), sizeof(uint32_t));
    for (size_t row = 0; arrays->always_visible.data && row < count; row++) {
        if (*element_at(arrays, arrays->always_visible, sizeof(bool), first + row))
            rows->kind[row] |= OBJECT_ALWAYS_VISIBLE;
    }
    for (size_t row = 0; arrays->blocker.data && row < count; row++) {
        if (*element_at(arrays, arrays->blocker, sizeof(bool), first + row))
            rows->kind[row] |= OBJECT_BLOCKER;
    }
    return parts & OBJECT_TRANSFORM ? read_transforms(arrays, first, total, rows) : TILE;
}

/* The bits of an object's kind that the arrays leave as they are. */
static unsigned kept_kind_bits(const fcull_object_arrays *arrays)
{
    unsigned replaced = given_parts(arrays);
    if (replaced & OBJECT_VOLUMES)
        replaced |= OBJECT_VOLUMES | OBJECT_EMPTY;
    if (arrays->always_visible.data)
        replaced |= OBJECT_ALWAYS_VISIBLE;
    if (arrays->blocker.data)
        replaced |= OBJECT_BLOCKER;
    return ~replaced;
}

/* ---- Checking */

static bool check_fields(const fcull_object_arrays *arrays, fcull_error *error)
{
    const bool needs_center = arrays->half_extents.data || arrays->radius.data;
    if (arrays->number_type > FCULL_FLOAT64 || arrays->transform_layout > FCULL_ROWS_OF_4)
        return fail(error, "number_type or transform_layout is unknown");
    if (!arrays->min.data != !arrays->max.data)
        return fail(error, "min and max go together");
    if (arrays->min.data && arrays->half_extents.data)
        return fail(error, "give min and max, or half_extents, but not both");
    if (needs_center != (arrays->center.data != NULL))
        return fail(error, "center goes with half_extents or radius");
    return true;
}

/* Where only one distance is given, it is checked against the other that the object has. */
static void complete_distances(tile *rows, const fcull_object_arrays *arrays,
                               const object_table *objects, const uint32_t *targets)
{
    if (!arrays->min_distance.data == !arrays->max_distance.data)
        return;
    rows->table.min_distance = rows->min_distance;
    rows->table.max_distance = rows->max_distance;
    for (size_t row = 0; row < rows->table.count; row++) {
        if (arrays->max_distance.data)
            rows->min_distance[row] = object_min_distance(objects, targets[row]);
        else
            rows->max_distance[row] = object_max_distance(objects, targets[row]);
    }
}

/* `targets` are those of the tile, or NULL. On failure `faulty` is the row of the error. */
static bool check_tile(tile *rows, const fcull_object_arrays *arrays, const object_table *objects,
                       const uint32_t *targets, size_t *faulty, fcull_error *error)
{
    const unsigned kept = kept_kind_bits(arrays);
    for (size_t row = 0; row < rows->table.count; row++) {
        const unsigned before = targets ? objects->kind[targets[row]] : 0;
        if (lacks_bounds((before & kept) | rows->kind[row])) {
            *faulty = row;
            return refuse_lack_of_bounds(error);
        }
    }
    if (targets)
        complete_distances(rows, arrays, objects, targets);
    return objects_check_numbers(&rows->table, faulty, error);
}

bool arrays_check(const fcull_object_arrays *arrays, size_t count, const object_table *objects,
                  const uint32_t *targets, fcull_error *error)
{
    if (!check_fields(arrays, error))
        return false;
    tile rows;
    tile_init(&rows, arrays);
    for (size_t first = 0; first < count; first += TILE) {
        size_t faulty = tile_read(&rows, arrays, first, count);
        if (faulty != TILE)
            return fail(error, "entry %zu: the transform is projective or transposed",
                        first + faulty);
        if (!check_tile(&rows, arrays, objects, targets ? targets + first : NULL, &faulty, error))
            return fail_within(error, "entry %zu", first + faulty);
    }
    return true;
}

/* ---- Storing */

bool arrays_prepare(const fcull_object_arrays *arrays, object_table *objects, fcull_error *error)
{
    tile rows;
    tile_init(&rows, arrays);
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (rows.table.columns[column] && !objects_own_column(objects, column, error))
            return false;
    }
    return true;
}

bool arrays_store(const fcull_object_arrays *arrays, size_t count, object_table *objects,
                  const uint32_t *targets)
{
    const unsigned kept = kept_kind_bits(arrays);
    bool any_distances = false;
    tile rows;
    tile_init(&rows, arrays);
    for (size_t first = 0; first < count; first += TILE) {
        tile_read(&rows, arrays, first, count);
        any_distances |= objects_have_distances(&rows.table);
        for (size_t row = 0; row < rows.table.count; row++)
            rows.kind[row] |= (uint8_t)(objects->kind[targets[first + row]] & kept);
        objects_scatter(objects, &rows.table, targets + first);
    }
    return any_distances;
}
