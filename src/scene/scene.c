#include "scene/scene.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"
#include "scene/object_check.h"

fcull_scene *scene_create(fcull_error *error)
{
    fcull_scene *scene = allocate_zeroed(1, sizeof *scene);
    if (!scene)
        (void)fail_memory(error);
    return scene;
}

static bool make_room_for_camera(fcull_scene *scene, fcull_error *error)
{
    if (scene->camera_count == MAX_CAMERAS)
        return fail(error, "more than the limit of %d cameras", MAX_CAMERAS);
    return RESERVE(scene->cameras, scene->camera_capacity, scene->camera_count + 1) ||
           fail_memory(error);
}

bool scene_add_camera(fcull_scene *scene, written_camera *written, fcull_error *error)
{
    if (!name_check(text_of(written->name), "name", error) ||
        !name_check(text_of(written->group), "group", error) ||
        !name_check(text_of(written->casters_for), "casters_for", error) ||
        !camera_check_form(written, error) || !make_room_for_camera(scene, error)) {
        camera_free(written);
        return false;
    }
    scene->cameras[scene->camera_count++] = *written;
    *written = (written_camera){0};
    return true;
}

static void supply_from_options(written_camera *written, const fcull_load_options *options)
{
    if (!camera_lack(written))
        return;
    if (camera_has(written, CAMERA_PERSPECTIVE)) {
        written->aspect = options->aspect;
        written->given |= options->aspect != 0 ? CAMERA_BIT(CAMERA_ASPECT) : 0;
    } else if (options->depth_range[0] != options->depth_range[1]) {
        memcpy(written->depth_range, options->depth_range, sizeof written->depth_range);
        written->given |= CAMERA_BIT(CAMERA_DEPTH_RANGE);
    }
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
        !names_make_unique(&objects->written_ids, objects->count, "object id", options,
                           &scene->renamed_ids, error))
        return false;
    warn_of_empty_objects(scene, options);
    scene->has_distances = any_distances(objects);
    for (size_t i = 0; i < scene->camera_count; i++)
        supply_from_options(&scene->cameras[i], options);
    return views_resolve(&scene->views, scene->cameras, scene->camera_count, options, error);
}

void fcull_scene_free(fcull_scene *scene)
{
    if (!scene)
        return;
    objects_free(&scene->objects);
    for (size_t i = 0; i < scene->camera_count; i++)
        camera_free(&scene->cameras[i]);
    release(scene->cameras);
    input_close(&scene->mapping);
    string_list_free(&scene->renamed_ids);
    views_free(&scene->views);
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

size_t fcull_camera_count(const fcull_scene *scene)
{
    return scene->views.count;
}

fcull_text fcull_camera_name(const fcull_scene *scene, size_t camera)
{
    assert(camera < scene->views.count);
    return string_at(&scene->views.names, camera);
}

fcull_text scene_group(const fcull_scene *scene, size_t view)
{
    const fcull_text group = string_at(&scene->views.groups, view);
    return group.length ? group : fcull_camera_name(scene, view);
}

bool fcull_camera_frustum(const fcull_scene *scene, size_t camera, fcull_frustum *frustum,
                          fcull_error *error)
{
    const fcull_text name = fcull_camera_name(scene, camera);
    const view_entry *chosen = &scene->views.items[camera];
    const char *lack = chosen->lack;
    fcull_frustum found;
    view_frustum(&scene->views, camera, &found);
    if (!lack && scene->has_distances && !found.has_eye)
        lack = "objects have a min_distance or max_distance, but the camera has no eye to "
               "measure from; give it one";
    if (lack)
        return fail(error, "%s: camera \"%.*s\": %s", scene->cameras[chosen->camera].source,
                    TEXT_BRIEF(name), lack);
    view_frustum(&scene->views, camera, frustum);
    return true;
}
