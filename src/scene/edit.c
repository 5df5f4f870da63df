/* Scenes that a program makes, and the objects that it adds, changes and removes. Each call checks
 * and allocates all that it needs before it changes anything. */
#include <assert.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/arrays.h"
#include "scene/object_check.h"
#include "scene/scene.h"

static bool take_bounds(object_record *object, const fcull_bounds *bounds, fcull_error *error)
{
    if (bounds->parts & ~(unsigned)OBJECT_PARTS)
        return fail(error, "parts has unknown bits");
    if (bounds->parts & FCULL_TRANSFORM && !matrix_is_affine(bounds->transform))
        return fail(error, "the transform is projective or transposed");
    object_take_bounds(object, bounds);
    object_note_emptiness(object);
    return true;
}

/* Frees a new scene unless it was `filled` and can be finished. */
static fcull_scene *finish_new_scene(fcull_scene *scene, bool filled, double padding,
                                     fcull_error *error)
{
    if (filled && scene_finish(scene, &(fcull_load_options){.padding = padding}, error))
        return scene;
    fcull_scene_free(scene);
    return NULL;
}

static bool add_bounds(object_table *objects, const fcull_bounds *bounds, size_t count,
                       fcull_error *error)
{
    if (!objects_reserve(objects, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        object_record object = OBJECT_DEFAULTS;
        if (!take_bounds(&object, &bounds[i], error) || !objects_add(objects, &object, error))
            return fail_within(error, "object %zu", i);
    }
    return true;
}

fcull_scene *fcull_scene_create(const fcull_bounds *bounds, size_t count, fcull_error *error)
{
    fcull_scene *scene = scene_create(error);
    if (!scene)
        return NULL;
    return finish_new_scene(scene, add_bounds(&scene->objects, bounds, count, error), 0, error);
}

static bool add_copies(object_table *copies, const fcull_scene *scene, const uint32_t *objects,
                       size_t count, fcull_error *error)
{
    if (!objects_reserve(copies, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        object_record object;
        scene_get_record(scene, objects[i], &object);
        object.kind &= (uint8_t) ~(OBJECT_INTEGER_ID | OBJECT_REMOVED);
        object.id = object.asset = text_of("");
        if (!objects_add(copies, &object, error))
            return false;
    }
    return true;
}

fcull_scene *fcull_scene_subset(const fcull_scene *scene, const uint32_t *objects, size_t count,
                                fcull_error *error)
{
    fcull_scene *subset = scene_create(error);
    if (!subset)
        return NULL;
    const bool filled = add_copies(&subset->objects, scene, objects, count, error);
    return finish_new_scene(subset, filled, scene->objects.extra_padding, error);
}

bool fcull_scene_set_bounds(fcull_scene *scene, size_t object, const fcull_bounds *bounds,
                            fcull_error *error)
{
    object_record record;
    scene_get_record(scene, object, &record);
    if (record.kind & OBJECT_REMOVED)
        return fail(error, "object %zu: it has been removed", object);
    if (!take_bounds(&record, bounds, error) ||
        !objects_set(&scene->objects, object, &record, error))
        return fail_within(error, "object %zu", object);
    movers_forget(&scene->movers, object);
    return true;
}

/* ---- The names of added objects */

/* Names an object that takes a removed one's number. */
static bool replace_names(fcull_scene *scene, size_t object, fcull_text id, fcull_text asset,
                          fcull_error *error)
{
    const object_table *objects = &scene->objects;
    const bool only_numbers =
        !objects->written_ids.count && !objects->assets.count && !scene->replaced_count;
    if (only_numbers && !id.length && !asset.length)
        return true;
    const size_t before = scene->replaced_count;
    if (!RESERVE(scene->replaced, scene->replaced_count, object + 1))
        return fail_memory(error);
    memset(scene->replaced + before, 0, (scene->replaced_count - before) * sizeof *scene->replaced);
    char digits[NUMBER_TEXT_SIZE];
    const replaced_names names = {text_copy(id.length ? id : decimal_text(digits, object)),
                                  text_copy(asset)};
    if (!names.id || !names.asset) {
        release(names.id);
        release(names.asset);
        return fail_memory(error);
    }
    release(scene->replaced[object].id);
    release(scene->replaced[object].asset);
    scene->replaced[object] = names;
    return true;
}

/* Names an object that takes the next new number. */
static bool append_names(fcull_scene *scene, size_t object, fcull_text id, fcull_text asset,
                         fcull_error *error)
{
    if (!objects_add_names(&scene->objects, object, id, asset, error))
        return false;
    string_list *shown = &scene->renamed_ids;
    if (id.length && !shown->count)
        return true; /* the written ids still serve as they are */
    while (shown->count < object) {
        if (!string_list_add(shown, string_at(&scene->objects.written_ids, shown->count), error))
            return false;
    }
    char digits[NUMBER_TEXT_SIZE];
    return string_list_add(shown, id.length ? id : decimal_text(digits, object), error);
}

static bool name_object(fcull_scene *scene, const fcull_object_arrays *arrays, size_t entry,
                        size_t object, fcull_error *error)
{
    const fcull_text id = arrays_text(arrays, arrays->id, entry);
    const fcull_text asset = arrays_text(arrays, arrays->asset, entry);
    if (!name_check(id, "id", error) || !name_check(asset, "asset", error))
        return false;
    if (object < scene->objects.count)
        return replace_names(scene, object, id, asset, error);
    return append_names(scene, object, id, asset, error);
}

/* On failure the lists are cut back. A removed object may keep a new name, which does no harm. */
static bool name_objects(fcull_scene *scene, const fcull_object_arrays *arrays,
                         const uint32_t *numbers, size_t count, fcull_error *error)
{
    string_list *const lists[] = {&scene->objects.written_ids, &scene->objects.assets,
                                  &scene->renamed_ids};
    size_t lengths[COUNT_OF(lists)];
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        lengths[k] = lists[k]->count;
    for (size_t i = 0; i < count; i++) {
        if (name_object(scene, arrays, i, numbers[i], error))
            continue;
        for (size_t k = 0; k < COUNT_OF(lists); k++)
            lists[k]->count = lengths[k];
        return fail_within(error, "entry %zu", i);
    }
    return true;
}

/* ---- Adding, changing and removing */

/* A new object starts from the defaults, so it writes to every column that there is. */
static bool own_all_columns(object_table *objects, fcull_error *error)
{
    for (column_id column = 0; column < COLUMN_COUNT; column++) {
        if (objects->columns[column] && !objects_own_column(objects, column, error))
            return false;
    }
    return true;
}

/* `numbers` has room for `count`. */
static bool add_objects(fcull_scene *scene, const fcull_object_arrays *arrays, size_t count,
                        uint32_t *numbers, fcull_error *error)
{
    object_table *objects = &scene->objects;
    const size_t reused = min_size(count, scene->free_count), appended = count - reused;
    if (!objects_reserve(objects, appended, error) ||
        !arrays_check(arrays, count, objects, NULL, error) ||
        !arrays_prepare(arrays, objects, error) || !own_all_columns(objects, error))
        return false;
    for (size_t i = 0; i < reused; i++)
        numbers[i] = scene->free_numbers[scene->free_count - 1 - i];
    for (size_t i = 0; i < appended; i++)
        numbers[reused + i] = (uint32_t)(objects->count + i);
    if (!name_objects(scene, arrays, numbers, count, error))
        return false;

    scene->free_count -= reused;
    objects->count += appended;
    objects->ids_known_unique = false;
    for (size_t i = 0; i < count; i++)
        objects_reset(objects, numbers[i]);
    scene->has_distances |= arrays_store(arrays, count, objects, numbers);
    scene->edited = true;
    return true;
}

bool fcull_scene_add(fcull_scene *scene, const fcull_object_arrays *arrays, size_t count,
                     uint32_t *objects, fcull_error *error)
{
    if (!count)
        return true;
    uint32_t *numbers = allocate(count, sizeof *numbers);
    if (!numbers)
        return fail_memory(error);
    const bool added = add_objects(scene, arrays, count, numbers, error);
    if (added && objects)
        memcpy(objects, numbers, count * sizeof *numbers);
    release(numbers);
    return added;
}

bool fcull_scene_reserve(fcull_scene *scene, size_t more, fcull_error *error)
{
    return objects_reserve(&scene->objects, more, error);
}

static bool check_present(const fcull_scene *scene, const uint32_t *objects, size_t count,
                          fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        assert(objects[i] < scene->objects.count);
        if (scene->objects.kind[objects[i]] & OBJECT_REMOVED)
            return fail(error, "entry %zu: object %u has been removed", i, objects[i]);
    }
    return true;
}

void scene_widen_distances(fcull_scene *scene, size_t i, bool widens_min, bool widens_max)
{
    object_table *objects = &scene->objects;
    const bool has_world_box = (objects->kind[i] & OBJECT_PARTS) == OBJECT_BOX;
    if (!has_world_box || fcull_object_origin(scene, i).node == FCULL_NO_INDEX)
        return;
    /* Its centre at any moment may be this far from that of the box. */
    const double wander = vec3_length(aabb_half(&objects->box[i]));
    if (widens_min && object_min_distance(objects, i) > 0)
        objects->min_distance[i] = greater(objects->min_distance[i] - wander, 0);
    if (widens_max && object_max_distance(objects, i) < HUGE_VAL)
        objects->max_distance[i] += wander;
}

bool fcull_scene_change(fcull_scene *scene, const fcull_object_arrays *arrays, size_t count,
                        const uint32_t *objects, fcull_error *error)
{
    if (!count)
        return true;
    if (!check_present(scene, objects, count, error) ||
        !arrays_check(arrays, count, &scene->objects, objects, error) ||
        !arrays_prepare(arrays, &scene->objects, error))
        return false;
    scene->has_distances |= arrays_store(arrays, count, &scene->objects, objects);
    scene->edited = true;
    const bool gives_bounds = arrays->min.data || arrays->center.data || arrays->transform.data;
    for (size_t i = 0; gives_bounds && scene->movers.count && i < count; i++)
        movers_forget(&scene->movers, objects[i]);
    const bool gives_min = arrays->min_distance.data, gives_max = arrays->max_distance.data;
    for (size_t i = 0; !gives_bounds && (gives_min || gives_max) && i < count; i++)
        scene_widen_distances(scene, objects[i], gives_min, gives_max);
    return true;
}

bool fcull_scene_remove(fcull_scene *scene, const uint32_t *objects, size_t count,
                        fcull_error *error)
{
    if (!count)
        return true;
    if (!check_present(scene, objects, count, error) ||
        !objects_own_column(&scene->objects, COLUMN_KIND, error))
        return false;
    if (!RESERVE(scene->free_numbers, scene->free_capacity, scene->free_count + count))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        uint8_t *kind = &scene->objects.kind[objects[i]];
        if (!(*kind & OBJECT_REMOVED)) /* it may be in the list twice */
            scene->free_numbers[scene->free_count++] = objects[i];
        *kind = OBJECT_REMOVED | OBJECT_EMPTY;
        movers_forget(&scene->movers, objects[i]);
        meshes_unassign(&scene->meshes, objects[i]);
    }
    scene->edited = true;
    return true;
}
