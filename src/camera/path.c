#include "camera/path.h"

#include "base/error.h"
#include "base/memory.h"
#include "camera/axes.h"
#include "camera/camera_frustum.h"
#include "geometry/path_volume.h"

struct path_stepper {
    camera_path path;
    written_camera zoomed; /* a copy that owns nothing, with the field of view that `lens` has */
    double lens_degrees;   /* the written one */
    double extent;
    path_lens lens;
    pose_samples samples; /* of the latest step; kept so that its memory is used again */
};

size_t path_step_count(const written_camera *written)
{
    return camera_has(written, CAMERA_STEPS) ? written->steps : written->waypoint_count - 1;
}

static bool check_waypoint(const written_camera *written, const waypoint *point, fcull_error *error)
{
    if (point->fov_degrees != 0 && !camera_has(written, CAMERA_PERSPECTIVE))
        return fail(error, "a field of view needs a perspective lens");
    if (point->fov_degrees != 0 && greater(fabs(written->shift[0]), fabs(written->shift[1])) > 0.5)
        return fail(error, "a lens that is shifted by more than half its picture cannot zoom");
    if (!(point->fov_degrees >= 0 && point->fov_degrees < 180))
        return fail(error, "the field of view (%.9g) must be between 0 and 180 degrees",
                    point->fov_degrees);
    const vec3 up = vec3_max_abs(point->up) > 0 ? point->up : camera_up(written);
    affine pose;
    return camera_look_at(written, point->position, point->target, up, &pose, error);
}

static bool make_lens(path_stepper *stepper, fcull_error *error)
{
    fcull_frustum local;
    if (!camera_local_frustum(&stepper->zoomed, &local, error))
        return false;
    path_lens_make(&stepper->lens, &local, stepper->extent);
    return true;
}

/* Also finds the box around all positions and targets. */
static bool check_waypoints(const written_camera *written, aabb *extent, fcull_error *error)
{
    *extent = aabb_empty();
    for (size_t i = 0; i < written->waypoint_count; i++) {
        const waypoint *point = &written->path[i];
        aabb_include(extent, &(aabb){point->position, point->position});
        aabb_include(extent, &(aabb){point->target, point->target});
        if (aabb_max_abs(extent) > MAX_PATH_COORDINATE)
            return fail(error, "path[%zu]: a coordinate is past the limit of %g", i,
                        MAX_PATH_COORDINATE);
        if (!check_waypoint(written, point, error))
            return fail_within(error, "path[%zu]", i);
    }
    return true;
}

path_stepper *path_open(const written_camera *written, fcull_error *error)
{
    aabb extent;
    if (!check_waypoints(written, &extent, error))
        return NULL;
    path_stepper *stepper = allocate(1, sizeof *stepper);
    if (!stepper) {
        (void)fail_memory(error);
        return NULL;
    }
    stepper->path = (camera_path){
        .points = written->path,
        .point_count = written->waypoint_count,
        .up = vec3_unit(camera_up(written)),
        .steps = path_step_count(written),
    };
    stepper->samples = (pose_samples){0};
    stepper->zoomed = *written;
    stepper->lens_degrees = written->fov_degrees;
    stepper->extent = vec3_length(vec3_sub(extent.max, extent.min));
    if (make_lens(stepper, error))
        return stepper;
    path_close(stepper);
    return NULL;
}

bool path_step(path_stepper *stepper, size_t step, fcull_frustum *frustum, fcull_error *error)
{
    /* A wider lens holds a narrower one, since its picture holds the line of sight. */
    const double widest = path_widest_fov(&stepper->path, step, stepper->lens_degrees);
    if (widest != stepper->zoomed.fov_degrees) {
        stepper->zoomed.fov_degrees = widest;
        if (!make_lens(stepper, error))
            return false;
    }
    if (!path_sample_step(&stepper->samples, &stepper->path, step))
        return fail_memory(error);
    frustum_from_samples(frustum, &stepper->lens, &stepper->samples);
    return true;
}

eye_track path_eye_track(const path_stepper *stepper)
{
    return samples_eye_track(&stepper->samples);
}

void path_close(path_stepper *stepper)
{
    if (stepper)
        release(stepper->samples.poses);
    release(stepper);
}
