#include "io/gltf/accessors.h"

#include <string.h>

#include "base/choice.h"
#include "io/gltf/extensions.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are read as they are stored");

static const struct {
    unsigned code, size;
    double largest; /* which stands for 1 when normalized */
} COMPONENTS[COMPONENT_TYPE_COUNT] = {
    [COMPONENT_INT8] = {.code = 5120, .size = 1, .largest = INT8_MAX},
    [COMPONENT_UINT8] = {.code = 5121, .size = 1, .largest = UINT8_MAX},
    [COMPONENT_INT16] = {.code = 5122, .size = 2, .largest = INT16_MAX},
    [COMPONENT_UINT16] = {.code = 5123, .size = 2, .largest = UINT16_MAX},
    [COMPONENT_UINT32] = {.code = 5125, .size = 4, .largest = UINT32_MAX},
    [COMPONENT_FLOAT] = {.code = 5126, .size = 4, .largest = 1},
};

static const struct {
    const char *name;
    uint8_t width;
} ELEMENT_TYPES[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};

/* Every element of an accessor without a buffer view. It is as long as the largest element. */
static const char ZEROS[16 * sizeof(float)];

size_t gltf_component_size(gltf_component component)
{
    return COMPONENTS[component].size;
}

double gltf_dequantise(const gltf_values *values, double stored)
{
    if (!values->normalized)
        return stored;
    return greater(stored / COMPONENTS[values->component].largest, -1);
}

double gltf_value(const gltf_values *values, size_t element, size_t k)
{
    const char *bytes = values->first + element * values->stride;
    if (values->component == COMPONENT_FLOAT) {
        float number;
        memcpy(&number, bytes + k * sizeof number, sizeof number);
        return (double)number;
    }
    const unsigned size = COMPONENTS[values->component].size;
    const double largest = COMPONENTS[values->component].largest;
    uint32_t bits = 0;
    for (unsigned i = 0; i < size; i++)
        bits |= (uint32_t)(unsigned char)bytes[k * size + i] << 8 * i;
    /* Only a negative number of a signed type has bits above the type's largest value. */
    const double stored = bits > largest ? bits - 2 * (largest + 1) : bits;
    return gltf_dequantise(values, stored);
}

static bool read_component(gltf_file *file, const cJSON *json, gltf_values *values)
{
    uint64_t code = 0;
    if (!gltf_size(file, json, "componentType", &code))
        return false;
    for (size_t i = 0; i < COUNT_OF(COMPONENTS); i++) {
        if (code == COMPONENTS[i].code) {
            values->component = (uint8_t)i;
            return true;
        }
    }
    return fail(file->error, "componentType is missing or unknown");
}

static bool read_count(gltf_file *file, const cJSON *json, gltf_values *values)
{
    return gltf_require(file, json, "count") && gltf_size(file, json, "count", &values->count);
}

static bool read_place(gltf_file *file, const cJSON *json, gltf_run *run)
{
    run->view = GLTF_NONE;
    run->offset = 0;
    return gltf_index(file, json, "bufferView", GLTF_VIEWS, &run->view) &&
           gltf_size(file, json, "byteOffset", &run->offset);
}

static bool read_sparse(gltf_file *file, const cJSON *json, gltf_accessor *accessor)
{
    gltf_sparse *sparse = allocate_zeroed(1, sizeof *sparse);
    accessor->sparse = sparse;
    if (!sparse)
        return fail_memory(file->error);
    const cJSON *indices = json_get(json, "indices"), *values = json_get(json, "values");
    sparse->replacements = accessor->dense;
    if (!read_count(file, json, &sparse->replacements.values) ||
        !gltf_require(file, values, "bufferView") || !gltf_require(file, indices, "bufferView") ||
        !read_place(file, values, &sparse->replacements) ||
        !read_place(file, indices, &sparse->indices) ||
        !read_component(file, indices, &sparse->indices.values))
        return false;
    sparse->indices.values.width = 1;
    sparse->indices.values.count = sparse->replacements.values.count;
    if (!gltf_is_unsigned(sparse->indices.values.component))
        return fail(file->error, "indices must be unsigned");
    return true;
}

/* Reads min or max. One that is not three numbers leaves the corner as it is, and so the box
 * empty: it is only a hint, and no reason to refuse the file. */
static void read_corner(const cJSON *list, vec3 *corner)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != 3)
        return;
    int axis = 0;
    for (const cJSON *item = list->child; item; item = item->next, axis++) {
        if (cJSON_IsNumber(item))
            corner->v[axis] = item->valuedouble;
    }
}

static bool read_accessor(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)index;
    gltf_accessor *accessor = context;
    gltf_values *values = &accessor->dense.values;
    const char *type_name = "";
    if (!read_component(file, json, values) || !read_count(file, json, values) ||
        !read_place(file, json, &accessor->dense) ||
        !json_get_string(json, "type", &type_name, file->error))
        return false;
    const int type = CHOOSE("type", type_name, ELEMENT_TYPES, file->error);
    if (type < 0)
        return false;
    values->width = ELEMENT_TYPES[type].width;
    const cJSON *normalized = json_get(json, "normalized");
    if (normalized && values->component != COMPONENT_FLOAT &&
        !json_as_flag(normalized, "normalized", &values->normalized, file->error))
        return false;
    read_corner(json_get(json, "min"), &accessor->stated.min);
    read_corner(json_get(json, "max"), &accessor->stated.max);
    accessor->is_unbounded = gltf_has_moving_extension(json);
    const cJSON *sparse = json_get(json, "sparse");
    if (sparse && !read_sparse(file, sparse, accessor))
        return fail_within(file->error, "sparse");
    return true;
}

bool gltf_accessors_create(gltf_file *file)
{
    file->accessors = allocate_zeroed(gltf_count(file, GLTF_ACCESSORS), sizeof(gltf_accessor *));
    return file->accessors || fail_memory(file->error);
}

void gltf_accessors_free(gltf_file *file)
{
    for (size_t i = 0; file->accessors && i < gltf_count(file, GLTF_ACCESSORS); i++) {
        gltf_accessor *accessor = file->accessors[i];
        if (accessor && accessor->sparse) {
            release(accessor->sparse->expanded);
            release(accessor->sparse);
        }
        release(accessor);
    }
    release(file->accessors);
}

gltf_accessor *gltf_accessor_get(gltf_file *file, uint32_t index)
{
    gltf_accessor *accessor = file->accessors[index];
    if (accessor && accessor->is_faulty) {
        (void)fail(file->error, "accessors[%u] is not valid", index);
        return NULL;
    }
    if (accessor)
        return accessor;
    accessor = allocate_bytes(sizeof *accessor);
    if (!accessor) {
        (void)fail_memory(file->error);
        return NULL;
    }
    *accessor = (gltf_accessor){.stated = aabb_empty(), .measured = aabb_empty()};
    file->accessors[index] = accessor;
    accessor->is_faulty = !gltf_read(file, GLTF_ACCESSORS, index, read_accessor, accessor);
    return accessor->is_faulty ? NULL : accessor;
}

static bool locate_run(gltf_file *file, gltf_run *run, gltf_absence *absence)
{
    gltf_values *values = &run->values;
    if (run->view == GLTF_NONE) {
        values->first = ZEROS;
        values->stride = 0;
        return true;
    }
    gltf_view view;
    if (!gltf_view_open(file, run->view, &view))
        return false;
    if (view.absence.cause) {
        *absence = view.absence;
        return true;
    }
    const size_t size = values->width * gltf_component_size(values->component);
    values->stride = (uint16_t)(view.stride ? view.stride : size);
    if (values->stride < size)
        return fail(file->error, "the byteStride of bufferViews[%u] is less than an element",
                    run->view);
    const uint64_t span = values->count ? (values->count - 1) * values->stride + size : 0;
    if (run->offset + span > view.data.length)
        return fail(file->error, "it runs past the end of bufferViews[%u]", run->view);
    values->first = view.data.bytes + run->offset;
    return true;
}

static bool locate_runs(gltf_file *file, gltf_accessor *accessor, size_t width)
{
    if (accessor->dense.values.width != width)
        return fail(file->error, "its type has %u numbers where %zu are needed",
                    accessor->dense.values.width, width);
    if (accessor->is_located)
        return true;
    accessor->is_located = true;
    bool ok = locate_run(file, &accessor->dense, &accessor->absence);
    if (ok && accessor->sparse)
        ok = locate_run(file, &accessor->sparse->indices, &accessor->absence) &&
             locate_run(file, &accessor->sparse->replacements, &accessor->absence);
    accessor->is_faulty = !ok;
    return ok;
}

gltf_accessor *gltf_accessor_locate(gltf_file *file, uint32_t index, size_t width)
{
    gltf_accessor *accessor = gltf_accessor_get(file, index);
    if (accessor && !locate_runs(file, accessor, width)) {
        error_prefix(file->error, "accessors[%u]", index);
        return NULL;
    }
    return accessor;
}

static void copy_element(const gltf_values *values, size_t element, float *out)
{
    for (size_t k = 0; k < values->width; k++)
        out[k] = (float)gltf_value(values, element, k);
}

static bool apply_sparse(gltf_file *file, const gltf_values *dense, gltf_sparse *sparse)
{
    const gltf_values *replacements = &sparse->replacements.values;
    const size_t width = dense->width;
    if (!gltf_budget_spend(file, dense->count + replacements->count, width * sizeof(double)))
        return false;
    sparse->expanded = allocate((size_t)dense->count, width * sizeof(float));
    if (!sparse->expanded)
        return fail_memory(file->error);
    for (size_t i = 0; i < dense->count; i++)
        copy_element(dense, i, sparse->expanded + i * width);
    for (size_t i = 0; i < replacements->count; i++) {
        const size_t target = (size_t)gltf_value(&sparse->indices.values, i, 0);
        if (target >= dense->count)
            return fail(file->error, "sparse index %zu is out of range", target);
        copy_element(replacements, i, sparse->expanded + target * width);
    }
    return true;
}

bool gltf_accessor_expand(gltf_file *file, uint32_t index, gltf_values *values)
{
    gltf_accessor *accessor = file->accessors[index];
    gltf_sparse *sparse = accessor->sparse;
    *values = accessor->dense.values;
    if (!sparse)
        return true;
    if (!sparse->expanded && !apply_sparse(file, values, sparse)) {
        accessor->is_faulty = true;
        return fail_within(file->error, "accessors[%u]", index);
    }
    values->first = (const char *)sparse->expanded;
    values->stride = (uint16_t)(values->width * sizeof(float));
    values->component = COMPONENT_FLOAT;
    values->normalized = false;
    return true;
}

static bool check_finite(gltf_file *file, const gltf_values *values)
{
    if (values->component != COMPONENT_FLOAT || values->first == ZEROS)
        return true;
    if (!gltf_budget_spend(file, values->count, values->width * sizeof(double)))
        return false;
    for (size_t i = 0; i < values->count; i++) {
        for (size_t k = 0; k < values->width; k++) {
            if (!isfinite(gltf_value(values, i, k)))
                return fail(file->error, "element %zu is not finite", i);
        }
    }
    return true;
}

bool gltf_accessor_values(gltf_file *file, uint32_t index, size_t width, gltf_values *values)
{
    gltf_accessor *accessor = gltf_accessor_locate(file, index, width);
    if (!accessor)
        return false;
    if (accessor->absence.cause)
        return fail(file->error, "accessors[%u]: %s", index, accessor->absence.cause);
    if (!gltf_accessor_expand(file, index, values))
        return false;
    if (!accessor->is_checked && !check_finite(file, values))
        return fail_within(file->error, "accessors[%u]", index);
    accessor->is_checked = true;
    file->all_unbounded |= accessor->is_unbounded;
    return true;
}
