#include "geometry/corners.h"

#include <assert.h>

/* Three planes that come this close to sharing a line count as doing so, which makes a ray of a
 * corner that is too remote to place within CORNER_ERROR. */
#define RAY_DOUBT 0x1p-20

static bool holds_corner(const fcull_plane *planes, size_t count, vec3 corner)
{
    for (size_t i = 0; i < count; i++) {
        if (plane_distance(&planes[i], corner) < -CORNER_ERROR * vec3_length(corner))
            return false;
    }
    return true;
}

static void try_ray(corner_set *found, const fcull_plane *planes, size_t count, vec3 ray)
{
    for (size_t i = 0; i < count; i++) {
        if (vec3_dot(vec3_from(planes[i].normal), ray) < -RAY_DOUBT)
            return;
    }
    found->rays[found->ray_count++] = ray;
}

void corners_find(corner_set *found, const fcull_plane *planes, size_t count)
{
    assert(count <= LENS_PLANES);
    found->corner_count = found->ray_count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const vec3 line = vec3_cross(vec3_from(planes[i].normal), vec3_from(planes[j].normal));
            if (vec3_max_abs(line) == 0)
                continue;
            try_ray(found, planes, count, vec3_unit(line));
            try_ray(found, planes, count, vec3_scale(vec3_unit(line), -1));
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
    double reach = set->ray_count || !set->corner_count ? HUGE_VAL : 0;
    for (size_t i = 0; i < set->corner_count; i++)
        reach = greater(reach, vec3_length(set->corners[i]));
    return reach * (1 + CORNER_ERROR);
}
