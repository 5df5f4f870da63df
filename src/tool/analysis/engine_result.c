/* Matches another culler's result to the scene, so that a broken exporter cannot pass. */
#include "tool/analysis/engine_result.h"

#include "tool/analysis/partition.h"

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

static bool load_with_names(engine_result *engine, result_names *names, const selection *chosen,
                            fcull_error *error)
{
    if (!number_scene_names(names, chosen->scene, error))
        return false;
    if (!result_load(&engine->kept, names, engine->options.path, error))
        return false;
    if (!result_fits(&engine->kept, names, chosen, error))
        return fail_within(error, "%s", engine->kept.source);
    if (!engine->options.known_path)
        return true;
    return result_load(&engine->known, names, engine->options.known_path, error);
}

bool engine_result_load(engine_result *engine, const engine_options *options,
                        const selection *chosen, unsigned threads, fcull_error *error)
{
    result_names names = {.threads = threads};
    *engine = (engine_result){.options = *options};
    const bool ok = load_with_names(engine, &names, chosen, error);
    result_names_free(&names);
    return ok;
}

void engine_result_free(engine_result *engine)
{
    result_free(&engine->kept);
    result_free(&engine->known);
}

bool engine_judge(const engine_result *engine, size_t camera, const fcull_batch_result *expected,
                  judge *own, judgement *found)
{
    const id_list visible = {.ids = expected->visible.objects, .count = expected->visible.count};
    if (!judge_answer(own, expected->view, visible, result_list(&engine->kept, camera), found))
        return false;
    judge_excuse_known(own, result_list(&engine->known, camera), found);
    return true;
}
