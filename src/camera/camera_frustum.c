#include "camera/camera_frustum.h"

#include <string.h>

#include "base/error.h"
#include "camera/axes.h"
#include "geometry/region.h"

static double far_distance(const written_camera *written)
{
    return camera_has(written, CAMERA_FAR) ? written->far : HUGE_VAL;
}

void lens_apply_overscan(const written_camera *written, lens_shape *lens)
{
    for (int axis = 0; axis < 2; axis++) {
        lens->half_size[axis] *= camera_overscan_factor(written);
        lens->shift[axis] /= camera_overscan_factor(written);
    }
}

/* Its matrix, with overscan, which shrinks x and y in clip space. */
static void find_matrix(const written_camera *written, double matrix[16])
{
    for (int i = 0; i < 16; i++)
        matrix[i] = written->projection[i] / (i % 4 < 2 ? camera_overscan_factor(written) : 1);
}

static lens_shape shape_of_lens(const written_camera *written)
{
    lens_shape lens = {
        .perspective = camera_has(written, CAMERA_PERSPECTIVE),
        .half_size = {written->width / 2, written->height / 2},
        .shift = {written->shift[0], written->shift[1]},
        .near = written->near,
        .far = far_distance(written),
    };
    if (lens.perspective) {
        const double slope = tan(written->fov_degrees / 2 * RADIANS_PER_DEGREE);
        const bool vertical = camera_has(written, CAMERA_FOV_Y);
        lens.half_size[0] = vertical ? slope * written->aspect : slope;
        lens.half_size[1] = vertical ? slope : slope / written->aspect;
    }
    lens_apply_overscan(written, &lens);
    return lens;
}

static bool check_lens(const written_camera *written, const lens_shape *lens, fcull_error *error)
{
    if (!(lens->far > lens->near))
        return fail(error, "far (%.9g) must exceed near (%.9g)", lens->far, lens->near);
    if (lens->perspective) {
        if (!(written->fov_degrees > 0 && written->fov_degrees < 180))
            return fail(error, "the field of view (%.9g) must be between 0 and 180 degrees",
                        written->fov_degrees);
        if (!(written->aspect > 0) || written->near < 0)
            return fail(error, "aspect must be positive, and near not negative");
    } else if (!(written->width > 0 && written->height > 0)) {
        return fail(error, "width and height must be positive");
    }
    if (!all_finite(lens->half_size, 2))
        return fail(error, "aspect is out of range");
    for (int axis = 0; axis < 2; axis++) {
        if (!isfinite(lens->half_size[axis] * (1 + 2 * fabs(lens->shift[axis]))))
            return fail(error, "shift is out of range");
    }
    return true;
}

/* The planes of a lens or of either kind of matrix, in the space that it works in. */
static bool unposed_frustum(const written_camera *written, fcull_frustum *frustum,
                            fcull_error *error)
{
    if (camera_has_matrix(written)) {
        double matrix[16];
        find_matrix(written, matrix);
        return fcull_frustum_from_matrices(frustum, matrix, NULL, written->depth_range[0],
                                           written->depth_range[1], error);
    }
    const lens_shape lens = shape_of_lens(written);
    if (!check_lens(written, &lens, error))
        return false;
    frustum_from_lens(frustum, &lens);
    return true;
}

bool camera_local_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    affine axes;
    if (!unposed_frustum(written, frustum, error) || !camera_lens_axes(written, &axes, error))
        return false;
    for (size_t i = 0; i < frustum->plane_count; i++) {
        double *normal = frustum->planes[i].normal;
        const vec3 turned = affine_direction(&axes, vec3_from(normal));
        memcpy(normal, turned.v, sizeof turned.v);
    }
    return true;
}

/* Finds the transforms between the world and pose space, both ways. */
static bool find_pose(const written_camera *written, affine *view, affine *world,
                      fcull_error *error)
{
    if (camera_has(written, CAMERA_VIEW)) {
        *view = affine_from_matrix(written->pose);
        if (!affine_invert(view, world))
            return fail(error, "the view matrix is singular");
        return true;
    }
    if (camera_has(written, CAMERA_WORLD))
        *world = affine_from_matrix(written->pose);
    else if (!camera_look_at(written, written->position, written->target, camera_up(written), world,
                             error))
        return false;
    if (!affine_invert(world, view))
        return fail(error, "the world matrix is singular");
    return true;
}

static bool posed_frustum(const written_camera *written, fcull_frustum *frustum, affine *view,
                          fcull_error *error)
{
    affine world_to_pose, pose_to_world, lens_to_pose;
    if (!find_pose(written, &world_to_pose, &pose_to_world, error) ||
        !unposed_frustum(written, frustum, error) ||
        !camera_lens_axes(written, &lens_to_pose, error))
        return false;
    const affine pose_to_lens = affine_transpose(&lens_to_pose);
    *view = affine_compose(&pose_to_lens, &world_to_pose);
    if (camera_has_target(written) || camera_has(written, CAMERA_PROJECTION))
        return frustum_place(frustum, view, pose_to_world.origin, error);
    /* A lens goes to pose space first and to the world second. One move would do, but it rounds
     * differently, and the planes' last digits appear in reports that users have saved. */
    return frustum_place(frustum, &pose_to_lens, lens_to_pose.origin, error) &&
           frustum_place(frustum, &world_to_pose, pose_to_world.origin, error);
}

static bool region_frustum(const written_camera *written, fcull_frustum *frustum,
                           fcull_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const double min = written->region.min.v[axis], max = written->region.max.v[axis];
        const char letter = "xyz"[axis];
        if (min > max)
            return fail(error, "the region's min.%c (%.9g) exceeds its max.%c (%.9g)", letter, min,
                        letter, max);
    }
    frustum_from_region(frustum, &written->region, written->max_distance);
    return true;
}

/* A role that several planes share, as on a turning step of a path, names none of them. */
static void assign_roles(const written_camera *written, fcull_frustum *frustum)
{
    size_t holders[PLANE_ROLE_COUNT] = {0};
    for (size_t i = 0; i < frustum->plane_count; i++)
        holders[written->plane_roles[i]]++;
    for (size_t i = 0; i < frustum->plane_count; i++) {
        const fcull_plane_role role = written->plane_roles[i];
        frustum->planes[i].role = role;
        frustum->planes[i].name = holders[role] == 1 ? PLANE_ROLE_NAMES[role] : NULL;
    }
}

bool camera_frustum(const written_camera *written, fcull_frustum *frustum, affine *view,
                    fcull_error *error)
{
    if (camera_needs_pose(written))
        return posed_frustum(written, frustum, view, error);
    *view = affine_identity();
    if (camera_has(written, CAMERA_REGION))
        return region_frustum(written, frustum, error);
    if (camera_has(written, CAMERA_PLANES)) {
        if (!fcull_frustum_from_planes(frustum, written->planes, written->plane_count, error))
            return false;
        if (camera_has(written, CAMERA_PLANE_ROLES))
            assign_roles(written, frustum);
    } else if (!unposed_frustum(written, frustum, error)) {
        return false;
    }
    if (camera_has(written, CAMERA_POSITION))
        frustum_set_eye(frustum, written->position);
    return true;
}

bool camera_projection(const written_camera *written, double projection[16], double depth_range[2])
{
    if (camera_has_matrix(written)) {
        find_matrix(written, projection);
        memcpy(depth_range, written->depth_range, sizeof written->depth_range);
        return true;
    }
    if (!camera_needs_pose(written))
        return false;
    const lens_shape lens = shape_of_lens(written);
    depth_range[0] = -1;
    depth_range[1] = 1;
    return lens_projection(&lens, projection);
}

bool camera_apply_rules(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    if (camera_has(written, CAMERA_EYE))
        frustum_set_eye(frustum, written->eye);
    /* Engines write 0 for no limit. A region's 0 is a real distance, but is in its frustum already.
     */
    if (camera_has(written, CAMERA_MAX_DISTANCE) && written->max_distance > 0) {
        if (!frustum->has_eye)
            return fail(error, "max_distance needs an eye to measure from; give the camera one");
        /* An eye that moves has a radius already, and the distance counts from anywhere in it. */
        frustum->max_distance =
            lesser(frustum->max_distance, written->max_distance + frustum->eye_radius);
    }
    if (camera_has(written, CAMERA_EYE_RADIUS))
        frustum->eye_radius += written->eye_radius;
    if (camera_has(written, CAMERA_LAYERS))
        frustum->layers = written->layers;
    return true;
}
