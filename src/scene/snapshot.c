#include "scene/snapshot.h"

#include "base/names.h"

/* Whether the columns and names can go into a file as they are. */
static bool can_borrow_objects(const fcull_scene *scene)
{
    if (!scene->edited)
        return true;
    uint8_t kinds = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        kinds |= scene->objects.kind[i];
    return !(kinds & OBJECT_EMPTY) && !scene->replaced_count;
}

static void borrow_objects(object_table *objects, const object_table *lender)
{
    *objects = *lender;
    for (column_id column = 0; column < COLUMN_COUNT; column++)
        objects->borrowed[column] = true;
    objects->written_ids.borrowed = objects->assets.borrowed = true;
}

static bool copy_present_objects(object_table *objects, const fcull_scene *scene,
                                 fcull_error *error)
{
    objects->extra_padding = scene->objects.extra_padding;
    if (!objects_reserve(objects, scene->objects.count - scene->free_count, error))
        return false;
    for (size_t i = 0; i < scene->objects.count; i++) {
        object_record object;
        scene_get_record(scene, i, &object);
        if (object.kind & OBJECT_REMOVED)
            continue;
        if (!object.id.length)
            object.id = fcull_object_id(scene, i);
        if (!objects_add(objects, &object, error))
            return false;
    }
    return true;
}

bool snapshot_take(fcull_scene *snapshot, const fcull_scene *scene, fcull_error *error)
{
    *snapshot = *scene;
    snapshot->objects = (object_table){0};
    snapshot->replaced_count = 0;
    snapshot->renamed_ids.borrowed = true;
    if (can_borrow_objects(scene))
        borrow_objects(&snapshot->objects, &scene->objects);
    else if (!copy_present_objects(&snapshot->objects, scene, error))
        return false;
    if (!scene->edited)
        return true;
    snapshot->renamed_ids = (string_list){0};
    return names_make_unique(&snapshot->objects.written_ids, snapshot->objects.count, "object id",
                             (warning_sink){0}, &snapshot->renamed_ids, error);
}

void snapshot_free(fcull_scene *snapshot)
{
    objects_free(&snapshot->objects);
    string_list_free(&snapshot->renamed_ids);
}
