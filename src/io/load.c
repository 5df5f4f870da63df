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
        return glb_scene_read(scene, input, path, options, error);
    fcull_text text;
    if (!input_text(input, &text, error))
        return false;
    json_outline outline;
    const bool ok = json_outline_read(&outline, json_open(input->name, text, error)) &&
                    (outline.is_gltf ? gltf_scene_read(scene, outline.start, path, options)
                                     : json_scene_read(scene, &outline, options));
    json_outline_free(&outline);
    return ok;
}

static bool read_and_close(fcull_scene *scene, input_file *input, const char *path,
                           const fcull_load_options *options, fcull_error *error)
{
    const bool ok = read_file(scene, input, path, options, error);
    input_close(input);
    return ok;
}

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
    options = options ? options : &DEFAULT_OPTIONS;
    fcull_scene *scene = scene_create(error);
    bool ok = scene;
    for (size_t i = 0; ok && i < count; i++) {
        input_file input;
        const char *path = strcmp(paths[i], "-") == 0 ? NULL : paths[i];
        ok = input_open(&input, paths[i], error) &&
             read_and_close(scene, &input, path, options, error);
    }
    return finish(scene, ok, options, error);
}

fcull_scene *fcull_scene_parse(const void *data, size_t size, const char *name,
                               const fcull_load_options *options, fcull_error *error)
{
    options = options ? options : &DEFAULT_OPTIONS;
    fcull_scene *scene = scene_create(error);
    input_file input;
    const bool ok = scene && input_copy(&input, name, data, size, error) &&
                    read_and_close(scene, &input, NULL, options, error);
    return finish(scene, ok, options, error);
}
