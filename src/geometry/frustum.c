#include "geometry/frustum.h"

#include <assert.h>
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

void frustum_init(fcull_frustum *frustum)
{
    memset(frustum, 0, offsetof(fcull_frustum, planes));
    frustum->layers = UINT32_MAX;
    frustum->max_distance = HUGE_VAL;
}

static fcull_plane normalised_plane(vec3 normal, double offset, const char *name)
{
    if (vec3_max_abs(normal) > DBL_MAX / 2) {
        normal = vec3_scale(normal, 0.5);
        offset *= 0.5;
    }
    const vec3 unit = vec3_unit(normal);
    offset = clamp(offset / vec3_length(normal), -DBL_MAX / 2, DBL_MAX / 2);
    return (fcull_plane){
        {unit.v[0], unit.v[1], unit.v[2]}, offset, ROUNDING_ALLOWANCE * fabs(offset), name};
}

void frustum_add_plane(fcull_frustum *frustum, vec3 normal, double offset, const char *name)
{
    assert(frustum->plane_count < FCULL_MAX_PLANES);
    frustum->planes[frustum->plane_count++] = normalised_plane(normal, offset, name);
}

void frustum_set_eye(fcull_frustum *frustum, vec3 eye)
{
    frustum->has_eye = true;
    memcpy(frustum->eye, eye.v, sizeof eye.v);
}

void frustum_from_lens(fcull_frustum *frustum, const lens *optics)
{
    static const char *const sides[] = {"left", "right", "bottom", "top"};
    frustum_init(frustum);
    for (int side = 0; side < 4; side++) {
        const double half = side < 2 ? optics->half_width : optics->half_height;
        vec3 normal = {{0, 0, optics->perspective ? -half : 0}};
        normal.v[side / 2] = side % 2 ? -1 : 1;
        frustum_add_plane(frustum, normal, optics->perspective ? 0 : half, sides[side]);
    }
    frustum_add_plane(frustum, (vec3){{0, 0, -1}}, -optics->near, "near");
    if (optics->far < DBL_MAX)
        frustum_add_plane(frustum, (vec3){{0, 0, 1}}, optics->far, "far");
}

void frustum_place(fcull_frustum *frustum, const affine *view, const affine *world)
{
    for (size_t i = 0; i < frustum->plane_count; i++) {
        fcull_plane *plane = &frustum->planes[i];
        *plane = normalised_plane(affine_pull_back(view, vec3_from(plane->normal)),
                                  plane_distance(plane, view->origin), plane->name);
        plane->tolerance += ROUNDING_ALLOWANCE * vec3_max_abs(world->origin);
    }
    frustum_set_eye(frustum, world->origin);
}

/* The point where the three linear forms normal . p + offset vanish. */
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

/* Gribb and Hartmann: each face of the clip volume is a row of the matrix against its w row. */
static bool extract_planes(fcull_frustum *frustum, const double m[16], double near_z, double far_z,
                           fcull_error *error)
{
    const double deeper = far_z > near_z ? 1 : -1;
    const struct {
        const char *name;
        int row;
        double sign, w_share;
    } faces[] = {
        {"left", 0, 1, 1},
        {"right", 0, -1, 1},
        {"bottom", 1, 1, 1},
        {"top", 1, -1, 1},
        {"near", 2, deeper, -deeper * near_z},
        {"far", 2, -deeper, deeper * far_z},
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
            frustum_add_plane(frustum, vec3_from(plane), plane[3], faces[i].name);
        else if (plane[3] < 0)
            return fail(error, "the frustum is empty; check depth_range");
    }
    return true;
}

/* A perspective matrix sends its apex to x = y = w = 0. */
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
        frustum_place(&made, &to_camera, &to_world);
    } else {
        find_apex(&made, projection);
    }
    *frustum = made;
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
        frustum_add_plane(frustum, vec3_from(planes + 4 * i), planes[4 * i + 3], NULL);
    return true;
}

const char *plane_name(const fcull_frustum *frustum, size_t plane, char buffer[PLANE_NAME_SIZE])
{
    if (frustum->planes[plane].name)
        return frustum->planes[plane].name;
    snprintf(buffer, PLANE_NAME_SIZE, "plane %u", (unsigned)plane + 1);
    return buffer;
}
