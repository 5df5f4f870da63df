#include "io/gltf/buffers.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/string_list.h"
#include "io/gltf/extensions.h"
#include "io/gltf/meshopt.h"
#include "io/gltf/uri.h"

enum {
    MAX_BYTE_STRIDE = 256, /* glTF allows 252, and meshopt 256 */
    MAX_OPEN_FILES = 64,   /* further files are read whole, and so closed at once */
};

/* A buffer's file, or the content of its data URI. */
typedef struct {
    char *path;       /* NULL for a data URI */
    input_file input; /* a file is opened when it is first needed, and read in parts */
} buffer_source;

typedef struct {
    buffer_source *source; /* NULL for the BIN chunk */
    uint64_t length;
    gltf_absence absence;
    bool is_timed; /* an extension replaces its data as time goes on */
} stored_buffer;

typedef struct {
    gltf_view view;
    char *decoded;  /* owned, if the view is compressed */
    bool is_faulty; /* reading it failed; some callers go on without it, and others may ask again */
} stored_view;

struct gltf_storage {
    uri_folders folders;
    stored_buffer *buffers;
    stored_view **views; /* NULL until read */

    /* A file is one source and adds to the work budget once, however many buffers name it. */
    buffer_source *sources; /* with room for one for each buffer */
    string_set source_keys; /* in the same order: a file's device and inode, or else a number */
    size_t open_files;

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

/* Gives the buffer the source with this key, which is empty if the key is new. */
static bool find_source(struct gltf_storage *storage, fcull_text key, stored_buffer *buffer,
                        fcull_error *error)
{
    uint32_t number;
    if (!string_set_intern(&storage->source_keys, key, &number, error))
        return false;
    buffer->source = &storage->sources[number];
    return true;
}

/* The three functions below give a buffer its source and that source's length. */

static bool use_binary_chunk(const gltf_file *file, uint32_t index, stored_buffer *buffer,
                             fcull_error *error)
{
    if (index != 0 || !file->binary_chunk.bytes)
        return fail(error, "its data is needed, but it has no uri and is not a BIN chunk");
    buffer->length = file->binary_chunk.length;
    return true;
}

static bool use_data_uri(gltf_file *file, uint32_t index, const char *uri, stored_buffer *buffer,
                         fcull_error *error)
{
    const fcull_text key = {(const char *)&index, sizeof index};
    if (!find_source(file->storage, key, buffer, error) ||
        !uri_decode_data(uri, &buffer->source->input, error))
        return false;
    buffer->length = buffer->source->input.size;
    return true;
}

static bool use_file(gltf_file *file, const char *path, const char *uri, stored_buffer *buffer,
                     fcull_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail_errno(error, uri);
    /* Pipes, devices and the sizeless files of /proc may never end. */
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return fail(error, "\"%.200s\" is empty or not a regular file", uri);
    const uint64_t identity[2] = {status.st_dev, status.st_ino};
    const fcull_text key = {(const char *)identity, sizeof identity};
    if (!find_source(file->storage, key, buffer, error))
        return false;
    buffer->length = (uint64_t)status.st_size;
    if (buffer->source->path)
        return true;
    gltf_budget_add(file, (size_t)status.st_size);
    buffer->source->path = text_copy(text_of(path));
    return buffer->source->path || fail_memory(error);
}

/* Gives the buffer the file that `uri` names, or else clears `found` and sets `cause`. Fails only
 * if the load options' check_file refuses the file. */
static bool look_for_file(gltf_file *file, const char *uri, stored_buffer *buffer, bool *found,
                          fcull_error *cause)
{
    const fcull_load_options *options = file->options;
    char *path = NULL;
    const uri_outcome outcome = uri_find_file(&file->storage->folders, uri, &path, cause);
    buffer->absence.is_outside_root = outcome == URI_OUTSIDE_ROOT;
    bool allowed = true;
    if (path && options->check_file)
        allowed = options->check_file(options->check_file_context, path, true, file->error);
    *found = false;
    if (allowed && path && outcome == URI_FOUND)
        *found = use_file(file, path, uri, buffer, cause);
    release(path);
    return allowed;
}

static bool read_buffer(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    stored_buffer *buffer = (stored_buffer *)context + index;
    const char *uri = NULL;
    uint64_t stated_length = 0;
    if (!json_get_string(json, "uri", &uri, file->error) ||
        !gltf_size(file, json, "byteLength", &stated_length))
        return false;
    buffer->is_timed = gltf_has_moving_extension(json);
    fcull_error cause;
    bool found;
    if (!uri)
        found = use_binary_chunk(file, index, buffer, &cause);
    else if (uri_is_data(uri))
        found = use_data_uri(file, index, uri, buffer, &cause);
    else if (!look_for_file(file, uri, buffer, &found, &cause))
        return false;
    if (found && stated_length > buffer->length)
        found = fail(&cause, "byteLength is %llu, but there are only %llu bytes",
                     (unsigned long long)stated_length, (unsigned long long)buffer->length);
    if (!found) {
        error_prefix(&cause, "buffers[%u]", index);
        return record_absence(file, &cause, &buffer->absence);
    }
    if (stated_length)
        buffer->length = stated_length;
    return true;
}

bool gltf_storage_open(gltf_file *file)
{
    const size_t count = gltf_count(file, GLTF_BUFFERS);
    struct gltf_storage *storage = allocate_zeroed(1, sizeof *storage);
    file->storage = storage;
    if (!storage)
        return fail_memory(file->error);
    storage->buffers = allocate_zeroed(count, sizeof *storage->buffers);
    storage->sources = allocate_zeroed(count, sizeof *storage->sources);
    storage->views = allocate_zeroed(gltf_count(file, GLTF_VIEWS), sizeof(stored_view *));
    if (!storage->buffers || !storage->sources || !storage->views)
        return fail_memory(file->error);
    return uri_folders_find(&storage->folders, file->path, file->options->root, file->error) &&
           gltf_read_all(file, GLTF_BUFFERS, read_buffer, storage->buffers);
}

void gltf_storage_free(gltf_file *file)
{
    struct gltf_storage *storage = file->storage;
    if (!storage)
        return;
    for (size_t i = 0; i < storage->source_keys.list.count; i++) {
        input_close(&storage->sources[i].input);
        release(storage->sources[i].path);
    }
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
    release(storage->sources);
    string_set_free(&storage->source_keys);
    uri_folders_free(&storage->folders);
    release(storage);
}

/* The one place where a buffer's file is opened. */
static bool open_source(gltf_file *file, buffer_source *source)
{
    if (!input_open_lazily(&source->input, source->path, file->error))
        return false;
    if (source->input.size > INPUT_CHUNK && ++file->storage->open_files > MAX_OPEN_FILES)
        return input_fetch_rest(&source->input, file->error);
    return true;
}

typedef struct {
    const input_file *input;
    size_t first_chunk;
} chunk_run;

/* A failure is left for the caller's own input_fetch to meet again and report. */
static void prefetch_chunks(void *context, size_t begin, size_t end)
{
    const chunk_run *run = context;
    fcull_error ignored;
    (void)input_fetch(run->input, (run->first_chunk + begin) * INPUT_CHUNK,
                      (end - begin) * INPUT_CHUNK, &ignored);
}

/* Reads a part of a source into memory, on several threads if it is large. */
static bool fetch_part(gltf_file *file, buffer_source *source, size_t offset, size_t length)
{
    if (!source->input.bytes && !open_source(file, source))
        return false;
    if (offset + length > source->input.size)
        return fail(file->error, "the file changed while it was being read");
    if (source->path && length > 2 * (size_t)INPUT_CHUNK) {
        chunk_run run = {.input = &source->input, .first_chunk = offset / INPUT_CHUNK};
        parallel_for(file->options->threads, length / INPUT_CHUNK, 1, prefetch_chunks, &run);
    }
    return input_fetch(&source->input, offset, length, file->error);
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
    if (offset + length > buffer->length)
        return fail(file->error, "it runs past the end of buffers[%u]", index);
    if (buffer->source && !fetch_part(file, buffer->source, (size_t)offset, (size_t)length))
        return fail_within(file->error, "buffers[%u]", index);
    const char *bytes = buffer->source ? buffer->source->input.bytes : file->binary_chunk.bytes;
    view->data = (fcull_text){bytes + offset, (size_t)length};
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
        (*stored)->is_faulty = !gltf_read(file, GLTF_VIEWS, index, read_view, *stored);
        if ((*stored)->is_faulty)
            return false;
    }
    if ((*stored)->is_faulty)
        return fail(file->error, "bufferViews[%u] is not valid", index);
    *view = (*stored)->view;
    return true;
}
