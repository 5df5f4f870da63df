#include "geometry/frustum.h"

#include <assert.h>
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

const char *const PLANE_ROLE_NAMES[PLANE_ROLE_COUNT] = {
    [FCULL_PLANE_LEFT] = "left", [FCULL_PLANE_RIGHT] = "right", [FCULL_PLANE_BOTTOM] = "bottom",
    [FCULL_PLANE_TOP] = "top",   [FCULL_PLANE_NEAR] = "near",   [FCULL_PLANE_FAR] = "far",
};

void frustum_init(fcull_frustum *frustum)
{
    memset(frustum, 0, offsetof(fcull_frustum, planes));
    frustum->layers = UINT32_MAX;
    frustum->max_distance = HUGE_VAL;
}

void frustum_copy(fcull_frustum *to, const fcull_frustum *from)
{
    memcpy(to, from, offsetof(fcull_frustum, planes) + from->plane_count * sizeof(fcull_plane));
}

static fcull_plane normalised_plane(vec3 normal, double offset, fcull_plane_role role)
{
    /* Halving keeps the length of a vast normal finite. */
    if (vec3_max_abs(normal) > DBL_MAX / 2) {
        normal = vec3_scale(normal, 0.5);
        offset *= 0.5;
    }
    const vec3 unit = vec3_unit(normal);
    offset = clamp(offset / vec3_length(normal), -DBL_MAX / 2, DBL_MAX / 2);
    return (fcull_plane){
        .normal = {unit.v[0], unit.v[1], unit.v[2]},
        .offset = offset,
        .tolerance = ROUNDING_ALLOWANCE * fabs(offset),
        .name = PLANE_ROLE_NAMES[role],
        .role = role,
    };
}

fcull_plane *frustum_add_plane(fcull_frustum *frustum, vec3 normal, double offset,
                               fcull_plane_role role)
{
    assert(frustum->plane_count < FCULL_MAX_PLANES);
    fcull_plane *plane = &frustum->planes[frustum->plane_count++];
    *plane = normalised_plane(normal, offset, role);
    return plane;
}

void frustum_set_eye(fcull_frustum *frustum, vec3 eye)
{
    frustum->has_eye = true;
    memcpy(frustum->eye, eye.v, sizeof eye.v);
}

void frustum_from_lens(fcull_frustum *frustum, const lens_shape *lens)
{
    static const struct {
        fcull_plane_role role;
        int axis;
        double inward;
    } sides[] = {
        {FCULL_PLANE_LEFT, 0, 1},
        {FCULL_PLANE_RIGHT, 0, -1},
        {FCULL_PLANE_BOTTOM, 1, 1},
        {FCULL_PLANE_TOP, 1, -1},
    };
    frustum_init(frustum);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const int axis = sides[i].axis;
        /* How far this edge of the picture lies outward from the line of sight. */
        const double edge = lens->half_size[axis] * (1 - 2 * sides[i].inward * lens->shift[axis]);
        vec3 normal = {{0, 0, lens->perspective ? -edge : 0}};
        normal.v[axis] = sides[i].inward;
        frustum_add_plane(frustum, normal, lens->perspective ? 0 : edge, sides[i].role);
    }
    frustum_add_plane(frustum, (vec3){{0, 0, -1}}, -lens->near, FCULL_PLANE_NEAR);
    if (lens->far < DBL_MAX)
        frustum_add_plane(frustum, (vec3){{0, 0, 1}}, lens->far, FCULL_PLANE_FAR);
}

bool lens_projection(const lens_shape *lens, double m[16])
{
    const double near = lens->near, far = lens->far;
    const bool endless = far >= DBL_MAX;
    if (lens->perspective ? near == 0 : endless)
        return false;
    memset(m, 0, 16 * sizeof *m);
    m[0] = 1 / lens->half_size[0];
    m[5] = 1 / lens->half_size[1];
    if (lens->perspective) {
        const double stretch = endless ? 1 : far / (far - near);
        m[8] = 2 * lens->shift[0];
        m[9] = 2 * lens->shift[1];
        m[10] = 1 - 2 * stretch;
        m[11] = -1;
        m[14] = -2 * near * stretch;
    } else {
        m[10] = -2 / (far - near);
        m[12] = -2 * lens->shift[0];
        m[13] = -2 * lens->shift[1];
        m[14] = -(far + near) / (far - near);
        m[15] = 1;
    }
    return all_finite(m, 16);
}

bool frustum_place(fcull_frustum *frustum, const affine *view, vec3 eye, fcull_error *error)
{
    for (size_t i = 0; i < frustum->plane_count; i++) {
        fcull_plane *plane = &frustum->planes[i];
        const vec3 normal = affine_pull_back(view, vec3_from(plane->normal));
        const double offset = plane_distance(plane, view->origin);
        *plane = normalised_plane(normal, offset, plane->role);
        if (!all_finite(plane->normal, 3) || !isfinite(offset))
            return fail(error, "the camera's numbers are too large");
        plane->tolerance += ROUNDING_ALLOWANCE * vec3_max_abs(eye);
    }
    frustum_set_eye(frustum, eye);
    return true;
}

/* Finds the point p where normals[i] . p + offsets[i] is zero for all three i. */
static bool solve(const vec3 normals[3], vec3 offsets, vec3 *point)
{
    const affine transposed = {{normals[0], normals[1], normals[2]}, {{0}}};
    affine inverse;
    if (!affine_invert(&transposed, &inverse))
        return false;
    *point = affine_pull_back(&inverse, vec3_scale(offsets, -1));
    return all_finite(point->v, 3);
}

bool planes_meet(const fcull_plane *a, const fcull_plane *b, const fcull_plane *c, vec3 *point)
{
    const vec3 normals[3] = {vec3_from(a->normal), vec3_from(b->normal), vec3_from(c->normal)};
    return solve(normals, (vec3){{a->offset, b->offset, c->offset}}, point);
}

/* The method of Gribb and Hartmann. Each face of the clip volume is an inequality such as
 * x + w >= 0, so its plane is a sum of one row of the matrix and the w row. */
static bool extract_planes(fcull_frustum *frustum, const double m[16], double near_z, double far_z,
                           fcull_error *error)
{
    const double deeper = far_z > near_z ? 1 : -1;
    const struct {
        fcull_plane_role role;
        int row;
        double sign, w_share;
    } faces[] = {
        {FCULL_PLANE_LEFT, 0, 1, 1},
        {FCULL_PLANE_RIGHT, 0, -1, 1},
        {FCULL_PLANE_BOTTOM, 1, 1, 1},
        {FCULL_PLANE_TOP, 1, -1, 1},
        {FCULL_PLANE_NEAR, 2, deeper, -deeper * near_z},
        {FCULL_PLANE_FAR, 2, -deeper, deeper * far_z},
    };
    frustum_init(frustum);
    for (int i = 0; i < 6; i++) {
        double plane[4];
        for (int k = 0; k < 4; k++)
            plane[k] = fma(faces[i].w_share, m[4 * k + 3], faces[i].sign * m[4 * k + faces[i].row]);
        if (!all_finite(plane, 4))
            return fail(error, "the projection's numbers are too large");
        /* An infinite far plane has no normal, and drops out. */
        if (vec3_max_abs(vec3_from(plane)) > 0)
            frustum_add_plane(frustum, vec3_from(plane), plane[3], faces[i].role);
        else if (plane[3] < 0)
            return fail(error, "the frustum is empty; check depth_range");
    }
    return true;
}

/* Puts the eye at the apex of a perspective matrix: the point that it sends to x = y = w = 0. */
static void find_apex(fcull_frustum *frustum, const double m[16])
{
    const vec3 rows[3] = {{{m[0], m[4], m[8]}}, {{m[1], m[5], m[9]}}, {{m[3], m[7], m[11]}}};
    vec3 apex;
    if (solve(rows, (vec3){{m[12], m[13], m[15]}}, &apex))
        frustum_set_eye(frustum, apex);
}

bool fcull_frustum_from_matrices(fcull_frustum *frustum, const double projection[16],
                                 const double view[16], double near_z, double far_z,
                                 fcull_error *error)
{
    if (!isfinite(near_z) || !isfinite(far_z) || near_z == far_z)
        return fail(error, "depth_range needs two different numbers");
    if (!all_finite(projection, 16) || matrix_is_singular(projection))
        return fail(error, "the projection is singular");
    fcull_frustum made;
    if (!extract_planes(&made, projection, near_z, far_z, error))
        return false;
    if (view) {
        const affine to_camera = affine_from_matrix(view);
        affine to_world;
        if (!matrix_is_affine(view) || !affine_invert(&to_camera, &to_world))
            return fail(error, "the view matrix is singular or not affine");
        if (!frustum_place(&made, &to_camera, to_world.origin, error))
            return false;
    } else {
        find_apex(&made, projection);
    }
    frustum_copy(frustum, &made);
    return true;
}

bool fcull_frustum_from_planes(fcull_frustum *frustum, const double *planes, size_t count,
                               fcull_error *error)
{
    if (count < 1 || count > FCULL_MAX_PLANES)
        return fail(error, "planes takes 1 to %d planes, not %zu", FCULL_MAX_PLANES, count);
    for (size_t i = 0; i < count; i++) {
        if (!all_finite(planes + 4 * i, 4) || vec3_max_abs(vec3_from(planes + 4 * i)) == 0)
            return fail(error, "plane %zu needs finite numbers and a normal that is not zero",
                        i + 1);
    }
    frustum_init(frustum);
    for (size_t i = 0; i < count; i++)
        frustum_add_plane(frustum, vec3_from(planes + 4 * i), planes[4 * i + 3], FCULL_PLANE_OTHER);
    return true;
}

const char *plane_name(const fcull_frustum *frustum, size_t plane, char buffer[PLANE_NAME_SIZE])
{
    if (frustum->planes[plane].name)
        return frustum->planes[plane].name;
    snprintf(buffer, PLANE_NAME_SIZE, "plane %u", (unsigned)plane + 1);
    return buffer;
}

bool frustum_find_roles(const fcull_frustum *frustum, const fcull_plane *roles[PLANE_ROLE_COUNT])
{
    for (int role = 0; role < PLANE_ROLE_COUNT; role++)
        roles[role] = NULL;
    for (size_t i = 0; i < frustum->plane_count; i++)
        roles[frustum->planes[i].role] = &frustum->planes[i];
    return roles[FCULL_PLANE_LEFT] && roles[FCULL_PLANE_RIGHT] && roles[FCULL_PLANE_BOTTOM] &&
           roles[FCULL_PLANE_TOP] && roles[FCULL_PLANE_NEAR];
}
