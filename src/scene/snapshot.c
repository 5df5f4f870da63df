#include "scene/snapshot.h"

#include "base/memory.h"
#include "base/names.h"
#include "camera/from_caller.h"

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

/* ---- Cameras. A file cannot hold time, so each frame and flight becomes a camera of its own. */

/* Whether the written camera whose first view this is has time. Also gives where its views end. */
static bool needs_baking(const camera_table *cameras, size_t first, size_t *end)
{
    const view_entry *entry = &cameras->views.items[first];
    const written_camera *written = &cameras->written[entry->written];
    bool has_time = written->flight || (written->has_frames && entry->is_step);
    for (*end = first;
         *end < cameras->views.count && cameras->views.items[*end].written == entry->written;
         ++*end)
        has_time |= view_has_time(&cameras->views, *end);
    return has_time;
}

static bool set_text(written_camera *written, camera_field field, char **member, fcull_text text,
                     fcull_error *error)
{
    written->given |= CAMERA_BIT(field);
    *member = text_copy(text);
    return *member || fail_memory(error);
}

/* Makes a camera that keeps all that a view keeps, or that says why the view cannot be used. */
static bool bake_view(const fcull_scene *scene, size_t view, written_camera *baked,
                      fcull_error *error)
{
    const view_table *views = &scene->cameras.views;
    if (views->items[view].usable) {
        fcull_frustum frustum;
        view_frustum(views, view, &frustum);
        if (!camera_from_frustum(baked, &frustum, error))
            return false;
    } else if (!set_text(baked, CAMERA_UNUSABLE, &baked->unusable, view_problem(views, view),
                         error)) {
        return false;
    }
    const bool has_group =
        views->items[view].is_step || fcull_camera_describe(scene, view).written_group.length;
    return set_text(baked, CAMERA_NAME, &baked->name, fcull_camera_name(scene, view), error) &&
           (!has_group ||
            set_text(baked, CAMERA_GROUP, &baked->group, fcull_camera_group(scene, view), error));
}

/* A camera without a name is known by its place in the list, which baking changes. */
static bool keep_name(const fcull_scene *scene, size_t view, written_camera *copy, char **name,
                      fcull_error *error)
{
    if (text_of(copy->name).length)
        return true;
    const fcull_text path = fcull_camera_describe(scene, view).path_name;
    if (!set_text(copy, CAMERA_NAME, name, path.length ? path : fcull_camera_name(scene, view),
                  error))
        return false;
    copy->name = *name;
    return true;
}

static bool bake_cameras(scene_snapshot *snapshot, const fcull_scene *scene, fcull_error *error)
{
    const camera_table *cameras = &scene->cameras;
    const size_t view_count = cameras->views.count;
    size_t count = 0;
    bool any = false;
    for (size_t first = 0, end; first < view_count; first = end) {
        const bool bakes = needs_baking(cameras, first, &end);
        any |= bakes;
        count += bakes ? end - first : 1;
    }
    if (!any)
        return true;
    snapshot->cameras = allocate(count, sizeof *snapshot->cameras);
    snapshot->owned = allocate_zeroed(count, sizeof *snapshot->owned);
    if (!snapshot->cameras || !snapshot->owned)
        return fail_memory(error);
    snapshot->camera_count = count;
    written_camera *copy = snapshot->cameras, *owned = snapshot->owned;
    for (size_t first = 0, end; first < view_count; first = end) {
        if (!needs_baking(cameras, first, &end)) {
            *copy = cameras->written[cameras->views.items[first].written];
            if (!keep_name(scene, first, copy, &owned->name, error))
                return false;
            copy++;
            owned++;
            continue;
        }
        for (size_t view = first; view < end; view++) {
            if (!bake_view(scene, view, owned, error))
                return false;
            *copy++ = *owned++;
        }
    }
    snapshot->scene.cameras.written = snapshot->cameras;
    snapshot->scene.cameras.written_count = count;
    return true;
}

/* ---- The whole */

static bool take_objects(fcull_scene *snapshot, const fcull_scene *scene, fcull_error *error)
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

bool snapshot_take(scene_snapshot *snapshot, const fcull_scene *scene, fcull_error *error)
{
    *snapshot = (scene_snapshot){0};
    return take_objects(&snapshot->scene, scene, error) && bake_cameras(snapshot, scene, error);
}

void snapshot_free(scene_snapshot *snapshot)
{
    objects_free(&snapshot->scene.objects);
    string_list_free(&snapshot->scene.renamed_ids);
    for (size_t i = 0; i < snapshot->camera_count; i++)
        camera_free(&snapshot->owned[i]);
    release(snapshot->owned);
    release(snapshot->cameras);
}
