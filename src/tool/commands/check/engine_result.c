/* Matches another culler's result to the scene, so that a broken exporter cannot pass. */
#include "tool/commands/check/check.h"

static bool number_names(string_set *set, const string_list *names, fcull_error *error)
{
    bool ok = string_set_reserve(set, names->count + 1, error);
    uint32_t number;
    for (size_t i = 0; ok && i < names->count; i++)
        ok = string_set_intern(set, string_at(names, i), &number, error);
    return ok;
}

static bool camera_fits(const saved_result *result, const result_names *names,
                        const fcull_scene *scene, size_t camera, fcull_error *error)
{
    const fcull_text name = fcull_camera_name(scene, camera);
    if (result->names_every_camera && !result_names_camera(result, camera))
        return fail(error,
                    "no record for camera \"%.*s\"; give it an empty list if it sees nothing, or "
                    "choose the others with --camera",
                    TEXT_BRIEF(name));
    const id_list list = result_list(result, camera);
    for (size_t i = 0; i < list.count; i++) {
        if (list.ids[i] >= fcull_object_count(scene)) {
            const fcull_text id = string_at(&names->ids.list, list.ids[i]);
            return fail(error, "camera \"%.*s\" lists \"%.*s\", but the scene has no such id",
                        TEXT_BRIEF(name), TEXT_BRIEF(id));
        }
    }
    return true;
}

static bool result_fits(const saved_result *result, const result_names *names,
                        const selection *chosen, fcull_error *error)
{
    if (!result->names_any_camera && !result->names_every_camera)
        return fail(error, "the result is empty; did its exporter fail? To say that a camera sees "
                           "nothing, give it an empty list in JSON");
    const size_t cameras = fcull_camera_count(chosen->scene);
    if (names->cameras.list.count > cameras) {
        const fcull_text name = string_at(&names->cameras.list, cameras);
        return fail(error, "the scene has no camera \"%.*s\"", TEXT_BRIEF(name));
    }
    for (size_t i = 0; i < chosen->count; i++) {
        if (!camera_fits(result, names, chosen->scene, chosen->cameras[i], error))
            return false;
    }
    return true;
}

bool engine_result_load(saved_result *result, const char *path, const selection *chosen,
                        fcull_error *error)
{
    const fcull_scene *scene = chosen->scene;
    result_names names = {0};
    *result = (saved_result){0};
    const bool ok =
        number_names(&names.cameras, &scene->views.names, error) &&
        number_names(&names.ids, scene_ids(scene), error) &&
        /* A binary scene's word that its ids are unique is taken when it is loaded. */
        (names.ids.list.count == fcull_object_count(scene) ||
         fail(error, "the scene repeats an id, though its file says that none is repeated")) &&
        result_load(result, &names, path, error) &&
        (result_fits(result, &names, chosen, error) || fail_within(error, "%s", result->source));
    result_names_free(&names);
    return ok;
}
