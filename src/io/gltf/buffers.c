#include "io/gltf/buffers.h"

#include <sys/stat.h>

#include "base/string_list.h"
#include "io/gltf/extensions.h"
#include "io/gltf/meshopt.h"
#include "io/gltf/uri.h"

/* glTF allows 252, and meshopt 256. */
enum { MAX_BYTE_STRIDE = 256 };

typedef struct {
    fcull_text data;
    gltf_absence absence;
    bool is_timed;    /* an extension replaces its data as time goes on */
    input_file owned; /* empty for a BIN chunk, and for a file that an earlier buffer opened */
} stored_buffer;

typedef struct {
    gltf_view view;
    char *decoded; /* owned, if the view is compressed */
} stored_view;

struct gltf_storage {
    uri_folders folders;
    stored_buffer *buffers;
    stored_view **views; /* NULL until read */

    /* A file is opened once and adds to the work budget once, however many buffers name it. */
    string_set file_identities; /* the device and inode of each */
    fcull_text *file_contents;  /* in the same order */

    char **causes; /* of absences */
    size_t cause_count, cause_capacity;
};

/* Keeps the error that stood in the way of some data. Lack of memory is passed on as a failure. */
static bool record_absence(gltf_file *file, const fcull_error *cause, gltf_absence *absence)
{
    struct gltf_storage *storage = file->storage;
    if (cause->status == FCULL_NO_MEMORY ||
        !RESERVE(storage->causes, storage->cause_capacity, storage->cause_count + 1))
        return fail_memory(file->error);
    char *message = text_copy(text_of(cause->message));
    if (!message)
        return fail_memory(file->error);
    storage->causes[storage->cause_count++] = message;
    absence->cause = message;
    return true;
}

/* The one place where a buffer's file is opened. `uri` is for messages. */
static bool open_file(gltf_file *file, const char *path, const char *uri, stored_buffer *buffer,
                      fcull_error *error)
{
    struct gltf_storage *storage = file->storage;
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(error, uri);
    /* Pipes, devices and the sizeless files of /proc may never end. */
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return fail(error, "\"%.200s\" is empty or not a regular file", uri);
    const uint64_t identity[2] = {status.st_dev, status.st_ino};
    uint32_t number;
    if (!string_set_intern(&storage->file_identities,
                           (fcull_text){(const char *)identity, sizeof identity}, &number, error))
        return false;
    fcull_text *content = &storage->file_contents[number];
    if (!content->bytes) {
        if (!input_open(&buffer->owned, path, error))
            return false;
        buffer->owned.name = NULL; /* `path` is about to be released */
        *content = (fcull_text){buffer->owned.bytes, buffer->owned.size};
        gltf_budget_add(file, content->length);
    }
    buffer->data = *content;
    return true;
}

static bool find_content(gltf_file *file, uint32_t index, const char *uri, stored_buffer *buffer,
                         fcull_error *error)
{
    if (!uri) {
        if (index != 0 || !file->binary_chunk.bytes)
            return fail(error, "its data is needed, but it has no uri and is not a BIN chunk");
        buffer->data = file->binary_chunk;
        return true;
    }
    if (uri_is_data(uri)) {
        if (!uri_decode_data(uri, &buffer->owned, error))
            return false;
        buffer->data = (fcull_text){buffer->owned.bytes, buffer->owned.size};
        return true;
    }
    char *path = NULL;
    const uri_outcome outcome = uri_find_file(&file->storage->folders, uri, &path, error);
    buffer->absence.is_outside_root = outcome == URI_OUTSIDE_ROOT;
    const bool ok = outcome == URI_FOUND && open_file(file, path, uri, buffer, error);
    release(path);
    return ok;
}

static bool read_buffer(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    stored_buffer *buffer = context;
    const char *uri = NULL;
    uint64_t length = 0;
    if (!json_get_string(json, "uri", &uri, file->error) || !gltf_size(file, json, "byteLength", &length))
        return false;
    buffer->is_timed = gltf_has_moving_extension(json);
    fcull_error cause;
    if (find_content(file, index, uri, buffer, &cause)) {
        if (length <= buffer->data.length) {
            buffer->data.length = length ? (size_t)length : buffer->data.length;
            return true;
        }
        error_set(&cause, FCULL_BAD_INPUT, "byteLength is %llu, but there are only %zu bytes",
                  (unsigned long long)length, buffer->data.length);
    }
    error_prefix(&cause, "buffers[%u]", index);
    return record_absence(file, &cause, &buffer->absence);
}

bool gltf_storage_open(gltf_file *file)
{
    const size_t count = gltf_count(file, GLTF_BUFFERS);
    struct gltf_storage *storage = allocate_zeroed(1, sizeof *storage);
    file->storage = storage;
    if (!storage)
        return fail_memory(file->error);
    storage->buffers = allocate_zeroed(count, sizeof *storage->buffers);
    storage->file_contents = allocate_zeroed(count, sizeof *storage->file_contents);
    storage->views = allocate_zeroed(gltf_count(file, GLTF_VIEWS), sizeof(stored_view *));
    if (!storage->buffers || !storage->file_contents || !storage->views)
        return fail_memory(file->error);
    if (!uri_folders_find(&storage->folders, file->path, file->options->root, file->error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!gltf_read(file, GLTF_BUFFERS, i, read_buffer, &storage->buffers[i]))
            return false;
    }
    return true;
}

void gltf_storage_free(gltf_file *file)
{
    struct gltf_storage *storage = file->storage;
    if (!storage)
        return;
    for (size_t i = 0; storage->buffers && i < gltf_count(file, GLTF_BUFFERS); i++)
        input_close(&storage->buffers[i].owned);
    for (size_t i = 0; storage->views && i < gltf_count(file, GLTF_VIEWS); i++) {
        if (storage->views[i])
            release(storage->views[i]->decoded);
        release(storage->views[i]);
    }
    for (size_t i = 0; i < storage->cause_count; i++)
        release(storage->causes[i]);
    release(storage->causes);
    release(storage->buffers);
    release(storage->views);
    release(storage->file_contents);
    string_set_free(&storage->file_identities);
    uri_folders_free(&storage->folders);
    release(storage);
}

/* Sets the view's data, or its absence, to the part of a buffer that `json` names. That is a
 * buffer view or its meshopt extension. */
static bool read_slice(gltf_file *file, const cJSON *json, gltf_view *view)
{
    uint32_t index = 0;
    uint64_t offset = 0, length = 0;
    if (!gltf_require(file, json, "buffer") || !gltf_require(file, json, "byteLength") ||
        !gltf_index(file, json, "buffer", GLTF_BUFFERS, &index) ||
        !gltf_size(file, json, "byteOffset", &offset) ||
        !gltf_size(file, json, "byteLength", &length))
        return false;
    const stored_buffer *buffer = &file->storage->buffers[index];
    file->all_unbounded |= buffer->is_timed;
    view->absence = buffer->absence;
    if (buffer->absence.cause)
        return true;
    if (offset + length > buffer->data.length)
        return fail(file->error, "it runs past the end of buffers[%u]", index);
    view->data = (fcull_text){buffer->data.bytes + offset, (size_t)length};
    return true;
}

static bool decompress(gltf_file *file, const cJSON *extension, uint32_t index, stored_view *stored)
{
    gltf_view *view = &stored->view;
    meshopt_format format;
    if (!read_slice(file, extension, view) || !meshopt_format_read(file, extension, &format))
        return false;
    if (view->absence.cause)
        return true;
    if (!gltf_budget_spend(file, format.count, (size_t)format.stride))
        return false;
    fcull_error cause;
    if (meshopt_view_decode(&format, view->data, &stored->decoded, &cause)) {
        view->data = (fcull_text){stored->decoded, (size_t)(format.count * format.stride)};
        return true;
    }
    error_prefix(&cause, "bufferViews[%u]", index);
    return record_absence(file, &cause, &view->absence);
}

static bool read_view(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    stored_view *stored = context;
    gltf_view *view = &stored->view;
    if (!gltf_size(file, json, "byteStride", &view->stride))
        return false;
    if (view->stride > MAX_BYTE_STRIDE)
        return fail(file->error, "byteStride is too large");
    file->all_unbounded |= gltf_has_moving_extension(json);
    const cJSON *compression = gltf_extension(json, "EXT_meshopt_compression");
    if (!compression)
        compression = gltf_extension(json, "KHR_meshopt_compression");
    if (!compression)
        return read_slice(file, json, view);
    if (!decompress(file, compression, index, stored))
        return false;
    if (!view->absence.cause)
        return true;

    /* The view itself names the same data uncompressed, in a fallback buffer that is optional. */
    gltf_view fallback = {.stride = view->stride};
    if (!read_slice(file, json, &fallback))
        return false;
    if (!fallback.absence.cause)
        *view = fallback;
    return true;
}

bool gltf_view_open(gltf_file *file, uint32_t index, gltf_view *view)
{
    stored_view **stored = &file->storage->views[index];
    if (!*stored) {
        *stored = allocate_bytes(sizeof **stored);
        if (!*stored)
            return fail_memory(file->error);
        **stored = (stored_view){0};
        if (!gltf_read(file, GLTF_VIEWS, index, read_view, *stored))
            return false;
    }
    *view = (*stored)->view;
    return true;
}
