#include "camera/views.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "camera/path.h"
#include "camera/view_plan.h"
#include "geometry/casters.h"

static size_t frustum_size(const fcull_frustum *frustum)
{
    return offsetof(fcull_frustum, planes) + frustum->plane_count * sizeof(fcull_plane);
}

static bool apply_rules(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    if (camera_has(written, CAMERA_EYE))
        frustum_set_eye(frustum, written->eye);
    if (camera_has(written, CAMERA_MAX_DISTANCE)) {
        if (!frustum->has_eye)
            return fail(error, "max_distance needs an eye to measure from; give the camera one");
        /* So far the eye's radius is how far the eye moves. */
        frustum->max_distance =
            lesser(frustum->max_distance, written->max_distance + frustum->eye_radius);
    }
    if (camera_has(written, CAMERA_EYE_RADIUS))
        frustum->eye_radius += written->eye_radius;
    if (camera_has(written, CAMERA_LAYERS))
        frustum->layers = written->layers;
    return true;
}

static bool store(view_table *views, size_t view, const written_camera *written,
                  fcull_frustum *frustum, fcull_error *error)
{
    if (!views->items[view].lack && !apply_rules(written, frustum, error))
        return false;
    const size_t size = frustum_size(frustum);
    if (!RESERVE(views->frusta, views->frusta_capacity, views->frusta_size + size))
        return fail_memory(error);
    views->items[view].frustum_at = views->frusta_size;
    memcpy(views->frusta + views->frusta_size, frustum, size);
    views->frusta_size += size;
    return true;
}

static bool make_steps(view_table *views, const camera_plan *own, const written_camera *written,
                       fcull_error *error)
{
    path_sweeper sweeper;
    if (!path_open(&sweeper, written, error))
        return false;
    bool ok = true;
    for (size_t step = 0; ok && step < own->view_count; step++) {
        fcull_frustum frustum;
        ok = path_step(&sweeper, step, &frustum, error) &&
             store(views, own->first_view + step, written, &frustum, error);
    }
    path_close(&sweeper);
    return ok;
}

static bool make_frusta(view_table *views, const view_plan *plan, const written_camera *written,
                        size_t camera, fcull_error *error)
{
    const camera_plan *own = &plan->cameras[camera];
    const bool casts = camera_has(written, CAMERA_CASTERS_FOR);
    const size_t first_viewer = plan->cameras[own->viewer].first_view + own->viewer_step;
    const char *lack = casts ? views->items[first_viewer].lack : camera_lack(written);
    for (size_t k = 0; k < own->view_count; k++)
        views->items[own->first_view + k] = (view_entry){camera, lack, 0};
    if (!lack && camera_has(written, CAMERA_PATH))
        return make_steps(views, own, written, error);
    const light_source light = {camera_has(written, CAMERA_LIGHT_DIRECTION), written->light};
    for (size_t k = 0; k < own->view_count; k++) {
        fcull_frustum frustum, viewer;
        if (lack) {
            frustum_init(&frustum);
        } else if (casts) {
            view_frustum(views, first_viewer + k, &viewer);
            frustum_of_casters(&frustum, &viewer, light);
        } else if (!camera_frustum(written, &frustum, error)) {
            return false;
        }
        if (!store(views, own->first_view + k, written, &frustum, error))
            return false;
    }
    return true;
}

static bool add_names(view_table *views, const camera_plan *own, fcull_text name, fcull_text group,
                      fcull_error *error)
{
    for (size_t k = 0; k < own->view_count; k++) {
        char step[NAME_SIZE];
        if (own->stepped)
            snprintf(step, sizeof step, "%.*s/%zu", TEXT_ARGS(name), k);
        if (!string_list_add(&views->names, own->stepped ? text_of(step) : name, error) ||
            !string_list_add(&views->groups, own->stepped && !group.length ? name : group, error))
            return false;
    }
    return true;
}

static bool follow_plan(view_table *views, const view_plan *plan, const written_camera *cameras,
                        size_t count, const fcull_load_options *options, fcull_error *error)
{
    views->items = allocate_zeroed(plan->view_count, sizeof *views->items);
    if (!views->items)
        return fail_memory(error);
    views->count = plan->view_count;
    bool any_steps = false;
    for (size_t i = 0; i < count; i++) {
        const size_t camera = plan->order[i];
        if (!make_frusta(views, plan, &cameras[camera], camera, error))
            return view_plan_blame(plan, cameras, camera, error);
        if (!add_names(views, &plan->cameras[i], string_at(&plan->names, i),
                       text_of(cameras[i].group), error))
            return false;
        any_steps |= plan->cameras[i].stepped;
    }
    /* A step's name may be one that another camera was given. */
    return !any_steps || camera_names_settle(&views->names, options, error);
}

bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   const fcull_load_options *options, fcull_error *error)
{
    view_plan plan;
    const bool ok = view_plan_make(&plan, cameras, count, options, error) &&
                    follow_plan(views, &plan, cameras, count, options, error);
    view_plan_free(&plan);
    return ok;
}

void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum)
{
    const char *stored = views->frusta + views->items[i].frustum_at;
    memcpy(frustum, stored, offsetof(fcull_frustum, planes));
    memcpy(frustum, stored, frustum_size(frustum));
}

void views_free(view_table *views)
{
    release(views->items);
    release(views->frusta);
    string_list_free(&views->names);
    string_list_free(&views->groups);
    *views = (view_table){0};
}
