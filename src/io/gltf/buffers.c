#include "io/gltf/buffers.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/string_list.h"
#include "io/gltf/meshopt.h"
#include "io/gltf/uri.h"

/* In both, the data's bytes are NULL until it is open. */
typedef struct {
    fcull_text data;
    input_file owned;
} stored_buffer;

typedef struct {
    gltf_view view;
    char *decoded;
} stored_view;

struct gltf_storage {
    stored_buffer *buffers;
    stored_view *views;
    string_set files; /* device and inode, so that a file named twice earns once */
};

bool gltf_storage_create(gltf_file *file)
{
    struct gltf_storage *storage = file->storage = allocate_zeroed(1, sizeof *storage);
    if (!storage)
        return fail_memory(file->error);
    storage->buffers = allocate_zeroed(gltf_count(file, GLTF_BUFFERS), sizeof *storage->buffers);
    storage->views = allocate_zeroed(gltf_count(file, GLTF_VIEWS), sizeof *storage->views);
    return (storage->buffers && storage->views) || fail_memory(file->error);
}

void gltf_storage_free(gltf_file *file)
{
    struct gltf_storage *storage = file->storage;
    if (!storage)
        return;
    for (size_t i = 0; storage->buffers && i < gltf_count(file, GLTF_BUFFERS); i++)
        input_close(&storage->buffers[i].owned);
    for (size_t i = 0; storage->views && i < gltf_count(file, GLTF_VIEWS); i++)
        release(storage->views[i].decoded);
    release(storage->buffers);
    release(storage->views);
    string_set_free(&storage->files);
    release(storage);
}

static bool open_path(gltf_file *file, const char *path, input_file *content)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(file->error, path);
    /* Pipes, devices and the sizeless files of /proc may never end. */
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return fail(file->error, "%s is empty or not a regular file", path);
    const uint64_t identity[2] = {status.st_dev, status.st_ino};
    string_set *files = &file->storage->files;
    const size_t known = files->list.count;
    uint32_t number;
    if (!string_set_intern(files, (fcull_text){(const char *)identity, sizeof identity}, &number,
                           file->error) ||
        !input_open(content, path, file->error))
        return false;
    content->name = NULL;
    if (number == known)
        gltf_earn(file, content->size);
    return true;
}

static bool open_uri(gltf_file *file, const char *uri, input_file *content)
{
    if (uri_is_data(uri))
        return uri_decode_data(uri, content, file->error);
    char *path = uri_to_path(uri, file->path, file->error);
    const bool ok = path && open_path(file, path, content);
    release(path);
    return ok;
}

static const cJSON *meshopt_extension(const cJSON *json)
{
    const cJSON *found = gltf_extension(json, "EXT_meshopt_compression");
    return found ? found : gltf_extension(json, "KHR_meshopt_compression");
}

static bool read_buffer(gltf_file *file, const cJSON *json, void *result)
{
    stored_buffer *buffer = result;
    const char *uri = NULL;
    uint64_t length = 0;
    if (!gltf_string(file, json, "uri", &uri) || !gltf_require(file, json, "byteLength") ||
        !gltf_size(file, json, "byteLength", &length) ||
        (uri && !open_uri(file, uri, &buffer->owned)))
        return false;
    if (!uri && (buffer != file->storage->buffers || !file->binary_chunk.bytes ||
                 cJSON_IsTrue(gltf_member(meshopt_extension(json), "fallback"))))
        return fail(file->error, "its data is needed, but it has no uri and is not a BIN chunk");
    const fcull_text data =
        uri ? (fcull_text){buffer->owned.bytes, buffer->owned.size} : file->binary_chunk;
    if (data.length < length)
        return fail(file->error, "byteLength is %llu, but there are only %zu bytes",
                    (unsigned long long)length, data.length);
    buffer->data = (fcull_text){data.bytes, (size_t)length};
    return true;
}

/* The part of a buffer that a view, or its meshopt extension, names. */
static bool read_slice(gltf_file *file, const cJSON *json, fcull_text *slice)
{
    uint32_t index = 0;
    uint64_t offset = 0, length = 0;
    if (!gltf_require(file, json, "buffer") || !gltf_require(file, json, "byteLength") ||
        !gltf_index(file, json, "buffer", GLTF_BUFFERS, &index) ||
        !gltf_size(file, json, "byteOffset", &offset) ||
        !gltf_size(file, json, "byteLength", &length))
        return false;
    stored_buffer *buffer = &file->storage->buffers[index];
    if (!buffer->data.bytes && !gltf_read(file, GLTF_BUFFERS, index, read_buffer, buffer))
        return false;
    if (offset + length > buffer->data.length)
        return fail(file->error, "it runs past the end of buffers[%u]", index);
    *slice = (fcull_text){buffer->data.bytes + offset, (size_t)length};
    return true;
}

static bool read_view(gltf_file *file, const cJSON *json, void *result)
{
    stored_view *stored = result;
    gltf_view *view = &stored->view;
    const cJSON *compressed = meshopt_extension(json);
    if (!gltf_size(file, json, "byteStride", &view->stride) ||
        !read_slice(file, compressed ? compressed : json, &view->data))
        return false;
    if (view->stride > 256)
        return fail(file->error, "byteStride is too large");
    if (!compressed)
        return true;
    if (!gltf_meshopt_decode(file, compressed, view->data, &stored->decoded, &view->data.length))
        return false;
    view->data.bytes = stored->decoded;
    return true;
}

bool gltf_view_open(gltf_file *file, uint32_t index, gltf_view *view)
{
    stored_view *stored = &file->storage->views[index];
    if (!stored->view.data.bytes && !gltf_read(file, GLTF_VIEWS, index, read_view, stored))
        return false;
    *view = stored->view;
    return true;
}
