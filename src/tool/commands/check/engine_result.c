/* Matches another culler's result to the scene, so that a broken exporter cannot pass. */
#include "tool/analysis/partition.h"
#include "tool/commands/check/check.h"

/* Gives the scene's camera names and ids the numbers that they have in the scene. A name that the
 * scene lacks will then get a number past those. */
static bool number_scene_names(result_names *names, const fcull_scene *scene, fcull_error *error)
{
    for (size_t i = 0; i < fcull_camera_count(scene); i++) {
        uint32_t number;
        if (!string_set_intern(&names->cameras, fcull_camera_name(scene, i), &number, error))
            return false;
    }
    const string_list ids = scene_id_list(scene);
    bool repeats;
    if (!string_set_borrow(&names->ids, &ids, &repeats, error))
        return false;
    /* Loading trusts a binary scene that says its ids are unique, so this is the first test. */
    if (repeats)
        return fail(error, "the scene repeats an id, though its file says that none is repeated");
    return true;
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
    const size_t objects = fcull_object_count(scene);
    for (size_t i = 0; i < list.count; i++) {
        if (list.ids[i] >= objects) {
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

static bool load_with_names(saved_result *result, result_names *names, const char *path,
                            const selection *chosen, fcull_error *error)
{
    if (!number_scene_names(names, chosen->scene, error))
        return false;
    if (!result_load(result, names, path, error))
        return false;
    if (!result_fits(result, names, chosen, error))
        return fail_within(error, "%s", result->source);
    return true;
}

bool engine_result_load(saved_result *result, const char *path, const selection *chosen,
                        fcull_error *error)
{
    result_names names = {0};
    *result = (saved_result){0};
    const bool ok = load_with_names(result, &names, path, chosen, error);
    result_names_free(&names);
    return ok;
}
