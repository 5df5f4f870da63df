/* Writes a scene in either format, to a stream or a file. */
#include <strings.h>

#include "base/memory.h"
#include "base/replacement.h"
#include "io/binary/binary_scene.h"
#include "io/json/json_scene.h"
#include "scene/snapshot.h"

bool fcull_scene_format_of(const char *path, fcull_scene_format *format, fcull_error *error)
{
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".json") == 0)
        *format = FCULL_SCENE_JSON;
    else if (extension && strcasecmp(extension, ".fcs") == 0)
        *format = FCULL_SCENE_BINARY;
    else
        return fail(error, "%.200s ends in neither .json nor .fcs", path);
    return true;
}

static bool write_snapshot(const fcull_scene *snapshot, FILE *out, fcull_scene_format format,
                           fcull_error *error)
{
    if (format == FCULL_SCENE_JSON)
        json_scene_write(out, snapshot);
    else if (!binary_scene_write(out, snapshot, error))
        return false;
    if (ferror(out) || fflush(out) != 0)
        return fail_errno(error, "writing");
    return true;
}

bool fcull_scene_write(const fcull_scene *scene, FILE *out, fcull_scene_format format,
                       fcull_error *error)
{
    scene_snapshot snapshot;
    const bool written = snapshot_take(&snapshot, scene, error) &&
                         write_snapshot(&snapshot.scene, out, format, error);
    snapshot_free(&snapshot);
    return written;
}

static bool save_through(replacement *file, const fcull_scene *scene, const char *path,
                         fcull_scene_format format, fcull_error *error)
{
    if (!destination_find(&file->target, path) || !replacement_open(file))
        return fail_errno(error, path);
    if (!fcull_scene_write(scene, file->stream, format, error)) {
        replacement_close(file);
        replacement_discard(file);
        return fail_within(error, "%s", path);
    }
    if (!replacement_close(file)) {
        replacement_discard(file);
        return fail_errno(error, path);
    }
    return replacement_commit(file) || fail_errno(error, path);
}

bool fcull_scene_save(const fcull_scene *scene, const char *path, fcull_error *error)
{
    fcull_scene_format format;
    if (!fcull_scene_format_of(path, &format, error))
        return false;
    replacement *file = allocate_bytes(sizeof *file); /* too large for a small stack */
    if (!file)
        return fail_memory(error);
    const bool saved = save_through(file, scene, path, format, error);
    release(file);
    return saved;
}
