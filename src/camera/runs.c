#include "camera/runs.h"

#include "camera/camera_frustum.h"
#include "camera/flight.h"
#include "camera/path.h"

/* `local` is the frustum in camera space. */
static bool measure_lens(run_walk *walk, const fcull_frustum *local)
{
    const fcull_plane *roles[PLANE_ROLE_COUNT];
    if (!frustum_find_roles(local, roles))
        return false;
    for (int corner = 0; corner < 4; corner++) {
        const fcull_plane *beside = roles[FCULL_PLANE_LEFT + corner % 2];
        const fcull_plane *above = roles[FCULL_PLANE_BOTTOM + corner / 2];
        vec3 point;
        if (beside->offset != 0 || above->offset != 0 ||
            !planes_meet(beside, above, roles[FCULL_PLANE_NEAR], &point))
            return false;
        walk->near_reach = greater(walk->near_reach, vec3_length(point));
    }
    walk->far_distance = roles[FCULL_PLANE_FAR] ? roles[FCULL_PLANE_FAR]->offset : HUGE_VAL;
    return walk->near_reach > 0 && walk->far_distance > 0;
}

bool runs_of_step(run_walk *walk, const written_camera *written, size_t step)
{
    const camera_path path = {.points = written->path,
                              .point_count = written->waypoint_count,
                              .steps = path_step_count(written)};
    const double segments = (double)path.point_count - 1, steps = (double)path.steps;
    *walk = (run_walk){
        .written = written,
        .left = {(double)step * segments / steps, (double)(step + 1) * segments / steps}};
    written_camera zoomed = *written;
    zoomed.fov_degrees = path_widest_fov(&path, step, written->fov_degrees);
    fcull_frustum local;
    return camera_local_frustum(&zoomed, &local, NULL) && measure_lens(walk, &local);
}

bool runs_of_flight(run_walk *walk, const written_camera *written, const timeline *line,
                    interval time, uint32_t clip)
{
    if (time.start == -HUGE_VAL) /* nothing moves before 0, or after the last key */
        time = (interval){0, nextafter(line->end, HUGE_VAL)};
    *walk = (run_walk){.written = written, .line = line, .clip = clip, .left = time};
    lens_shape lens;
    double greatest_near;
    if (!flight_lens(written, line, &(flight_leg){time, clip}, &lens, &greatest_near))
        return false;
    lens.near = greatest_near;
    fcull_frustum local;
    frustum_from_lens(&local, &lens);
    return measure_lens(walk, &local);
}

/* These two give the run that starts what is left, and return where it ends. */
static double run_of_path(const run_walk *walk, eye_run *run)
{
    const double first = floor(walk->left.start), end = lesser(first + 1, walk->left.end);
    const waypoint *ends = &walk->written->path[(size_t)first];
    const vec3 way = vec3_sub(ends[1].position, ends[0].position);
    run->from = vec3_add(ends[0].position, vec3_scale(way, walk->left.start - first));
    run->to = vec3_add(ends[0].position, vec3_scale(way, end - first));
    return end;
}

static double run_of_flight(const run_walk *walk, eye_run *run, bool *is_straight)
{
    const timeline *line = walk->line;
    interval time = walk->left;
    for (uint32_t node = walk->written->flight->place.node; node != NO_RIG_NODE;
         node = line->nodes[node].parent) {
        const animation_track *track =
            timeline_find_track(line, line->nodes[node].tracks[NODE_TRANSLATION], walk->clip);
        const size_t passed = track ? keys_until(track->times, track->key_count, time.start) : 0;
        if (track && passed < track->key_count)
            time.end = lesser(time.end, (double)track->times[passed]);
    }
    const pose_bounds poses = flight_poses(walk->written, line, time, walk->clip);
    run->from = pose_bounds_at(&poses, -1).origin;
    run->to = pose_bounds_at(&poses, 1).origin;
    const double size = greater(vec3_max_abs(run->from), vec3_max_abs(run->to));
    *is_straight = vec3_max_abs(poses.max_shift) <= ROUNDING_ALLOWANCE * size;
    return time.end;
}

bool runs_next(run_walk *walk, eye_run *run)
{
    bool is_straight = true;
    walk->left.start = walk->line ? run_of_flight(walk, run, &is_straight) : run_of_path(walk, run);
    walk->is_done = walk->left.start >= walk->left.end;
    run->near_reach = walk->near_reach;
    run->far_distance = walk->far_distance;
    return is_straight;
}
