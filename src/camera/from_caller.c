#include "camera/from_caller.h"

#include <float.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "camera/camera_frustum.h"
#include "camera/path.h"
#include "geometry/casters.h"

#define BIT(field) CAMERA_BIT(CAMERA_##field)

static bool take_lens(written_camera *written, const fcull_lens *lens, fcull_error *error)
{
    const double numbers[] = {lens->fov_y_degrees, lens->fov_x_degrees, lens->aspect,
                              lens->width,         lens->height,        lens->near_distance,
                              lens->shift[0],      lens->shift[1]};
    if (!all_finite(numbers, COUNT_OF(numbers)))
        return fail(error, "the lens's numbers must be finite, except for far_distance");
    if (lens->orthographic) {
        written->given |= BIT(ORTHOGRAPHIC) | BIT(WIDTH) | BIT(HEIGHT);
        written->width = lens->width;
        written->height = lens->height;
    } else {
        written->given |= BIT(PERSPECTIVE) | BIT(ASPECT);
        written->aspect = lens->aspect;
        if (lens->fov_y_degrees != 0) {
            written->given |= BIT(FOV_Y);
            written->fov_degrees = lens->fov_y_degrees;
        }
        if (lens->fov_x_degrees != 0) {
            written->given |= BIT(FOV_X);
            written->fov_degrees = lens->fov_x_degrees;
        }
    }
    written->given |= BIT(NEAR);
    written->near = lens->near_distance;
    if (lens->far_distance != HUGE_VAL) {
        written->given |= BIT(FAR);
        written->far = lens->far_distance;
    }
    if (lens->shift[0] != 0 || lens->shift[1] != 0) {
        written->given |= BIT(SHIFT);
        memcpy(written->shift, lens->shift, sizeof written->shift);
    }
    return true;
}

static bool take_axes(written_camera *written, const double forward[3], const double up[3],
                      fcull_error *error)
{
    if (!all_finite(forward, 3) || !all_finite(up, 3))
        return fail(error, "forward and up must be finite");
    written->forward = vec3_from(forward);
    written->up = vec3_from(up);
    if (vec3_max_abs(written->forward) > 0)
        written->given |= BIT(FORWARD);
    if (vec3_max_abs(written->up) > 0)
        written->given |= BIT(UP);
    return true;
}

static bool take_pose(written_camera *written, const fcull_pose *pose, fcull_error *error)
{
    if (pose->view && pose->world)
        return fail(error, "a pose takes a view or a world matrix, not both");
    const double *matrix = pose->view ? pose->view : pose->world;
    if (matrix) {
        if (!all_finite(matrix, 16) || !matrix_is_affine(matrix))
            return fail(error, "the pose's matrix must be finite, affine and column-major");
        written->given |= pose->view ? BIT(VIEW) : BIT(WORLD);
        memcpy(written->pose, matrix, sizeof written->pose);
    } else {
        if (!all_finite(pose->position, 3) || !all_finite(pose->target, 3))
            return fail(error, "position and target must be finite");
        written->given |= BIT(POSITION) | BIT(TARGET);
        written->position = vec3_from(pose->position);
        written->target = vec3_from(pose->target);
    }
    return take_axes(written, pose->forward, pose->up, error);
}

bool camera_from_lens(written_camera *written, const fcull_lens *lens, const fcull_pose *pose,
                      fcull_error *error)
{
    *written = (written_camera){0};
    return take_lens(written, lens, error) && take_pose(written, pose, error) &&
           camera_check_form(written, error);
}

static bool check_frustum(const fcull_frustum *frustum, fcull_error *error)
{
    if (frustum->plane_count > FCULL_MAX_PLANES)
        return fail(error, "a frustum has at most %d planes", FCULL_MAX_PLANES);
    for (size_t i = 0; i < frustum->plane_count; i++) {
        if ((unsigned)frustum->planes[i].role >= PLANE_ROLE_COUNT)
            return fail(error, "plane %zu has an unknown role", i + 1);
    }
    if (!frustum->has_eye)
        return true;
    if (!all_finite(frustum->eye, 3))
        return fail(error, "the eye must be finite");
    if (!(frustum->eye_radius >= 0 && frustum->max_distance >= 0))
        return fail(error, "max_distance and eye_radius must not be negative");
    return true;
}

static bool take_planes(written_camera *written, const fcull_frustum *frustum, fcull_error *error)
{
    written->given |= BIT(PLANES);
    written->plane_count = max_size(frustum->plane_count, 1);
    written->planes = allocate_bytes(written->plane_count * 4 * sizeof *written->planes);
    if (!written->planes)
        return fail_memory(error);
    /* A written camera needs a plane, so a frustum without any gets one that holds everything. */
    static const double everything[4] = {0, 1, 0, DBL_MAX};
    memcpy(written->planes, everything, sizeof everything);
    for (size_t i = 0; i < frustum->plane_count; i++) {
        const fcull_plane *plane = &frustum->planes[i];
        double *numbers = &written->planes[4 * i];
        memcpy(numbers, plane->normal, sizeof plane->normal);
        /* A file cannot state a tolerance, so the plane moves out by it. */
        numbers[3] = plane->offset + plane->tolerance;
        written->plane_roles[i] = (uint8_t)plane->role;
        if (plane->role != FCULL_PLANE_OTHER)
            written->given |= BIT(PLANE_ROLES);
    }
    written->plane_role_count = (uint8_t)written->plane_count;
    return true;
}

static void take_rules(written_camera *written, const fcull_frustum *frustum)
{
    if (frustum->layers != UINT32_MAX) {
        written->given |= BIT(LAYERS);
        written->layers = frustum->layers;
    }
    if (!frustum->has_eye)
        return;
    written->given |= BIT(EYE);
    written->eye = vec3_from(frustum->eye);
    if (frustum->eye_radius > 0) {
        written->given |= BIT(EYE_RADIUS);
        written->eye_radius = frustum->eye_radius;
    }
    if (frustum->max_distance < HUGE_VAL) {
        written->given |= BIT(MAX_DISTANCE);
        /* A written 0 would mean no limit. */
        written->max_distance = greater(frustum->max_distance, DBL_MIN);
    }
}

bool camera_from_frustum(written_camera *written, const fcull_frustum *frustum, fcull_error *error)
{
    *written = (written_camera){0};
    if (!check_frustum(frustum, error) || !take_planes(written, frustum, error))
        return false;
    take_rules(written, frustum);
    return true;
}

/* Like camera_frustum, but leaves `frustum` as it was on failure. */
static bool give_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    fcull_frustum made;
    affine view;
    if (!camera_frustum(written, &made, &view, error))
        return false;
    frustum_copy(frustum, &made);
    return true;
}

bool fcull_frustum_from_lens(fcull_frustum *frustum, const fcull_lens *lens, const fcull_pose *pose,
                             fcull_error *error)
{
    written_camera written;
    return camera_from_lens(&written, lens, pose, error) && give_frustum(&written, frustum, error);
}

bool fcull_frustum_from_region(fcull_frustum *frustum, const double min[3], const double max[3],
                               double distance, fcull_error *error)
{
    if (!all_finite(min, 3) || !all_finite(max, 3))
        return fail(error, "the region's min and max must be finite");
    if (!(distance >= 0))
        return fail(error, "the region's distance must not be negative");
    const written_camera written = {
        .given = BIT(REGION) | BIT(REGION_MIN) | BIT(REGION_MAX) | BIT(MAX_DISTANCE),
        .region = {vec3_from(min), vec3_from(max)},
        .max_distance = lesser(distance, DBL_MAX),
    };
    return give_frustum(&written, frustum, error);
}

static bool take_path(written_camera *written, const fcull_path *path, fcull_error *error)
{
    if (path->waypoint_count < 2)
        return fail(error, "a path needs two or more waypoints");
    if (path->steps < 1 || path->steps > FCULL_MAX_CAMERAS)
        return fail(error, "a path needs from 1 to %d steps", FCULL_MAX_CAMERAS);
    written->given |= BIT(PATH) | BIT(STEPS);
    written->steps = (uint32_t)path->steps;
    written->waypoint_count = path->waypoint_count;
    written->path = allocate(path->waypoint_count, sizeof *written->path);
    if (!written->path)
        return fail_memory(error);
    for (size_t i = 0; i < path->waypoint_count; i++) {
        const fcull_waypoint *point = &path->waypoints[i];
        if (!all_finite(point->position, 3) || !all_finite(point->target, 3))
            return fail(error, "path[%zu]: position and target must be finite", i);
        if (!all_finite(point->up, 3))
            return fail(error, "path[%zu]: up must be finite", i);
        written->path[i] = (waypoint){.position = vec3_from(point->position),
                                      .target = vec3_from(point->target),
                                      .up = vec3_from(point->up),
                                      .fov_degrees = point->fov_degrees};
    }
    return take_axes(written, path->forward, path->up, error);
}

static bool give_steps(const written_camera *written, fcull_frustum *steps, fcull_error *error)
{
    path_stepper *stepper = path_open(written, error);
    bool ok = stepper != NULL;
    for (size_t step = 0; ok && step < written->steps; step++)
        ok = path_step(stepper, step, &steps[step], error);
    path_close(stepper);
    return ok;
}

bool fcull_frusta_from_path(fcull_frustum *steps, const fcull_lens *lens, const fcull_path *path,
                            fcull_error *error)
{
    written_camera written = {0};
    const bool ok = take_lens(&written, lens, error) && take_path(&written, path, error) &&
                    camera_check_form(&written, error) && give_steps(&written, steps, error);
    camera_free(&written);
    return ok;
}

bool fcull_frustum_of_casters(fcull_frustum *casters, const fcull_frustum *viewer,
                              const fcull_light *light, fcull_error *error)
{
    if (!check_frustum(viewer, error))
        return false;
    const light_source source = {.directional = light->directional,
                                 .vector = vec3_from(light->vector)};
    if (!all_finite(light->vector, 3))
        return fail(error, "the light's vector must be finite");
    if (source.directional && vec3_max_abs(source.vector) == 0)
        return fail(error, "the light's direction must not be zero");
    fcull_frustum made; /* since `casters` may be `viewer` */
    frustum_of_casters(&made, viewer, source);
    frustum_copy(casters, &made);
    return true;
}
