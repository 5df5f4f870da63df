#include "camera/views.h"

#include <stdio.h>

#include "base/memory.h"
#include "camera/camera_frustum.h"
#include "camera/flight.h"
#include "camera/path.h"
#include "camera/view_plan.h"
#include "geometry/casters.h"

/* Flights are cut more coarsely, rather than pose more than this many nodes for all their legs. */
enum { MAX_FLIGHT_WORK = 1 << 19, MAX_LEGS_PER_FLIGHT = 1 << 14, MAX_LEGS_PER_FRAME = 32 };

/* Once the table has this many motions, casters get no parts, and are only looser for it. */
enum { MAX_MOTIONS_FOR_CASTERS = 1 << 20 };

/* What making any camera's views may need. */
typedef struct {
    view_table *views;
    const view_plan *plan;
    const frame_plan *frames;
    size_t max_legs; /* of one view */
} resolving;

/* Applies the camera's rules to a frustum, and packs it as view `i`. `transform` may be NULL. */
static bool store(view_table *views, size_t i, const written_camera *written,
                  fcull_frustum *frustum, const affine *transform, fcull_error *error)
{
    views->items[i].usable = true;
    return camera_apply_rules(written, frustum, error) &&
           views_pack(views, frustum, transform, NULL, &views->items[i].at, error);
}

/* Gives view `i` a motion, whose record is the view's. Its parts must be added next. */
static bool set_motion(view_table *views, size_t i, view_motion motion, fcull_error *error)
{
    motion.at = views->items[i].at;
    views->items[i].motion = (uint32_t)views->motion_count + 1;
    return views_add_motion(views, &motion, error);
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
        views->items[i].motion = 0;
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
    return store(views, i, written, &frustum, camera_needs_pose(written) ? &transform : NULL,
                 error);
}

static bool make_step(view_table *views, size_t i, path_stepper *stepper, size_t step,
                      const written_camera *written, fcull_error *error)
{
    fcull_frustum frustum;
    if (!path_step(stepper, step, &frustum, error) ||
        !store(views, i, written, &frustum, NULL, error))
        return false;
    view_motion motion = {.time = ALL_TIME,
                          .track = path_eye_track(stepper),
                          .has_kind = true,
                          .kind = FCULL_VIEW_PATH_STEP};
    motion.track.stray += written->eye_radius;
    return set_motion(views, i, motion, error);
}

static bool make_steps(view_table *views, const camera_plan *own, const written_camera *written,
                       fcull_error *error)
{
    path_stepper *stepper = path_open(written, error);
    bool ok = stepper != NULL;
    for (size_t step = 0; ok && step < own->view_count; step++)
        ok = make_step(views, own->first_view + step, stepper, step, written, error);
    path_close(stepper);
    return ok;
}

/* The frames of a camera that stands still differ only in their time. */
static bool make_still_frames(const resolving *state, const camera_plan *own,
                              const written_camera *written, fcull_error *error)
{
    view_table *views = state->views;
    if (!make_single_view(views, own->first_view, written, error))
        return false;
    for (size_t k = 0; k < own->view_count; k++) {
        const size_t i = own->first_view + k;
        const view_motion motion = {.time = frame_time(state->frames, own->first_step + k),
                                    .clip = ANY_CLIP};
        views->items[i] = views->items[own->first_view];
        if (!set_motion(views, i, motion, error))
            return false;
    }
    return true;
}

/* Adds the motion for all that a camera sees during some legs. */
static bool add_swept(view_table *views, flight_sweeper *sweeper, const flight_leg *legs,
                      size_t count, fcull_error *error)
{
    flight_volume volume;
    if (!flight_sweep(sweeper, legs, count, &volume, error))
        return false;
    view_motion motion = {.time = legs[0].time,
                          .track = volume.track,
                          .clip = flight_clip(sweeper),
                          .part_count = count > 1 ? (uint32_t)count : 0,
                          .has_kind = true,
                          .kind = volume.kind};
    for (size_t i = 1; i < count; i++)
        motion.time.end = greater(motion.time.end, legs[i].time.end);
    const bool has_lens = is_one_picture(volume.kind);
    return views_pack(views, &volume.frustum, has_lens ? &volume.view : NULL,
                      has_lens ? &volume.lens : NULL, &motion.at, error) &&
           views_add_motion(views, &motion, error);
}

/* Makes view `i` of one frame, or of the whole flight if `frame` is NULL. */
static bool make_flown_view(const resolving *state, size_t i, flight_sweeper *sweeper,
                            const interval *frame, fcull_error *error)
{
    view_table *views = state->views;
    const size_t max_legs =
        min_size(state->max_legs, frame ? MAX_LEGS_PER_FRAME : MAX_LEGS_PER_FLIGHT);
    const flight_leg *legs;
    size_t count;
    if (!flight_cut(sweeper, frame, max_legs, &legs, &count, error) ||
        !add_swept(views, sweeper, legs, count, error))
        return false;
    views->items[i].at = views->motions[views->motion_count - 1].at;
    views->items[i].motion = (uint32_t)views->motion_count;
    views->items[i].usable = true;
    for (size_t k = 0; count > 1 && k < count; k++) {
        if (!add_swept(views, sweeper, &legs[k], 1, error))
            return false;
    }
    return true;
}

static bool make_flight(const resolving *state, const camera_plan *own,
                        const written_camera *written, fcull_error *error)
{
    /* Its lens at rest must be valid, like any other. */
    if (!make_single_view(state->views, own->first_view, written, error))
        return false;
    flight_sweeper *sweeper = flight_open(written, state->frames->line, error);
    bool ok = sweeper != NULL;
    for (size_t k = 0; ok && k < own->view_count; k++) {
        const interval frame =
            own->stepped ? frame_time(state->frames, own->first_step + k) : ALL_TIME;
        ok = make_flown_view(state, own->first_view + k, sweeper, own->stepped ? &frame : NULL,
                             error);
    }
    flight_close(sweeper);
    return ok;
}

/* Packs the shadow casters for the record `viewer_at`, and gives the new record's offset. */
static bool pack_casters(view_table *views, size_t viewer_at, const written_camera *written,
                         size_t *at, eye_track *track, fcull_error *error)
{
    const light_source light = {.directional = camera_has(written, CAMERA_LIGHT_DIRECTION),
                                .vector = written->light};
    fcull_frustum seen, casters;
    views_unpack(views, viewer_at, &seen);
    frustum_of_casters(&casters, &seen, light);
    if (!camera_apply_rules(written, &casters, error))
        return false;
    *track = frustum_eye_track(&casters);
    return views_pack(views, &casters, NULL, NULL, at, error);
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
    view_entry *own = &views->items[i];
    own->usable = true;
    if (!view_has_time(views, viewer)) {
        eye_track unused;
        return pack_casters(views, views->items[viewer].at, written, &own->at, &unused, error);
    }
    /* Casters have their viewer's time, and a part for each of its parts while there is room. */
    const size_t first = views->items[viewer].motion - 1;
    const uint32_t parts =
        views->motion_count < MAX_MOTIONS_FOR_CASTERS ? views->motions[first].part_count : 0;
    own->motion = (uint32_t)views->motion_count + 1;
    for (size_t k = 0; k <= parts; k++) {
        view_motion motion = views->motions[first + k];
        motion.part_count = k == 0 ? parts : 0;
        motion.has_kind = true;
        motion.kind = FCULL_VIEW_CASTERS;
        if (!pack_casters(views, motion.at, written, &motion.at, &motion.track, error) ||
            !views_add_motion(views, &motion, error))
            return false;
    }
    own->at = views->motions[own->motion - 1].at;
    return true;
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

static bool make_views(const resolving *state, const camera_plan *own,
                       const written_camera *written, fcull_error *error)
{
    if (!camera_check_usable(written, error))
        return false;
    if (camera_has(written, CAMERA_CASTERS_FOR))
        return make_casters(state->views, state->plan, own, written, error);
    if (camera_has(written, CAMERA_PATH))
        return make_steps(state->views, own, written, error);
    if (written->flight)
        return make_flight(state, own, written, error);
    if (own->stepped)
        return make_still_frames(state, own, written, error);
    return make_single_view(state->views, own->first_view, written, error);
}

/* How many legs each view of a flight may have. */
static size_t legs_per_view(const written_camera *cameras, size_t count, const frame_plan *frames)
{
    size_t work = 1;
    for (size_t i = 0; i < count; i++) {
        const camera_flight *flight = cameras[i].flight;
        if (flight)
            work += flight->place.node == NO_RIG_NODE
                        ? 1
                        : frames->line->nodes[flight->place.node].depth;
    }
    /* Two legs at least, so that a frame can always be split at a cut. */
    return max_size(MAX_FLIGHT_WORK / work / max_size(frames->count, 1), 2);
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
                snprintf(step_name, sizeof step_name, "%.*s/%zu", TEXT_ARGS(name),
                         own->first_step + k);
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
                   const frame_plan *frames, warning_sink warnings, fcull_error *error)
{
    view_plan plan;
    const resolving state = {.views = views,
                             .plan = &plan,
                             .frames = frames,
                             .max_legs = legs_per_view(cameras, count, frames)};
    bool ok = view_plan_make(&plan, cameras, count, frames, warnings, error) &&
              list_views(views, &plan, warnings, error);
    for (size_t i = 0; ok && i < count; i++) {
        const size_t camera = plan.order[i];
        const camera_plan *own = &plan.cameras[camera];
        fcull_error problem;
        if (!make_views(&state, own, &cameras[camera], &problem))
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
