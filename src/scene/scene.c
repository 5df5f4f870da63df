#include "scene/scene.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"

fcull_scene *scene_create(fcull_error *error)
{
    fcull_scene *scene = allocate_zeroed(1, sizeof *scene);
    if (!scene)
        (void)fail_memory(error);
    return scene;
}

static void warn_of_empty_objects(const fcull_scene *scene, const fcull_load_options *options)
{
    const uint8_t *kinds = scene->objects.kind;
    uint32_t empty = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        empty += (kinds[i] & (OBJECT_EMPTY | OBJECT_ALWAYS_VISIBLE)) == OBJECT_EMPTY;
    for (size_t i = 0; empty; i++) {
        if ((kinds[i] & (OBJECT_EMPTY | OBJECT_ALWAYS_VISIBLE)) == OBJECT_EMPTY) {
            const fcull_text id = fcull_object_id(scene, i);
            load_warn(options, "object \"%.*s\" has empty bounds and is never visible (%u in all)",
                      TEXT_BRIEF(id), empty);
            return;
        }
    }
}

static bool any_distances(const object_table *objects)
{
    for (size_t i = 0; (objects->min_distance || objects->max_distance) && i < objects->count;
         i++) {
        if (object_has_distances(objects, i) && !(objects->kind[i] & OBJECT_ALWAYS_VISIBLE))
            return true;
    }
    return false;
}

bool scene_finish(fcull_scene *scene, const fcull_load_options *options, fcull_error *error)
{
    object_table *objects = &scene->objects;
    if (!(options->padding >= 0 && options->padding <= DBL_MAX))
        return fail(error, "the padding must be finite and not negative");
    objects->extra_padding = options->padding;
    if (!objects->ids_known_unique &&
        !names_make_unique(&objects->written_ids, objects->count, "object id",
                           load_warnings(options), &scene->renamed_ids, error))
        return false;
    warn_of_empty_objects(scene, options);
    scene->has_distances = any_distances(objects);
    const camera_defaults defaults = {
        .depth_range = {options->depth_range[0], options->depth_range[1]},
        .aspect = options->aspect,
    };
    return cameras_resolve(&scene->cameras, &defaults, load_warnings(options), error);
}

void fcull_scene_free(fcull_scene *scene)
{
    if (!scene)
        return;
    objects_free(&scene->objects);
    cameras_free(&scene->cameras);
    input_close(&scene->mapping);
    string_list_free(&scene->renamed_ids);
    release(scene);
}

size_t fcull_object_count(const fcull_scene *scene)
{
    return scene->objects.count;
}

fcull_text fcull_object_id(const fcull_scene *scene, size_t object)
{
    assert(object < scene->objects.count);
    return string_at(scene_ids(scene), object);
}

fcull_text scene_asset(const fcull_scene *scene, size_t object)
{
    const string_list *assets = &scene->objects.assets;
    return assets->count && string_at(assets, object).length ? string_at(assets, object)
                                                             : fcull_object_id(scene, object);
}
