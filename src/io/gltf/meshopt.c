#include "io/gltf/meshopt.h"

#include <meshoptimizer.h>

#include "base/choice.h"

/* The strides that a mode or filter takes. The library asserts on any other, so they are checked
 * first. */
typedef struct {
    unsigned least, most, multiple;
} stride_rule;

static const struct {
    const char *name;
    stride_rule stride;
    unsigned count_multiple;
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *in, size_t size);
} MODES[] = {
    {"ATTRIBUTES", {4, 256, 4}, 1, meshopt_decodeVertexBuffer},
    {"TRIANGLES", {2, 4, 2}, 3, meshopt_decodeIndexBuffer},
    {"INDICES", {2, 4, 2}, 1, meshopt_decodeIndexSequence},
};

static const struct {
    const char *name;
    stride_rule stride;
    void (*apply)(void *data, size_t count, size_t stride);
} FILTERS[] = {
    {"NONE", {2, 256, 2}, NULL},
    {"OCTAHEDRAL", {4, 8, 4}, meshopt_decodeFilterOct},
    {"QUATERNION", {8, 8, 8}, meshopt_decodeFilterQuat},
    {"EXPONENTIAL", {4, 256, 4}, meshopt_decodeFilterExp},
};

static bool stride_suits(uint64_t stride, stride_rule rule)
{
    return stride >= rule.least && stride <= rule.most && stride % rule.multiple == 0;
}

bool meshopt_format_read(gltf_file *file, const cJSON *json, meshopt_format *format)
{
    *format = (meshopt_format){.mode = "", .filter = "NONE"};
    if (!json_get_string(json, "mode", &format->mode, file->error) ||
        !json_get_string(json, "filter", &format->filter, file->error) ||
        !gltf_size(file, json, "count", &format->count) ||
        !gltf_size(file, json, "byteStride", &format->stride))
        return false;
    if (!format->count || !format->stride)
        return fail(file->error, "meshopt data needs a count and a byteStride");
    return true;
}

bool meshopt_view_decode(const meshopt_format *format, fcull_text packed, char **decoded,
                         fcull_error *error)
{
    const int mode = CHOOSE("meshopt mode", format->mode, MODES, error);
    if (mode < 0)
        return false;
    const int filter = CHOOSE("meshopt filter", format->filter, FILTERS, error);
    if (filter < 0)
        return false;
    const size_t count = (size_t)format->count, stride = (size_t)format->stride;
    if (count % MODES[mode].count_multiple || !stride_suits(stride, MODES[mode].stride) ||
        !stride_suits(stride, FILTERS[filter].stride))
        return fail(error, "count or byteStride does not suit meshopt mode %s with filter %s",
                    format->mode, format->filter);
    *decoded = allocate(count, stride);
    if (!*decoded)
        return fail_memory(error);
    const unsigned char *bytes = (const unsigned char *)packed.bytes;
    if (MODES[mode].decode(*decoded, count, stride, bytes, packed.length) != 0)
        return fail(error, "the meshopt data is damaged, or newer than the installed "
                           "meshoptimizer library");
    if (FILTERS[filter].apply)
        FILTERS[filter].apply(*decoded, count, stride);
    return true;
}
