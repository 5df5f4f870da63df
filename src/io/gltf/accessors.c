#include "io/gltf/accessors.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/memory.h"
#include "io/gltf/buffers.h"

typedef struct {
    unsigned code, size;
    enum { UNSIGNED, SIGNED, FLOATING } kind;
    double largest; /* which stands for 1 when normalized */
} component_type;

static const component_type COMPONENT_TYPES[] = {
    {5120, 1, SIGNED, INT8_MAX},     {5121, 1, UNSIGNED, UINT8_MAX},  {5122, 2, SIGNED, INT16_MAX},
    {5123, 2, UNSIGNED, UINT16_MAX}, {5125, 4, UNSIGNED, UINT32_MAX}, {5126, 4, FLOATING, 1},
};

static const struct {
    const char *name;
    size_t width;
} ELEMENT_TYPES[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};

/* Elements in a buffer view. */
typedef struct {
    component_type component;
    bool normalized;
    size_t width;
    uint64_t count;
    const char *first; /* NULL if there is no view */
    size_t stride;
} run;

typedef struct {
    run dense, sparse_indices, sparse_values;
} accessor;

static bool read_component_type(gltf_file *file, const cJSON *json, component_type *type)
{
    const double code = cJSON_GetNumberValue(gltf_member(json, "componentType"));
    for (size_t i = 0; i < COUNT_OF(COMPONENT_TYPES); i++) {
        *type = COMPONENT_TYPES[i];
        if (code == type->code)
            return true;
    }
    return fail(file->error, "componentType is missing or unknown");
}

static bool read_count(gltf_file *file, const cJSON *json, void *count)
{
    return gltf_require(file, json, "count") && gltf_size(file, json, "count", count);
}

static bool read_shape(gltf_file *file, const cJSON *json, run *shape)
{
    const char *name = "";
    if (!read_component_type(file, json, &shape->component) ||
        !read_count(file, json, &shape->count) || !gltf_string(file, json, "type", &name))
        return false;
    const int type = CHOOSE("type", name, ELEMENT_TYPES, file->error);
    if (type < 0)
        return false;
    shape->width = ELEMENT_TYPES[type].width;
    shape->normalized =
        cJSON_IsTrue(gltf_member(json, "normalized")) && shape->component.kind != FLOATING;
    return true;
}

static bool check_width(gltf_file *file, const run *shape, size_t width)
{
    return shape->width == width ||
           fail(file->error, "its type has %zu numbers where %zu are needed", shape->width, width);
}

static bool locate(gltf_file *file, const cJSON *json, run *elements)
{
    uint32_t index = 0;
    uint64_t offset = 0;
    gltf_view view;
    if (!gltf_require(file, json, "bufferView") ||
        !gltf_index(file, json, "bufferView", GLTF_VIEWS, &index) ||
        !gltf_size(file, json, "byteOffset", &offset) || !gltf_view_open(file, index, &view))
        return false;
    const size_t size = elements->width * elements->component.size;
    elements->stride = view.stride ? (size_t)view.stride : size;
    if (elements->stride < size)
        return fail(file->error, "the byteStride of bufferViews[%u] is less than an element",
                    index);
    const uint64_t span = elements->count ? (elements->count - 1) * elements->stride + size : 0;
    if (offset + span > view.data.length)
        return fail(file->error, "it runs past the end of bufferViews[%u]", index);
    elements->first = view.data.bytes + offset;
    return true;
}

static bool locate_sparse(gltf_file *file, const cJSON *json, accessor *found)
{
    run *indices = &found->sparse_indices, *values = &found->sparse_values;
    *values = found->dense;
    if (!read_count(file, json, &values->count))
        return false;
    *indices = (run){.width = 1, .count = values->count};
    return read_component_type(file, gltf_member(json, "indices"), &indices->component) &&
           (indices->component.kind == UNSIGNED || fail(file->error, "indices must be unsigned")) &&
           locate(file, gltf_member(json, "indices"), indices) &&
           locate(file, gltf_member(json, "values"), values);
}

static bool read_accessor(gltf_file *file, const cJSON *json, void *result)
{
    accessor *found = result;
    *found = (accessor){0};
    const cJSON *sparse = gltf_member(json, "sparse");
    return read_shape(file, json, &found->dense) &&
           (!gltf_member(json, "bufferView") || locate(file, json, &found->dense)) &&
           (!sparse || locate_sparse(file, sparse, found) || fail_within(file->error, "sparse"));
}

static double dequantise(const run *shape, double stored)
{
    return shape->normalized ? greater(stored / shape->component.largest, -1) : stored;
}

static double number_at(const run *elements, size_t element, size_t k)
{
    const component_type *type = &elements->component;
    const unsigned char *bytes =
        (const unsigned char *)elements->first + element * elements->stride + k * type->size;
    uint32_t bits = 0;
    for (unsigned i = 0; i < type->size; i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    if (type->kind == FLOATING) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return (double)number;
    }
    return dequantise(elements, bits > type->largest ? bits - 2 * (type->largest + 1) : bits);
}

static void decode_element(const run *elements, size_t element, float *out)
{
    for (size_t k = 0; k < elements->width; k++)
        out[k] = (float)number_at(elements, element, k);
}

typedef struct {
    size_t width;
    gltf_values *values;
} values_request;

static bool read_values(gltf_file *file, const cJSON *json, void *result)
{
    const values_request *request = result;
    const size_t width = request->width;
    accessor found;
    if (!read_accessor(file, json, &found) || !check_width(file, &found.dense, width) ||
        !gltf_spend(file, found.dense.count + found.sparse_values.count, width * sizeof(double)))
        return false;
    const size_t count = (size_t)found.dense.count;
    float *numbers = allocate_zeroed(count * width, sizeof *numbers);
    if (!numbers)
        return fail_memory(file->error);
    *request->values = (gltf_values){numbers, count};
    for (size_t i = 0; found.dense.first && i < count; i++)
        decode_element(&found.dense, i, numbers + i * width);
    for (size_t i = 0; i < found.sparse_values.count; i++) {
        const size_t target = (size_t)number_at(&found.sparse_indices, i, 0);
        if (target >= count)
            return fail(file->error, "sparse index %zu is out of range", target);
        decode_element(&found.sparse_values, i, numbers + target * width);
    }
    for (size_t i = 0; i < count * width; i++) {
        if (!isfinite(numbers[i]))
            return fail(file->error, "element %zu is not finite", i / width);
    }
    return true;
}

static bool scan_box(gltf_file *file, const cJSON *json, aabb *box)
{
    gltf_values values = {0};
    const bool ok = read_values(file, json, &(values_request){3, &values});
    *box = aabb_empty();
    for (size_t i = 0; ok && i < values.count; i++) {
        const float *p = values.numbers + 3 * i;
        const vec3 point = {{(double)p[0], (double)p[1], (double)p[2]}};
        aabb_include(box, &(aabb){point, point});
    }
    release(values.numbers);
    return ok;
}

/* False if they cannot be the stored values that they should be, as when an exporter has left
 * them out or has dequantised them. */
static bool stated_box(const run *shape, const aabb *stated, aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        const double low = stated->min.v[axis], high = stated->max.v[axis];
        if (low > high || greater(-low, high) > (double)FLT_MAX ||
            (shape->component.kind != FLOATING && (low != floor(low) || high != floor(high))))
            return false;
        /* The vertices are the floats nearest to these decimals, which may lie just beyond. */
        box->min.v[axis] = dequantise(shape, lesser(low, (double)(float)low));
        box->max.v[axis] = dequantise(shape, greater(high, (double)(float)high));
    }
    return true;
}

typedef struct {
    bool is_draco;
    aabb *box;
} box_request;

static bool read_box(gltf_file *file, const cJSON *json, void *result)
{
    const box_request *request = result;
    run shape = {0};
    aabb stated = aabb_empty();
    if (!read_shape(file, json, &shape) || !check_width(file, &shape, 3) ||
        !gltf_numbers(file, json, "min", 3, stated.min.v) ||
        !gltf_numbers(file, json, "max", 3, stated.max.v))
        return false;
    if (stated_box(&shape, &stated, request->box))
        return true;
    if (!request->is_draco || gltf_member(json, "bufferView"))
        return scan_box(file, json, request->box);
    const double largest = (double)FLT_MAX;
    *request->box = aabb_around((vec3){{0}}, (vec3){{largest, largest, largest}});
    return true;
}

bool gltf_accessor_count(gltf_file *file, uint32_t index, uint64_t *count)
{
    return gltf_read(file, GLTF_ACCESSORS, index, read_count, count);
}

bool gltf_accessor_check(gltf_file *file, uint32_t index)
{
    accessor found;
    return gltf_read(file, GLTF_ACCESSORS, index, read_accessor, &found);
}

bool gltf_accessor_values(gltf_file *file, uint32_t index, size_t width, gltf_values *values)
{
    return gltf_read(file, GLTF_ACCESSORS, index, read_values, &(values_request){width, values});
}

bool gltf_accessor_box(gltf_file *file, uint32_t index, bool is_draco, aabb *box)
{
    return gltf_read(file, GLTF_ACCESSORS, index, read_box, &(box_request){is_draco, box});
}
