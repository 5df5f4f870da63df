#include "camera/path.h"

#include "base/error.h"
#include "base/memory.h"
#include "camera/axes.h"
#include "camera/camera_frustum.h"
#include "geometry/path_volume.h"

struct path_stepper {
    camera_path path;
    path_lens lens;
    pose_samples samples; /* of the latest step; kept so that its memory is used again */
};

size_t path_step_count(const written_camera *written)
{
    return camera_has(written, CAMERA_STEPS) ? written->steps : written->waypoint_count - 1;
}

/* The distance from the eye to the farthest corner of the picture on the near plane, or HUGE_VAL if
 * the lines of sight do not start at the eye. */
static double near_reach(const written_camera *written)
{
    fcull_frustum local;
    if (!camera_local_frustum(written, &local, NULL))
        return HUGE_VAL;
    const fcull_plane *planes = local.planes;
    double reach = 0;
    for (int corner = 0; corner < 4; corner++) {
        const fcull_plane *beside = &planes[corner % 2], *above = &planes[2 + corner / 2];
        vec3 point;
        if (beside->offset != 0 || above->offset != 0 ||
            !planes_meet(beside, above, &planes[4], &point))
            return HUGE_VAL;
        reach = greater(reach, vec3_length(point));
    }
    return reach;
}

fcull_track path_track(const written_camera *written, size_t step)
{
    const double reach = near_reach(written);
    if (reach == HUGE_VAL)
        return (fcull_track){0};
    const double segments = (double)written->waypoint_count - 1;
    const double steps = (double)path_step_count(written);
    return (fcull_track){.points = {&written->path->position, sizeof *written->path},
                         .start = (double)step * segments / steps,
                         .end = (double)(step + 1) * segments / steps,
                         .near_reach = reach, .far_distance = written->far};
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
        affine pose;
        if (!camera_look_at(written, point->position, point->target, &pose, error))
            return fail_within(error, "path[%zu]", i);
    }
    return true;
}

path_stepper *path_open(const written_camera *written, fcull_error *error)
{
    aabb extent;
    fcull_frustum local;
    if (!check_waypoints(written, &extent, error) || !camera_local_frustum(written, &local, error))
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
    /* The lens's reach suggests how wide objects are, unless its far plane is very remote. So the
     * width that steps allow for is also limited by the size of the path. */
    const double diagonal = vec3_length(vec3_sub(extent.max, extent.min));
    path_lens_make(&stepper->lens, &local, diagonal / 4);
    return stepper;
}

bool path_step(path_stepper *stepper, size_t step, fcull_frustum *frustum, fcull_error *error)
{
    if (!path_sample_step(&stepper->samples, &stepper->path, step))
        return fail_memory(error);
    frustum_from_samples(frustum, &stepper->lens, &stepper->samples);
    return true;
}

void path_close(path_stepper *stepper)
{
    if (stepper)
        release(stepper->samples.poses);
    release(stepper);
}
