#include "geometry/polytope.h"

#include <assert.h>

/* A direction that leaves a plane at less than this slope still counts as a ray. It does meet that
 * plane, but in a corner that is too remote to place within CORNER_ERROR. */
#define RAY_TOLERANCE 0x1p-20

bool polytope_find_edge(polytope_edge *edge, const fcull_plane *planes, size_t count, size_t a,
                        size_t b, double margin)
{
    const vec3 line = vec3_cross(vec3_from(planes[a].normal), vec3_from(planes[b].normal));
    if (vec3_max_abs(line) == 0)
        return false;
    const vec3 direction = vec3_unit(line);
    *edge = (polytope_edge){.direction = direction, .begin = -HUGE_VAL, .end = HUGE_VAL};
    /* The line's nearest point to the origin is where it crosses this plane. */
    const fcull_plane across = {.normal = {direction.v[0], direction.v[1], direction.v[2]}};
    if (!planes_meet(&planes[a], &planes[b], &across, &edge->point))
        return false;
    for (size_t i = 0; i < count && edge->begin <= edge->end; i++) {
        if (i == a || i == b)
            continue;
        const double slope = vec3_dot(vec3_from(planes[i].normal), direction);
        const double inside = plane_distance(&planes[i], edge->point) + margin;
        if (slope > margin)
            edge->begin = greater(edge->begin, -inside / slope);
        else if (slope < -margin)
            edge->end = lesser(edge->end, -inside / slope);
        else if (inside < 0)
            return false;
    }
    return edge->begin <= edge->end;
}

static bool holds_corner(const fcull_plane *planes, size_t count, vec3 corner)
{
    for (size_t i = 0; i < count; i++) {
        if (plane_distance(&planes[i], corner) < -CORNER_ERROR * vec3_length(corner))
            return false;
    }
    return true;
}

static void add_ray_if_inside(corner_set *found, const fcull_plane *planes, size_t count, vec3 ray)
{
    for (size_t i = 0; i < count; i++) {
        if (vec3_dot(vec3_from(planes[i].normal), ray) < -RAY_TOLERANCE)
            return;
    }
    found->rays[found->ray_count++] = ray;
}

void polytope_find_corners(corner_set *found, const fcull_plane *planes, size_t count)
{
    assert(count <= MAX_LENS_PLANES);
    found->corner_count = found->ray_count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const vec3 line = vec3_cross(vec3_from(planes[i].normal), vec3_from(planes[j].normal));
            if (vec3_max_abs(line) == 0)
                continue;
            add_ray_if_inside(found, planes, count, vec3_unit(line));
            add_ray_if_inside(found, planes, count, vec3_scale(vec3_unit(line), -1));
            for (size_t k = j + 1; k < count; k++) {
                vec3 corner;
                if (planes_meet(&planes[i], &planes[j], &planes[k], &corner) &&
                    holds_corner(planes, count, corner))
                    found->corners[found->corner_count++] = corner;
            }
        }
    }
}

double corners_reach(const corner_set *set)
{
    if (set->ray_count || !set->corner_count)
        return HUGE_VAL;
    double reach = 0;
    for (size_t i = 0; i < set->corner_count; i++)
        reach = greater(reach, vec3_length(set->corners[i]));
    return reach * (1 + CORNER_ERROR);
}
