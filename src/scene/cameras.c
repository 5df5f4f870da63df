#include "scene/cameras.h"

#include <assert.h>

#include "base/memory.h"
#include "camera/from_caller.h"
#include "scene/object_check.h"
#include "scene/scene.h"

/* Checks a camera, and makes room for it. */
static bool admit(camera_table *cameras, const written_camera *written, fcull_error *error)
{
    if (!name_check(text_of(written->name), "name", error) ||
        !name_check(text_of(written->group), "group", error) ||
        !name_check(text_of(written->casters_for), "casters_for", error) ||
        !camera_check_form(written, error))
        return false;
    if (cameras->written_count == FCULL_MAX_CAMERAS)
        return fail(error, "more than the limit of %d cameras", FCULL_MAX_CAMERAS);
    if (!RESERVE(cameras->written, cameras->written_capacity, cameras->written_count + 1))
        return fail_memory(error);
    return true;
}

bool scene_add_camera(fcull_scene *scene, written_camera *written, fcull_error *error)
{
    camera_table *cameras = &scene->cameras;
    if (!admit(cameras, written, error)) {
        camera_free(written);
        return false;
    }
    cameras->written[cameras->written_count++] = *written;
    *written = (written_camera){0};
    return true;
}

bool cameras_resolve(camera_table *cameras, const camera_defaults *defaults,
                     const frame_plan *frames, warning_sink warnings, fcull_error *error)
{
    for (size_t i = 0; i < cameras->written_count; i++)
        camera_supply_missing(&cameras->written[i], defaults);
    views_free(&cameras->views);
    return views_resolve(&cameras->views, cameras->written, cameras->written_count, frames,
                         warnings, error);
}

void cameras_free(camera_table *cameras)
{
    for (size_t i = 0; i < cameras->written_count; i++)
        camera_free(&cameras->written[i]);
    release(cameras->written);
    views_free(&cameras->views);
    *cameras = (camera_table){0};
}

static bool give_name(written_camera *written, const char *name, fcull_error *error)
{
    if (!name || !*name)
        return true;
    written->given |= CAMERA_BIT(CAMERA_NAME);
    written->name = text_copy(text_of(name));
    return written->name || fail_memory(error);
}

/* Adds a caller's camera together with its view. Takes what the camera owns, even on failure. */
static bool add_with_view(camera_table *cameras, const char *name, written_camera *written,
                          fcull_error *error)
{
    if (!give_name(written, name, error) || !admit(cameras, written, error) ||
        !views_append(&cameras->views, written, cameras->written_count, error)) {
        camera_free(written);
        return false;
    }
    cameras->written[cameras->written_count++] = *written;
    return true;
}

bool fcull_scene_add_camera(fcull_scene *scene, const char *name, const fcull_frustum *frustum,
                            fcull_error *error)
{
    written_camera written;
    return camera_from_frustum(&written, frustum, error) &&
           add_with_view(&scene->cameras, name, &written, error);
}

bool fcull_scene_add_lens_camera(fcull_scene *scene, const char *name, const fcull_lens *lens,
                                 const fcull_pose *pose, fcull_error *error)
{
    written_camera written;
    return camera_from_lens(&written, lens, pose, error) &&
           add_with_view(&scene->cameras, name, &written, error);
}

static const view_entry *entry_of(const fcull_scene *scene, size_t camera)
{
    assert(camera < scene->cameras.views.count);
    return &scene->cameras.views.items[camera];
}

static const written_camera *as_written(const fcull_scene *scene, size_t camera)
{
    return &scene->cameras.written[entry_of(scene, camera)->written];
}

size_t fcull_camera_count(const fcull_scene *scene)
{
    return scene->cameras.views.count;
}

fcull_text fcull_camera_name(const fcull_scene *scene, size_t camera)
{
    assert(camera < scene->cameras.views.count);
    return string_at(&scene->cameras.views.names, camera);
}

/* For a step that is named NAME/3, NAME; for any other camera, nothing. */
static fcull_text path_name(const fcull_scene *scene, size_t camera)
{
    if (!entry_of(scene, camera)->is_step)
        return text_of("");
    fcull_text name = fcull_camera_name(scene, camera);
    do
        name.length--;
    while (name.bytes[name.length] != '/');
    return name;
}

fcull_text fcull_camera_group(const fcull_scene *scene, size_t camera)
{
    const fcull_text stated = text_of(as_written(scene, camera)->group);
    if (stated.length)
        return stated;
    if (entry_of(scene, camera)->is_step)
        return path_name(scene, camera);
    return fcull_camera_name(scene, camera);
}

fcull_camera_info fcull_camera_describe(const fcull_scene *scene, size_t camera)
{
    const written_camera *written = as_written(scene, camera);
    const vec3 up = camera_up(written);
    fcull_camera_info info = {
        .written_name = text_of(written->name),
        .written_group = text_of(written->group),
        .path_name = path_name(scene, camera),
        .source = text_of(written->source),
        .form = camera_form(written),
        .has_target = camera_has_target(written),
        .up = {up.v[0], up.v[1], up.v[2]},
        .aspect = camera_aspect(written),
        .has_time = view_has_time(&scene->cameras.views, camera),
    };
    if (camera_has_matrix(written)) {
        info.matrix = written->projection;
        memcpy(info.depth_range, written->depth_range, sizeof info.depth_range);
    }
    return info;
}

static bool check_usable(const fcull_scene *scene, size_t camera, fcull_error *error)
{
    const view_table *views = &scene->cameras.views;
    fcull_text problem;
    if (!entry_of(scene, camera)->usable)
        problem = view_problem(views, camera);
    else if (scene->has_distances && !view_has_eye(views, camera))
        problem = text_of("objects have a min_distance or max_distance, but the camera has no eye "
                          "to measure from; give it one");
    else
        return true;
    (void)fail(error, "%.*s", TEXT_ARGS(problem));
    /* The steps of a path fail together, so the message names the path. */
    const bool is_step = entry_of(scene, camera)->is_step;
    const fcull_text name = is_step ? path_name(scene, camera) : fcull_camera_name(scene, camera);
    return camera_blame(as_written(scene, camera), name, error);
}

bool fcull_camera_frustum(const fcull_scene *scene, size_t camera, fcull_frustum *frustum,
                          fcull_error *error)
{
    if (!check_usable(scene, camera, error))
        return false;
    view_frustum(&scene->cameras.views, camera, frustum);
    return true;
}

bool fcull_camera_view(const fcull_scene *scene, size_t camera, fcull_view *view,
                       fcull_error *error)
{
    if (!check_usable(scene, camera, error))
        return false;
    view_get(&scene->cameras.views, camera, as_written(scene, camera), view);
    view->scene = scene;
    view->camera = camera;
    return true;
}
