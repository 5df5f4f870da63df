/* How far a camera turns between two poses of one segment. The line of sight is linear in time, so
 * its direction runs one way along a great circle, through the angle `swing` between its ends. Its
 * part across `up` is linear too, so the camera's right axis runs one way around `up`, through the
 * angle `yaw` between its ends. The camera rolls at the rate of yaw times the sine of its pitch,
 * and that sine changes by no more than the swing. So its whole turning is at most
 *
 *     swing + yaw * min(1, |sine of the first pitch| + swing),
 *
 * and every pose between is within half of that of one end. Where the line of sight passes through
 * zero or `up`, the bound is at least pi however short the piece is, and the camera is taken to
 * face anywhere. If `up` changes too, look_turn_bound takes the place of this bound. */
#include "geometry/path_sampling.h"

#include <stdint.h>

#include "base/memory.h"
#include "geometry/frustum.h"

/* A piece of a step is halved until it turns less than FINE_TURN radians, or less than its share of
 * the step's turning, or it has been halved MAX_HALVINGS times. */
#define FINE_TURN 0.002
enum { PIECES_PER_STEP = 64, MAX_HALVINGS = 16 };

/* If a piece still turns more than the first, or rounding may have turned its ends by more than the
 * second, then the camera is taken to face anywhere. Both are in radians. */
#define MAX_PIECE_TURN 1.0
#define MAX_ROUNDING_ANGLE (FINE_TURN / 16)

typedef struct {
    affine pose;
    vec3 sight, up;
    double time;           /* from 0 to 1 in its segment */
    double rounding_angle; /* the most that rounding may have turned it */
} sample;

/* The way from one waypoint to the next. */
typedef struct {
    const waypoint *ends; /* two */
    vec3 ups[2];          /* unit */
    bool banks;           /* they differ */
    double max_coordinate;
    sample first, last; /* of the part that lies in the step */
} segment;

/* Finds the pose at a time in a segment. The line of sight is off by a few roundings of the
 * coordinates. That turns the pose by more, the shorter the line's part across `up` is. */
static sample sample_at(const segment *part, double time)
{
    const vec3 position = vec3_lerp(part->ends[0].position, part->ends[1].position, time);
    const vec3 sight =
        vec3_sub(vec3_lerp(part->ends[0].target, part->ends[1].target, time), position);
    const vec3 up = part->banks ? vec3_lerp(part->ups[0], part->ups[1], time) : part->ups[0];
    sample made = {.pose = affine_identity(),
                   .sight = sight,
                   .up = up,
                   .time = time,
                   .rounding_angle = HUGE_VAL};
    made.pose.origin = position;
    if (affine_look(&made.pose, position, sight, up))
        made.rounding_angle = 0x1p-46 * part->max_coordinate / vec3_length(vec3_cross(sight, up));
    return made;
}

static double angle_between(vec3 a, vec3 b)
{
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

/* Let both vectors change at a steady rate for one unit of time. The line of sight swings at no
 * more than its change over its length. The camera rolls at the rate at which up's part across the
 * line of sight turns. That part gains from up's own change, and from the swing times up's part
 * along the line. Neither part's length changes by more than `slack`. Swing and roll are about
 * perpendicular axes. */
double look_turn_bound(vec3 sight, vec3 up, double sight_change, double up_change)
{
    const double shortest_sight = vec3_length(sight) - sight_change;
    if (!(shortest_sight > 0))
        return HUGE_VAL;
    const double swing = sight_change / shortest_sight;
    const double slack = up_change + vec3_length(up) * swing;
    const vec3 forward = vec3_unit(sight);
    const double least_across = vec3_length(vec3_cross(forward, up)) - slack;
    const double most_along = fabs(vec3_dot(forward, up)) + slack;
    if (!(least_across > 0))
        return HUGE_VAL;
    return hypot(swing, (up_change + most_along * swing) / least_across);
}

/* Every pose between two samples is within half of this angle of one of them. */
static double turn_between(const segment *part, const sample *a, const sample *b)
{
    if (part->banks) {
        const double sight_change = vec3_length(vec3_sub(b->sight, a->sight)) / 2;
        const double up_change = vec3_length(vec3_sub(b->up, a->up)) / 2;
        const double from_an_end =
            greater(look_turn_bound(a->sight, a->up, sight_change, up_change),
                    look_turn_bound(b->sight, b->up, sight_change, up_change));
        return 2 * lesser(from_an_end, M_PI);
    }
    const vec3 up = part->ups[0];
    const double swing = angle_between(a->pose.axis[2], b->pose.axis[2]);
    const double yaw = angle_between(a->pose.axis[0], b->pose.axis[0]);
    return swing + yaw * lesser(1, fabs(vec3_dot(a->pose.axis[2], up)) + swing);
}

/* Time is counted in whole ticks, so that the steps meet exactly. A segment lasts as many ticks as
 * there are steps, and a step as many as there are segments. */
typedef struct {
    uint64_t begin, end; /* ticks */
    size_t first, last;  /* segments */
} step_span;

static step_span span_of_step(const camera_path *path, size_t step)
{
    const uint64_t segments = path->point_count - 1;
    const uint64_t begin = step * segments, end = begin + segments;
    return (step_span){.begin = begin,
                       .end = end,
                       .first = (size_t)(begin / path->steps),
                       .last = (size_t)((end - 1) / path->steps)};
}

/* The time from 0 to 1 in segment `index` that is nearest to a tick. */
static double time_in_segment(const camera_path *path, size_t index, uint64_t tick)
{
    const uint64_t start = (uint64_t)index * path->steps;
    return tick > start ? lesser((double)(tick - start) / (double)path->steps, 1) : 0;
}

/* Finds the part of segment `index` that lies in a step. */
static segment segment_in_step(const camera_path *path, size_t index, const step_span *step)
{
    segment part = {.ends = path->points + index};
    for (int i = 0; i < 2; i++) {
        part.ups[i] = vec3_max_abs(part.ends[i].up) > 0 ? vec3_unit(part.ends[i].up) : path->up;
        part.max_coordinate =
            greater(part.max_coordinate, greater(vec3_max_abs(part.ends[i].position),
                                                 vec3_max_abs(part.ends[i].target)));
    }
    part.banks = vec3_max_abs(vec3_sub(part.ups[1], part.ups[0])) > 0;
    part.first = sample_at(&part, time_in_segment(path, index, step->begin));
    part.last = sample_at(&part, time_in_segment(path, index, step->end));
    return part;
}

static bool append(pose_samples *samples, const sample *next)
{
    if (!RESERVE(samples->poses, samples->capacity, samples->count + 1))
        return false;
    samples->poses[samples->count++] = next->pose;
    return true;
}

/* Appends the poses after `a`, up to and including `b`. */
static bool sample_piece(pose_samples *samples, const segment *part, const sample *a,
                         const sample *b, int halvings)
{
    const double turn = turn_between(part, a, b);
    const double rounding_angle = a->rounding_angle + b->rounding_angle;
    const bool can_bound = rounding_angle < MAX_ROUNDING_ANGLE && samples->angle_error < HUGE_VAL;
    const double fine_enough = greater(FINE_TURN, samples->turn / PIECES_PER_STEP);
    if (can_bound && turn > fine_enough && halvings < MAX_HALVINGS) {
        const sample middle = sample_at(part, (a->time + b->time) / 2);
        return sample_piece(samples, part, a, &middle, halvings + 1) &&
               sample_piece(samples, part, &middle, b, halvings + 1);
    }
    if (can_bound && turn < MAX_PIECE_TURN) {
        /* Rounding affects the two ends, and also each of the three angles in `turn`. */
        samples->angle_error = greater(samples->angle_error, turn / 2 + 8 * rounding_angle);
    } else {
        samples->angle_error = HUGE_VAL;
    }
    return append(samples, b);
}

bool path_sample_step(pose_samples *samples, const camera_path *path, size_t step)
{
    const step_span span = span_of_step(path, step);
    *samples = (pose_samples){.poses = samples->poses, .capacity = samples->capacity};
    /* The whole turn comes first, because it decides how finely to sample. */
    for (size_t i = span.first; i <= span.last; i++) {
        const segment part = segment_in_step(path, i, &span);
        samples->turn += turn_between(&part, &part.first, &part.last);
        samples->max_coordinate = greater(samples->max_coordinate, part.max_coordinate);
    }
    for (size_t i = span.first; i <= span.last; i++) {
        const segment part = segment_in_step(path, i, &span);
        if (i == span.first && !append(samples, &part.first))
            return false;
        if (!sample_piece(samples, &part, &part.first, &part.last, 0))
            return false;
    }
    return true;
}

double path_widest_fov(const camera_path *path, size_t step, double lens_degrees)
{
    const step_span span = span_of_step(path, step);
    double widest = 0;
    for (size_t i = span.first; i <= span.last; i++) {
        const waypoint *ends = path->points + i;
        const double from = ends[0].fov_degrees != 0 ? ends[0].fov_degrees : lens_degrees;
        const double to = ends[1].fov_degrees != 0 ? ends[1].fov_degrees : lens_degrees;
        const double time = time_in_segment(path, i, to > from ? span.end : span.begin);
        widest = greater(widest, from + time * (to - from));
    }
    return widest;
}

/* The distance from a segment is convex, so no line between samples strays more than they do. */
eye_track samples_eye_track(const pose_samples *samples)
{
    eye_track track = {.from = samples->poses[0].origin,
                       .to = samples->poses[samples->count - 1].origin};
    const vec3 way = vec3_sub(track.to, track.from);
    const double length_squared = vec3_dot(way, way);
    for (size_t i = 1; i + 1 < samples->count; i++) {
        const vec3 offset = vec3_sub(samples->poses[i].origin, track.from);
        const double along = length_squared > 0 ? vec3_dot(offset, way) / length_squared : 0;
        const vec3 aside = vec3_sub(offset, vec3_scale(way, clamp(along, 0, 1)));
        track.stray = greater(track.stray, vec3_length(aside));
    }
    track.stray +=
        vec3_length(samples->position_error) + ROUNDING_ALLOWANCE * samples->max_coordinate;
    return track;
}

aabb samples_box(const pose_samples *samples)
{
    aabb box = aabb_empty();
    for (size_t i = 0; i < samples->count; i++)
        aabb_include(&box, &(aabb){samples->poses[i].origin, samples->poses[i].origin});
    return (aabb){vec3_sub(box.min, samples->position_error),
                  vec3_add(box.max, samples->position_error)};
}
