#include "scene/scene.h"

#include <assert.h>
#include <float.h>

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
        empty += is_never_visible(kinds[i]);
    if (!empty)
        return;
    size_t first = 0;
    while (!is_never_visible(kinds[first]))
        first++;
    const fcull_text id = fcull_object_id(scene, first);
    load_warn(options, "object \"%.*s\" has empty bounds and is never visible (%u in all)",
              TEXT_BRIEF(id), empty);
}

/* Whether some written id was given a suffix, which makes it longer. */
static bool any_repeated_ids(const fcull_scene *scene)
{
    const string_list *written = &scene->objects.written_ids;
    if (!scene->renamed_ids.count)
        return false;
    for (size_t i = 0; i < written->count; i++) {
        const size_t length = string_at(written, i).length;
        if (length && length != string_at(&scene->renamed_ids, i).length)
            return true;
    }
    return false;
}

static bool finish_time(fcull_scene *scene, const fcull_load_options *options, frame_plan *frames,
                        fcull_error *error)
{
    for (size_t i = 0; i < options->animation_count; i++) {
        if (!scene->animations_found[i])
            return fail(
                error,
                "no animation matches \"%.200s\"; give a clip's name, its index from 0, or a glob",
                options->animations[i]);
    }
    scene->timeline.moves_objects = scene->movers.count > 0;
    if (!timeline_find_cuts(&scene->timeline, error) ||
        !frame_plan_make(frames, &scene->timeline, options, error))
        return false;
    bool any_frames = false;
    for (size_t i = 0; i < scene->cameras.written_count; i++)
        any_frames |= scene->cameras.written[i].has_frames;
    if (frames->count && !any_frames)
        load_warn(options, "the frame rate changes nothing, since only glTF cameras have frames");
    return true;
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
    scene->has_distances = objects_have_distances(objects);
    scene->has_repeated_ids = any_repeated_ids(scene);
    const camera_defaults defaults = {
        .depth_range = {options->depth_range[0], options->depth_range[1]},
        .aspect = options->aspect,
        .overscan_percent = options->overscan_percent,
    };
    if (!(options->overscan_percent >= 0 && options->overscan_percent <= DBL_MAX))
        return fail(error, "the overscan must be finite and not negative");
    frame_plan frames;
    return finish_time(scene, options, &frames, error) &&
           cameras_resolve(&scene->cameras, &defaults, &frames, load_warnings(options), error);
}

void fcull_scene_free(fcull_scene *scene)
{
    if (!scene)
        return;
    objects_free(&scene->objects);
    cameras_free(&scene->cameras);
    timeline_free(&scene->timeline);
    movers_free(&scene->movers);
    release(scene->animations_found);
    meshes_free(&scene->meshes);
    provenance_free(&scene->provenance);
    input_close(&scene->file);
    string_list_free(&scene->renamed_ids);
    release(scene->free_numbers);
    for (size_t i = 0; i < scene->replaced_count; i++) {
        release(scene->replaced[i].id);
        release(scene->replaced[i].asset);
    }
    release(scene->replaced);
    release(scene);
}

static const replaced_names *replaced_names_of(const fcull_scene *scene, size_t object)
{
    const bool replaced = object < scene->replaced_count && scene->replaced[object].id;
    return replaced ? &scene->replaced[object] : NULL;
}

void scene_get_record(const fcull_scene *scene, size_t object, object_record *record)
{
    assert(object < scene->objects.count);
    objects_get(&scene->objects, object, record);
    const replaced_names *names = replaced_names_of(scene, object);
    if (names) {
        record->id = text_of(names->id);
        record->asset = text_of(names->asset);
    }
}

fcull_text fcull_object_id(const fcull_scene *scene, size_t object)
{
    assert(object < scene->objects.count);
    const replaced_names *names = replaced_names_of(scene, object);
    return names ? text_of(names->id) : string_at(scene_ids(scene), object);
}

fcull_origin fcull_object_origin(const fcull_scene *scene, size_t object)
{
    assert(object < scene->objects.count);
    if (scene->objects.kind[object] & OBJECT_REMOVED || replaced_names_of(scene, object))
        return NO_ORIGIN;
    return provenance_origin(&scene->provenance, object);
}

bool fcull_scene_has_resources(const fcull_scene *scene)
{
    return scene->provenance.has_resources;
}

size_t fcull_resource_count(const fcull_scene *scene, fcull_resource_kind kind)
{
    return scene->provenance.resources[kind].names.set.list.count;
}

fcull_resource fcull_resource_describe(const fcull_scene *scene, fcull_resource_kind kind,
                                       size_t number)
{
    assert(number < fcull_resource_count(scene, kind));
    const resource_table *table = &scene->provenance.resources[kind];
    fcull_resource resource = table->items[number].resource;
    resource.name = string_at(&table->names.set.list, number);
    return resource;
}

const uint32_t *fcull_object_resources(const fcull_scene *scene, size_t object,
                                       fcull_resource_kind kind, size_t *count)
{
    const scene_provenance *provenance = &scene->provenance;
    resource_list list = {0};
    if (object < provenance->need_count &&
        fcull_object_origin(scene, object).node != FCULL_NO_INDEX)
        list = provenance->needs[object].of_kind[kind];
    *count = list.count;
    return list.count ? &provenance->resources[kind].listed[list.first] : NULL;
}

fcull_text fcull_object_asset(const fcull_scene *scene, size_t object)
{
    const object_table *objects = &scene->objects;
    const replaced_names *names = replaced_names_of(scene, object);
    if (names)
        return text_of(*names->asset ? names->asset : names->id);
    if (objects->assets.count && string_at(&objects->assets, object).length)
        return string_at(&objects->assets, object);
    if (objects->written_ids.count && string_at(&objects->written_ids, object).length)
        return string_at(&objects->written_ids, object);
    return fcull_object_id(scene, object);
}
