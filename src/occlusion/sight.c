#include "occlusion/sight.h"

#include <string.h>

#include "geometry/frustum.h"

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

/* Finds the planes by role. False unless there are the four sides and the near plane. */
static bool find_roles(const fcull_frustum *frustum, const fcull_plane *roles[PLANE_ROLE_COUNT])
{
    for (int role = 0; role < PLANE_ROLE_COUNT; role++)
        roles[role] = NULL;
    for (size_t i = 0; i < frustum->plane_count; i++)
        roles[frustum->planes[i].role] = &frustum->planes[i];
    return roles[FCULL_PLANE_LEFT] && roles[FCULL_PLANE_RIGHT] && roles[FCULL_PLANE_BOTTOM] &&
           roles[FCULL_PLANE_TOP] && roles[FCULL_PLANE_NEAR];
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
    if (!find_roles(&view->frustum, roles))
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

/* ---- Tracks */

static vec3 track_point(const fcull_track *track, size_t i)
{
    const size_t stride = track->points.stride ? track->points.stride : sizeof(vec3);
    vec3 point;
    memcpy(&point, (const char *)track->points.data + i * stride, sizeof point);
    return point;
}

static void make_moving(sight *made, const fcull_track *track, size_t part)
{
    const double first = floor(track->start) + (double)part;
    const vec3 from = track_point(track, (size_t)first);
    const vec3 way = vec3_sub(track_point(track, (size_t)first + 1), from);
    const double start = greater(track->start - first, 0), end = lesser(track->end - first, 1);
    made->kind = SIGHT_MOVING;
    made->origin = vec3_add(from, vec3_scale(way, start));
    made->move = vec3_scale(way, end - start);
    made->near_reach = track->near_reach;
    made->far_distance = track->far_distance;
}

size_t sight_count(const fcull_view *view)
{
    if (view->kind == FCULL_VIEW_PERSPECTIVE || view->kind == FCULL_VIEW_ORTHOGRAPHIC)
        return 1;
    if (view->kind == FCULL_VIEW_PATH_STEP && view->track.points.data)
        return (size_t)(ceil(view->track.end) - floor(view->track.start));
    return 0;
}

bool sight_make(sight *made, const fcull_view *view, size_t part)
{
    made->frustum = &view->frustum;
    made->move = (vec3){{0, 0, 0}};
    made->picture_size = 0;
    if (view->kind == FCULL_VIEW_PATH_STEP)
        make_moving(made, &view->track, part);
    else if (!make_still(made, view))
        return false;
    take_planes(made);
    return true;
}
