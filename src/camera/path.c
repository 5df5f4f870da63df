#include "camera/path.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

size_t path_step_count(const written_camera *written)
{
    return camera_has(written, CAMERA_STEPS) ? written->steps : written->waypoint_count - 1;
}

bool path_open(path_sweeper *sweeper, const written_camera *written, fcull_error *error)
{
    aabb extent = aabb_empty();
    for (size_t i = 0; i < written->waypoint_count; i++) {
        const waypoint *point = &written->path[i];
        aabb_include(&extent, &(aabb){point->position, point->position});
        aabb_include(&extent, &(aabb){point->target, point->target});
        if (aabb_max_abs(&extent) > SWEEP_LIMIT)
            return fail(error, "path[%zu]: a coordinate is past the limit of %g", i, SWEEP_LIMIT);
        affine pose;
        if (!camera_look_at(written, point->position, point->target, &pose, error))
            return fail_within(error, "path[%zu]", i);
    }
    fcull_frustum local;
    if (!camera_local_frustum(written, &local, error))
        return false;
    /* A remote far plane says nothing of the size of things, so the path's size has a say too. */
    const double diagonal = vec3_length(vec3_sub(extent.max, extent.min));
    swept_lens_make(&sweeper->optics, &local, diagonal / 4);
    sweeper->path = (camera_path){written->path, written->waypoint_count,
                                  vec3_unit(camera_up(written)), path_step_count(written)};
    sweeper->moves = (camera_motion){0};
    return true;
}

bool path_step(path_sweeper *sweeper, size_t step, fcull_frustum *frustum, fcull_error *error)
{
    if (!motion_sample(&sweeper->moves, &sweeper->path, step))
        return fail_memory(error);
    frustum_from_sweep(frustum, &sweeper->optics, &sweeper->moves);
    return true;
}

void path_close(path_sweeper *sweeper)
{
    release(sweeper->moves.poses);
}
