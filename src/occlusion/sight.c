#include "occlusion/sight.h"

#include "camera/flight.h"
#include "scene/scene.h"

/* The plane relative to `origin`, moved outward by `by`. */
static half_space relative_plane(const fcull_plane *plane, vec3 origin, double by)
{
    return (half_space){vec3_from(plane->normal), plane_distance(plane, origin) + by};
}

/* Sets `drawn` and `crossed`. A plane that is moved out to hold the eye holds all of a line of
 * sight that ends inside it. Parallel lines of sight start inside every plane but the near one. */
static void take_planes(sight *made)
{
    made->drawn.count = made->crossed.count = 0;
    made->rounding = 0;
    for (size_t i = 0; i < made->frustum->plane_count; i++) {
        const fcull_plane *plane = &made->frustum->planes[i];
        half_space space = relative_plane(plane, made->origin, plane->tolerance);
        made->rounding = greater(made->rounding, plane->tolerance);
        made->drawn.planes[made->drawn.count++] = space;
        if (made->kind != SIGHT_MOVING && plane->role == FCULL_PLANE_NEAR)
            continue;
        space.offset = greater(space.offset, greater(0, -vec3_dot(space.normal, made->move)));
        made->crossed.planes[made->crossed.count++] = space;
    }
}

/* The frustum's eye is exact where it is the apex, but a camera may state any point as its eye, for
 * measuring distances. */
static bool find_apex(const fcull_frustum *frustum, const fcull_plane *const *roles, vec3 *apex)
{
    *apex = vec3_from(frustum->eye);
    bool is_apex = frustum->has_eye;
    for (int role = FCULL_PLANE_LEFT; role <= FCULL_PLANE_TOP; role++)
        is_apex &= fabs(plane_distance(roles[role], *apex)) <= roles[role]->tolerance;
    if (is_apex)
        return true;
    return planes_meet(roles[FCULL_PLANE_LEFT], roles[FCULL_PLANE_RIGHT], roles[FCULL_PLANE_BOTTOM],
                       apex);
}

static bool aim_parallel(sight *made, const fcull_plane *const *roles)
{
    const fcull_plane *near = roles[FCULL_PLANE_NEAR];
    aabb picture; /* two opposite corners, not in order */
    if (!planes_meet(roles[FCULL_PLANE_LEFT], roles[FCULL_PLANE_BOTTOM], near, &picture.min) ||
        !planes_meet(roles[FCULL_PLANE_RIGHT], roles[FCULL_PLANE_TOP], near, &picture.max))
        return false;
    made->origin = aabb_center(&picture);
    made->picture_size = vec3_length(aabb_half(&picture));
    const vec3 along = vec3_unit(vec3_cross(vec3_from(roles[FCULL_PLANE_LEFT]->normal),
                                            vec3_from(roles[FCULL_PLANE_BOTTOM]->normal)));
    made->direction = vec3_scale(along, vec3_dot(along, vec3_from(near->normal)) < 0 ? -1 : 1);
    return true;
}

static bool make_still(sight *made, const fcull_view *view)
{
    const fcull_plane *roles[PLANE_ROLE_COUNT];
    if (!frustum_find_roles(&view->frustum, roles))
        return false;
    made->kind = view->kind == FCULL_VIEW_PERSPECTIVE ? SIGHT_POINT : SIGHT_PARALLEL;
    const bool aimed = made->kind == SIGHT_POINT ? find_apex(&view->frustum, roles, &made->origin)
                                                 : aim_parallel(made, roles);
    if (!aimed)
        return false;
    const fcull_plane *near = roles[FCULL_PLANE_NEAR];
    made->near = relative_plane(near, made->origin, -near->tolerance);
    made->across[0] =
        vec3_unit(vec3_cross(made->near.normal, vec3_from(roles[FCULL_PLANE_BOTTOM]->normal)));
    made->across[1] = vec3_cross(made->near.normal, made->across[0]);
    return made->kind == SIGHT_PARALLEL || made->near.offset <= 0;
}

/* ---- Walking over a view */

static const written_camera *camera_of(const fcull_view *view)
{
    const camera_table *cameras = view->scene ? &view->scene->cameras : NULL;
    return cameras ? &cameras->written[cameras->views.items[view->camera].written] : NULL;
}

/* A camera that stands still and zooms is given as one picture, with its least near distance. */
static bool has_one_near_plane(const fcull_view *view)
{
    const written_camera *written = camera_of(view);
    if (!written || !written->flight)
        return true;
    const flight_leg leg = {{view->start_time, view->end_time}, view->clip};
    lens_shape widest;
    double greatest_near;
    return flight_lens(written, &view->scene->timeline, &leg, &widest, &greatest_near) &&
           greatest_near <= widest.near;
}

static bool start_runs(run_walk *runs, const fcull_view *view)
{
    const written_camera *written = camera_of(view);
    if (!written || view->kind != FCULL_VIEW_PATH_STEP)
        return false;
    if (!written->flight)
        return runs_of_step(runs, written, view_step(&view->scene->cameras.views, view->camera));
    return runs_of_flight(runs, written, &view->scene->timeline,
                          (interval){view->start_time, view->end_time}, view->clip);
}

static bool make_moving(sight *made, run_walk *runs)
{
    eye_run run;
    if (!runs_next(runs, &run))
        return false;
    made->kind = SIGHT_MOVING;
    made->origin = run.from;
    made->move = vec3_sub(run.to, run.from);
    made->near_reach = run.near_reach;
    made->far_distance = run.far_distance;
    return true;
}

static sight_step next_still(const fcull_view *view, bool is_first, sight *made)
{
    if (!is_first)
        return SIGHTS_DONE;
    if (!has_one_near_plane(view) || !make_still(made, view))
        return SIGHT_UNKNOWN;
    return SIGHT_MADE;
}

static sight_step next_moving(sight_walk *walk, bool is_first, sight *made)
{
    if (is_first && !start_runs(&walk->runs, walk->view))
        return SIGHT_UNKNOWN;
    if (walk->runs.is_done)
        return SIGHTS_DONE;
    return make_moving(made, &walk->runs) ? SIGHT_MADE : SIGHT_UNKNOWN;
}

sight_step sight_next(sight_walk *walk, sight *made)
{
    const bool is_first = !walk->has_begun;
    walk->has_begun = true;
    made->frustum = &walk->view->frustum;
    made->move = (vec3){{0, 0, 0}};
    made->picture_size = 0;
    const sight_step step = is_one_picture(walk->view->kind)
                                ? next_still(walk->view, is_first, made)
                                : next_moving(walk, is_first, made);
    if (step == SIGHT_MADE)
        take_planes(made);
    return step;
}
