#include "camera/views.h"

#include <stdio.h>

#include "base/memory.h"
#include "camera/camera_frustum.h"
#include "camera/path.h"
#include "camera/view_plan.h"
#include "geometry/casters.h"

/* A scene may have a million views, so each is packed into a record, without alignment:
 *
 *     the fcull_frustum up to its planes
 *     for each plane: its numbers, a byte for its role, and a byte for whether it has a name
 *     the view transform, only if the camera has a pose and no path */
enum {
    RULES_SIZE = offsetof(fcull_frustum, planes),
    PLANE_NUMBERS_SIZE = offsetof(fcull_plane, name),
    PLANE_SIZE = PLANE_NUMBERS_SIZE + 2,
};

static bool has_view_transform(const written_camera *written)
{
    return camera_needs_pose(written) && !camera_has(written, CAMERA_PATH);
}

/* Applies the camera's rules to a frustum, and packs it as view `i`. `transform` may be NULL. */
static bool store(view_table *views, size_t i, const written_camera *written,
                  fcull_frustum *frustum, const affine *transform, fcull_error *error)
{
    if (!camera_apply_rules(written, frustum, error))
        return false;
    const size_t size =
        RULES_SIZE + frustum->plane_count * PLANE_SIZE + (transform ? sizeof *transform : 0);
    if (!RESERVE(views->records, views->records_capacity, views->records_size + size))
        return fail_memory(error);
    views->items[i].at = views->records_size;
    views->items[i].usable = true;
    char *next = views->records + views->records_size;
    views->records_size += size;

    memcpy(next, frustum, RULES_SIZE);
    next += RULES_SIZE;
    for (size_t p = 0; p < frustum->plane_count; p++, next += PLANE_SIZE) {
        const fcull_plane *plane = &frustum->planes[p];
        memcpy(next, plane, PLANE_NUMBERS_SIZE);
        next[PLANE_NUMBERS_SIZE] = (char)plane->role;
        next[PLANE_NUMBERS_SIZE + 1] = (char)(plane->name != NULL);
    }
    if (transform)
        memcpy(next, transform, sizeof *transform);
    return true;
}

void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum)
{
    const char *next = views->records + views->items[i].at;
    memcpy(frustum, next, RULES_SIZE);
    next += RULES_SIZE;
    for (size_t p = 0; p < frustum->plane_count; p++, next += PLANE_SIZE) {
        fcull_plane *plane = &frustum->planes[p];
        memcpy(plane, next, PLANE_NUMBERS_SIZE);
        plane->role = (fcull_plane_role)next[PLANE_NUMBERS_SIZE];
        plane->name = next[PLANE_NUMBERS_SIZE + 1] ? PLANE_ROLE_NAMES[plane->role] : NULL;
    }
}

bool view_has_eye(const view_table *views, size_t i)
{
    return views->records[views->items[i].at + offsetof(fcull_frustum, has_eye)] != 0;
}

static fcull_view_kind kind_of_view(const written_camera *written)
{
    if (camera_has(written, CAMERA_PATH))
        return FCULL_VIEW_PATH_STEP;
    switch (camera_form(written)) {
    case FCULL_FORM_PERSPECTIVE:
        return FCULL_VIEW_PERSPECTIVE;
    case FCULL_FORM_ORTHOGRAPHIC:
        return FCULL_VIEW_ORTHOGRAPHIC;
    case FCULL_FORM_PROJECTION:
    case FCULL_FORM_VIEW_PROJECTION:
        return matrix_is_perspective(written->projection) ? FCULL_VIEW_PERSPECTIVE
                                                          : FCULL_VIEW_ORTHOGRAPHIC;
    case FCULL_FORM_REGION:
        return FCULL_VIEW_REGION;
    case FCULL_FORM_CASTERS:
        return FCULL_VIEW_CASTERS;
    default:
        return FCULL_VIEW_PLANES;
    }
}

void view_get(const view_table *views, size_t i, const written_camera *written, fcull_view *view)
{
    view_frustum(views, i, &view->frustum);
    view->kind = kind_of_view(written);
    view->start_time = -HUGE_VAL;
    view->end_time = HUGE_VAL;
    view->track = (fcull_track){0};
    size_t step = 0;
    while (step < i && views->items[i - step - 1].written == views->items[i].written)
        step++;
    if (view->kind == FCULL_VIEW_PATH_STEP)
        view->track = path_track(written, step);
    view->has_matrices = view->kind != FCULL_VIEW_PATH_STEP &&
                         camera_projection(written, view->projection, view->depth_range);
    if (!view->has_matrices)
        return;
    affine transform = affine_identity();
    if (has_view_transform(written)) {
        const size_t at = views->items[i].at + RULES_SIZE + view->frustum.plane_count * PLANE_SIZE;
        memcpy(&transform, views->records + at, sizeof transform);
    }
    affine_to_matrix(&transform, view->view);
}

fcull_text view_problem(const view_table *views, size_t i)
{
    return string_at(&views->problems.list, views->items[i].at);
}

/* Marks `count` views as not usable, for the cause in `problem`. Running out of memory is not the
 * camera's fault, so that is passed on as a failure instead. */
static bool mark_unusable(view_table *views, size_t first, size_t count, const fcull_error *problem,
                          fcull_error *error)
{
    if (problem->status == FCULL_NO_MEMORY)
        return fail_memory(error);
    uint32_t number;
    if (!string_set_intern(&views->problems, text_of(problem->message), &number, error))
        return false;
    for (size_t i = first; i < first + count; i++) {
        views->items[i].at = number;
        views->items[i].usable = false;
    }
    return true;
}

static bool make_single_view(view_table *views, size_t i, const written_camera *written,
                             fcull_error *error)
{
    fcull_frustum frustum;
    affine transform;
    if (!camera_frustum(written, &frustum, &transform, error))
        return false;
    return store(views, i, written, &frustum, has_view_transform(written) ? &transform : NULL,
                 error);
}

static bool make_steps(view_table *views, const camera_plan *own, const written_camera *written,
                       fcull_error *error)
{
    path_stepper *stepper = path_open(written, error);
    bool ok = stepper != NULL;
    for (size_t step = 0; ok && step < own->view_count; step++) {
        fcull_frustum frustum;
        ok = path_step(stepper, step, &frustum, error) &&
             store(views, own->first_view + step, written, &frustum, NULL, error);
    }
    path_close(stepper);
    return ok;
}

/* Makes view `i` hold the shadow casters for view `viewer`. */
static bool make_casters_view(view_table *views, size_t i, size_t viewer,
                              const written_camera *written, fcull_error *error)
{
    if (!views->items[viewer].usable) {
        const fcull_text name = string_at(&views->names, viewer);
        const fcull_text problem = view_problem(views, viewer);
        return fail(error, "its viewer \"%.*s\" cannot be used: %.*s", TEXT_BRIEF(name),
                    TEXT_ARGS(problem));
    }
    const light_source light = {.directional = camera_has(written, CAMERA_LIGHT_DIRECTION),
                                .vector = written->light};
    fcull_frustum seen, casters;
    view_frustum(views, viewer, &seen);
    frustum_of_casters(&casters, &seen, light);
    return store(views, i, written, &casters, NULL, error);
}

static bool make_casters(view_table *views, const view_plan *plan, const camera_plan *own,
                         const written_camera *written, fcull_error *error)
{
    size_t next = own->first_view;
    for (size_t link = own->viewers; link != NO_VIEWER; link = plan->viewers[link].next) {
        const camera_plan *viewer = &plan->cameras[plan->viewers[link].camera];
        const size_t first = viewer->first_view + own->viewer_step;
        const size_t count = own->of_one_step ? 1 : viewer->view_count;
        for (size_t k = 0; k < count; k++) {
            if (!make_casters_view(views, next++, first + k, written, error))
                return false;
        }
    }
    return true;
}

static bool make_views(view_table *views, const view_plan *plan, const camera_plan *own,
                       const written_camera *written, fcull_error *error)
{
    if (!camera_check_usable(written, error))
        return false;
    if (camera_has(written, CAMERA_CASTERS_FOR))
        return make_casters(views, plan, own, written, error);
    if (camera_has(written, CAMERA_PATH))
        return make_steps(views, own, written, error);
    return make_single_view(views, own->first_view, written, error);
}

/* Gives every view its entry and its name. */
static bool list_views(view_table *views, const view_plan *plan, warning_sink warnings,
                       fcull_error *error)
{
    if (!RESERVE(views->items, views->capacity, plan->view_count))
        return fail_memory(error);
    bool any_steps = false;
    for (size_t camera = 0; camera < plan->names.count; camera++) {
        const camera_plan *own = &plan->cameras[camera];
        const fcull_text name = string_at(&plan->names, camera);
        for (size_t k = 0; k < own->view_count; k++) {
            views->items[views->count++] =
                (view_entry){.written = (uint32_t)camera, .is_step = own->stepped};
            char step_name[NAME_SIZE];
            if (own->stepped)
                snprintf(step_name, sizeof step_name, "%.*s/%zu", TEXT_ARGS(name), k);
            if (!string_list_add(&views->names, own->stepped ? text_of(step_name) : name, error))
                return false;
        }
        any_steps |= own->stepped;
    }
    if (!any_steps)
        return true;
    /* A step's name may be one that another camera was given. */
    return camera_names_settle(&views->names, warnings, error);
}

bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   warning_sink warnings, fcull_error *error)
{
    view_plan plan;
    bool ok = view_plan_make(&plan, cameras, count, warnings, error) &&
              list_views(views, &plan, warnings, error);
    for (size_t i = 0; ok && i < count; i++) {
        const size_t camera = plan.order[i];
        const camera_plan *own = &plan.cameras[camera];
        fcull_error problem;
        if (!make_views(views, &plan, own, &cameras[camera], &problem))
            ok = mark_unusable(views, own->first_view, own->view_count, &problem, error);
    }
    view_plan_free(&plan);
    return ok;
}

/* Adds a name that no other view has to `names`. */
static bool append_name(view_table *views, fcull_text name, size_t number, fcull_error *error)
{
    const string_list *taken = &views->taken.set.list;
    while (taken->count < views->count) {
        if (!name_set_add(&views->taken, string_at(&views->names, taken->count), 0, error))
            return false;
    }
    if (!name_set_add(&views->taken, name, number, error))
        return false;
    if (string_list_add(&views->names, string_at(taken, views->count), error))
        return true;
    name_set_free(&views->taken); /* it now holds a name that no view has */
    return false;
}

bool views_append(view_table *views, const written_camera *written, size_t number,
                  fcull_error *error)
{
    if (views->count == FCULL_MAX_CAMERAS)
        return fail(error, "more than the limit of %d cameras", FCULL_MAX_CAMERAS);
    if (!RESERVE(views->items, views->capacity, views->count + 1))
        return fail_memory(error);
    views->items[views->count] = (view_entry){.written = (uint32_t)number};
    if (!make_single_view(views, views->count, written, error) ||
        !append_name(views, text_of(written->name), number, error))
        return false;
    views->count++;
    return true;
}

void views_free(view_table *views)
{
    release(views->items);
    release(views->records);
    string_list_free(&views->names);
    string_set_free(&views->problems);
    name_set_free(&views->taken);
    *views = (view_table){0};
}
