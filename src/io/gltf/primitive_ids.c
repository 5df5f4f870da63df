/* Gives each primitive the id ID:K, where ID is the one that its whole object would have had. That
 * depends on every file of the scene, since a missing id becomes a number and a repeated one takes
 * a suffix. */
#include <stdio.h>

#include "base/memory.h"
#include "base/names.h"
#include "io/gltf/gltf_scene.h"

static fcull_text written_id(const object_table *objects, size_t i)
{
    return objects->written_ids.count ? string_at(&objects->written_ids, i) : text_of("");
}

/* A node's objects come primitive by primitive, each with all its instances. The same node follows
 * itself where it is drawn in several places. */
static bool starts_node(fcull_origin origin, fcull_origin previous)
{
    if (origin.instance != FCULL_NO_INDEX && origin.instance > 0)
        return false;
    return origin.file != previous.file || origin.node != previous.node ||
           origin.primitive <= previous.primitive;
}

/* Lists the written ids of the whole objects, and finds the one that each object is part of. */
static bool list_whole_objects(const fcull_scene *scene, string_list *ids, uint32_t *whole_of,
                               fcull_error *error)
{
    fcull_origin previous = NO_ORIGIN;
    size_t first_of_node = 0;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fcull_origin origin = provenance_origin(&scene->provenance, i);
        if (starts_node(origin, previous))
            first_of_node = ids->count;
        previous = origin;
        whole_of[i] = (uint32_t)first_of_node;
        if (origin.instance != FCULL_NO_INDEX)
            whole_of[i] += origin.instance;
        if (whole_of[i] == ids->count &&
            !string_list_add(ids, written_id(&scene->objects, i), error))
            return false;
    }
    return true;
}

static bool replace_ids(fcull_scene *scene, const string_list *whole_ids, const uint32_t *whole_of,
                        fcull_error *error)
{
    object_table *objects = &scene->objects;
    string_list ids = {0};
    for (size_t i = 0; i < objects->count; i++) {
        const uint32_t primitive = provenance_origin(&scene->provenance, i).primitive;
        fcull_text id = written_id(objects, i);
        char suffixed[NAME_SIZE];
        if (primitive != FCULL_NO_INDEX) {
            const fcull_text whole = string_at(whole_ids, whole_of[i]);
            snprintf(suffixed, sizeof suffixed, "%.*s:%u", TEXT_ARGS(whole), primitive);
            id = text_of(suffixed);
        }
        if (!string_list_add(&ids, id, error)) {
            string_list_free(&ids);
            return false;
        }
    }
    string_list_free(&objects->written_ids);
    objects->written_ids = ids;
    return true;
}

bool gltf_name_primitives(fcull_scene *scene, const fcull_load_options *options, fcull_error *error)
{
    if (!options->primitives || !scene->provenance.origin_count)
        return true;
    uint32_t *whole_of = allocate(scene->objects.count, sizeof *whole_of);
    if (!whole_of)
        return fail_memory(error);
    string_list written = {0}, unique = {0};
    const bool ok = list_whole_objects(scene, &written, whole_of, error) &&
                    names_make_unique(&written, written.count, "object id", load_warnings(options),
                                      &unique, error) &&
                    replace_ids(scene, unique.count ? &unique : &written, whole_of, error);
    string_list_free(&written);
    string_list_free(&unique);
    release(whole_of);
    return ok;
}
