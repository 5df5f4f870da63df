#include "io/gltf/meshopt.h"

#include <meshoptimizer.h>

#include "base/choice.h"

/* The library asserts on a count or stride that does not suit, so each row says what does. */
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

bool gltf_meshopt_decode(gltf_file *file, const cJSON *json, fcull_text packed, char **decoded,
                         size_t *size)
{
    const char *mode_name = "", *filter_name = "NONE";
    uint64_t count = 0, stride = 0;
    if (!gltf_string(file, json, "mode", &mode_name) ||
        !gltf_string(file, json, "filter", &filter_name) ||
        !gltf_size(file, json, "count", &count) || !gltf_size(file, json, "byteStride", &stride))
        return false;
    const int mode = CHOOSE("meshopt mode", mode_name, MODES, file->error);
    const int filter = mode < 0 ? -1 : CHOOSE("meshopt filter", filter_name, FILTERS, file->error);
    if (filter < 0)
        return false;
    if (!count || count % MODES[mode].count_multiple || !stride_suits(stride, MODES[mode].stride) ||
        !stride_suits(stride, FILTERS[filter].stride))
        return fail(file->error, "count or byteStride does not suit meshopt mode %s with filter %s",
                    mode_name, filter_name);
    if (!gltf_spend(file, count, (size_t)stride))
        return false;
    *size = (size_t)(count * stride);
    *decoded = allocate(*size, 1);
    if (!*decoded)
        return fail_memory(file->error);
    if (MODES[mode].decode(*decoded, (size_t)count, (size_t)stride,
                           (const unsigned char *)packed.bytes, packed.length) != 0)
        return fail(file->error, "the meshopt data is damaged, or newer than the installed "
                                 "meshoptimizer library");
    if (FILTERS[filter].apply)
        FILTERS[filter].apply(*decoded, (size_t)count, (size_t)stride);
    return true;
}
