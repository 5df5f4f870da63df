#include "tool/analysis/lens_from_planes.h"

#include <string.h>

enum { LEFT, RIGHT, BOTTOM, TOP, NEAR, FAR, FACE_COUNT };

static void find_faces(const fcull_frustum *frustum, const fcull_plane *faces[FACE_COUNT])
{
    static const char *const names[FACE_COUNT] = {"left", "right", "bottom", "top", "near", "far"};
    for (size_t p = 0; p < frustum->plane_count; p++) {
        for (int face = 0; frustum->planes[p].name && face < FACE_COUNT; face++) {
            if (strcmp(frustum->planes[p].name, names[face]) == 0)
                faces[face] = &frustum->planes[p];
        }
    }
}

static vec3 unit_toward(vec3 line, vec3 side)
{
    return vec3_unit(vec3_scale(line, vec3_dot(line, side) < 0 ? -1 : 1));
}

/* The tangent of the angle by which a side opens away from the line of sight. */
static double slope_of(vec3 normal, vec3 direction)
{
    return vec3_dot(normal, direction) / vec3_length(vec3_cross(normal, direction));
}

/* Opposite sides meet in the image's two axes, even if it is off-centre or its near is oblique. */
static void read_perspective(const vec3 normals[4], implied_optics *found)
{
    const vec3 upright = vec3_cross(normals[LEFT], normals[RIGHT]);
    const vec3 level = vec3_cross(normals[BOTTOM], normals[TOP]);
    found->kind = OPTICS_PERSPECTIVE;
    found->direction =
        unit_toward(vec3_cross(upright, level), vec3_add(normals[LEFT], normals[RIGHT]));
    found->up = unit_toward(upright, vec3_sub(normals[BOTTOM], normals[TOP]));
    double slopes[4];
    for (int side = 0; side < 4; side++)
        slopes[side] = slope_of(normals[side], found->direction);
    found->fov_x = (atan(slopes[LEFT]) + atan(slopes[RIGHT])) / RADIANS_PER_DEGREE;
    found->fov_y = (atan(slopes[BOTTOM]) + atan(slopes[TOP])) / RADIANS_PER_DEGREE;
    found->aspect = (slopes[LEFT] + slopes[RIGHT]) / (slopes[BOTTOM] + slopes[TOP]);
}

static void read_orthographic(const fcull_plane *const faces[FACE_COUNT], const vec3 normals[4],
                              implied_optics *found)
{
    found->kind = OPTICS_ORTHOGRAPHIC;
    found->direction =
        unit_toward(vec3_cross(normals[LEFT], normals[BOTTOM]), vec3_from(faces[NEAR]->normal));
    found->up = normals[BOTTOM];
    found->width = faces[LEFT]->offset + faces[RIGHT]->offset;
    found->height = faces[BOTTOM]->offset + faces[TOP]->offset;
    found->aspect = found->width / found->height;
}

static void read_depths(const fcull_plane *near, const fcull_plane *far, vec3 from,
                        implied_optics *found)
{
    if (near)
        found->near =
            -plane_distance(near, from) / vec3_dot(vec3_from(near->normal), found->direction);
    found->far = HUGE_VAL;
    if (!far)
        return;
    /* A matrix made infinite with an epsilon has a far plane behind the eye that faces forward. */
    const double facing = vec3_dot(vec3_from(far->normal), found->direction);
    if (facing < 0 || plane_distance(far, from) < 0)
        found->far = -plane_distance(far, from) / facing;
}

static bool are_parallel(vec3 a, vec3 b)
{
    return vec3_length(vec3_cross(a, b)) < 1e-12;
}

implied_optics optics_of(const fcull_frustum *frustum)
{
    const double none = (double)NAN;
    const vec3 nowhere = {{none, none, none}};
    const implied_optics unknown = {OPTICS_UNKNOWN, nowhere, nowhere, none, none, none,
                                    none,           none,    none,    none, false};
    implied_optics found = unknown;
    const fcull_plane *faces[FACE_COUNT] = {NULL};
    find_faces(frustum, faces);
    vec3 normals[4], apex;
    for (int side = 0; side < 4; side++) {
        if (!faces[side])
            return unknown;
        normals[side] = vec3_from(faces[side]->normal);
    }
    const fcull_plane *near = faces[NEAR], *far = faces[FAR];
    if (near && are_parallel(normals[LEFT], normals[RIGHT]) &&
        are_parallel(normals[BOTTOM], normals[TOP])) {
        read_orthographic(faces, normals, &found);
        if (frustum->has_eye)
            read_depths(near, far, vec3_from(frustum->eye), &found);
    } else if (planes_meet(faces[LEFT], faces[RIGHT], faces[TOP], &apex)) {
        read_perspective(normals, &found);
        read_depths(near, far, apex, &found);
        found.depth_is_backward = (near && plane_distance(near, apex) > near->tolerance) ||
                                  (far && plane_distance(far, apex) < -far->tolerance);
    }
    return all_finite(found.direction.v, 3) ? found : unknown;
}
