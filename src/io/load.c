/* Tells the formats apart by content, and joins the files into one scene. */
#include <string.h>

#include "base/memory.h"
#include "io/binary/binary_scene.h"
#include "io/gltf/gltf_scene.h"
#include "io/json/json_scene.h"
#include "io/json/overrides.h"

static const fcull_load_options DEFAULT_OPTIONS;

static bool check_file(const char *path, bool is_buffer, const fcull_load_options *options,
                       fcull_error *error)
{
    if (!path || !options->check_file)
        return true;
    return options->check_file(options->check_file_context, path, is_buffer, error);
}

/* A saved scene has no place for overrides, so unlike a scene their file may never be replaced. */
static bool read_overrides(override_list *overrides, const json_outline *outline, const char *path,
                           const fcull_load_options *options)
{
    const size_t count_before = overrides->count;
    if (!overrides_read(overrides, outline))
        return false;
    return overrides->count == count_before ||
           check_file(path, true, options, outline->start.error);
}

/* `path` is NULL for input that lies in no folder. */
static bool read_file(fcull_scene *scene, override_list *overrides, input_file *input,
                      const char *path, const fcull_load_options *options, fcull_error *error)
{
    if (is_binary_scene(input))
        return binary_scene_read(scene, input, options, error);
    if (is_glb_scene(input))
        return input_fetch_rest(input, error) &&
               glb_scene_read(scene, input, path, options, error) &&
               gltf_keep_model(scene, input, path, options, error);
    fcull_text text;
    if (!input_text(input, &text, error))
        return false;
    input_prefetch(input, options->threads);
    if (!input_fetch_rest(input, error))
        return false;
    json_outline outline;
    bool ok = json_outline_read(&outline, json_open(input->name, text, error), options->threads);
    if (ok && outline.is_gltf)
        ok = gltf_scene_read(scene, outline.start, path, options) &&
             gltf_keep_model(scene, input, path, options, error);
    else if (ok)
        ok = json_scene_read(scene, &outline, options) &&
             read_overrides(overrides, &outline, path, options);
    json_outline_free(&outline);
    return ok;
}

static bool load_file(fcull_scene *scene, override_list *overrides, const char *path,
                      const fcull_load_options *options, fcull_error *error)
{
    const char *named = strcmp(path, "-") == 0 ? NULL : path;
    if (!check_file(named, false, options, error))
        return false;
    input_file input;
    if (!input_open_lazily(&input, path, error))
        return false;
    const bool ok = read_file(scene, overrides, &input, named, options, error);
    input_close(&input);
    return ok;
}

static fcull_scene *start(const fcull_load_options *options, fcull_error *error)
{
    fcull_scene *scene = scene_create(error);
    if (!scene || !options->animation_count)
        return scene;
    scene->animations_found = allocate_zeroed(options->animation_count, sizeof(bool));
    if (scene->animations_found)
        return scene;
    fcull_scene_free(scene);
    (void)fail_memory(error);
    return NULL;
}

/* Returns the scene if it was `read` and can be finished, and otherwise frees it. It frees the
 * overrides in any case. */
static fcull_scene *finish(fcull_scene *scene, override_list *overrides, bool read,
                           const fcull_load_options *options, fcull_error *error)
{
    const bool ok = read && gltf_name_primitives(scene, options, error) &&
                    scene_finish(scene, options, error) && overrides_apply(overrides, scene, error);
    overrides_free(overrides);
    if (ok)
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
    fcull_scene *scene = start(options, error);
    if (!scene)
        return NULL;
    override_list overrides = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        scene->provenance.current_file = (uint32_t)i;
        ok = load_file(scene, &overrides, paths[i], options, error);
    }
    return finish(scene, &overrides, ok, options, error);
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
    fcull_scene *scene = start(options, error);
    override_list overrides = {0};
    const bool ok = scene && read_file(scene, &overrides, &input, NULL, options, error);
    input_close(&input);
    return finish(scene, &overrides, ok, options, error);
}
