/* Tells the formats apart by content, and joins the files into one scene. */
#include <string.h>

#include "io/binary/binary_scene.h"
#include "io/gltf/gltf_scene.h"
#include "io/json/json_scene.h"

static const fcull_load_options DEFAULT_OPTIONS;

/* `path` is NULL for input that lies in no folder. */
static bool read_file(fcull_scene *scene, input_file *input, const char *path,
                      const fcull_load_options *options, fcull_error *error)
{
    if (is_binary_scene(input))
        return binary_scene_read(scene, input, options, error);
    if (is_glb_scene(input))
        return input_fetch_rest(input, error) && glb_scene_read(scene, input, path, options, error);
    fcull_text text;
    if (!input_text(input, &text, error))
        return false;
    input_prefetch(input, options->threads);
    if (!input_fetch_rest(input, error))
        return false;
    json_outline outline;
    bool ok = json_outline_read(&outline, json_open(input->name, text, error), options->threads);
    if (ok && outline.is_gltf)
        ok = gltf_scene_read(scene, outline.start, path, options);
    else if (ok)
        ok = json_scene_read(scene, &outline, options);
    json_outline_free(&outline);
    return ok;
}

static bool load_file(fcull_scene *scene, const char *path, const fcull_load_options *options,
                      fcull_error *error)
{
    const bool named = strcmp(path, "-") != 0;
    if (named && options->check_file &&
        !options->check_file(options->check_file_context, path, false, error))
        return false;
    input_file input;
    if (!input_open_lazily(&input, path, error))
        return false;
    const bool ok = read_file(scene, &input, named ? path : NULL, options, error);
    input_close(&input);
    return ok;
}

/* Returns the scene if it was `read` and can be finished, and otherwise frees it. */
static fcull_scene *finish(fcull_scene *scene, bool read, const fcull_load_options *options,
                           fcull_error *error)
{
    if (read && scene_finish(scene, options, error))
        return scene;
    fcull_scene_free(scene);
    return NULL;
}

fcull_scene *fcull_scene_load(const char *const *paths, size_t count,
                              const fcull_load_options *options, fcull_error *error)
{
    fcull_error unwanted;
    error = error ? error : &unwanted;
    options = options ? options : &DEFAULT_OPTIONS;
    fcull_scene *scene = scene_create(error);
    if (!scene)
        return NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = load_file(scene, paths[i], options, error);
    return finish(scene, ok, options, error);
}

fcull_scene *fcull_scene_parse(const void *data, size_t size, const char *name,
                               const fcull_load_options *options, fcull_error *error)
{
    fcull_error unwanted;
    error = error ? error : &unwanted;
    options = options ? options : &DEFAULT_OPTIONS;
    input_file input;
    if (!input_copy(&input, name, data, size, error))
        return NULL;
    fcull_scene *scene = scene_create(error);
    const bool ok = scene && read_file(scene, &input, NULL, options, error);
    input_close(&input);
    return finish(scene, ok, options, error);
}
