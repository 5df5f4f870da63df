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
 * face anywhere. */
#include "geometry/path_sampling.h"

#include <stdint.h>

#include "base/memory.h"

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
    double time;           /* from 0 to 1 in its segment */
    double rounding_angle; /* the most that rounding may have turned it */
} sample;

/* The way from one waypoint to the next. */
typedef struct {
    const waypoint *ends; /* two */
    vec3 up;
    double max_coordinate;
    sample first, last; /* of the part that lies in the step */
} segment;

static vec3 between(vec3 a, vec3 b, double time)
{
    return vec3_add(vec3_scale(a, 1 - time), vec3_scale(b, time));
}

/* Finds the pose at a time in a segment. The line of sight is off by a few roundings of the
 * coordinates. That turns the pose by more, the shorter the line's part across `up` is. */
static sample sample_at(const segment *part, double time)
{
    const vec3 position = between(part->ends[0].position, part->ends[1].position, time);
    const vec3 sight =
        vec3_sub(between(part->ends[0].target, part->ends[1].target, time), position);
    sample made = {.pose = affine_identity(), .time = time, .rounding_angle = HUGE_VAL};
    made.pose.origin = position;
    if (affine_look(&made.pose, position, sight, part->up))
        made.rounding_angle =
            0x1p-46 * part->max_coordinate / vec3_length(vec3_cross(sight, part->up));
    return made;
}

static double angle_between(vec3 a, vec3 b)
{
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

/* The bound that the top of this file derives. */
static double turn_between(const sample *a, const sample *b, vec3 up)
{
    const double swing = angle_between(a->pose.axis[2], b->pose.axis[2]);
    const double yaw = angle_between(a->pose.axis[0], b->pose.axis[0]);
    return swing + yaw * lesser(1, fabs(vec3_dot(a->pose.axis[2], up)) + swing);
}

/* Finds the part of segment `index` that lies between the ticks `begin` and `end`. */
static segment segment_in_step(const camera_path *path, size_t index, uint64_t begin, uint64_t end)
{
    segment part = {.ends = path->points + index, .up = path->up};
    for (int i = 0; i < 2; i++)
        part.max_coordinate =
            greater(part.max_coordinate, greater(vec3_max_abs(part.ends[i].position),
                                                 vec3_max_abs(part.ends[i].target)));
    const uint64_t start = (uint64_t)index * path->steps;
    const double ticks = (double)path->steps;
    part.first = sample_at(&part, begin > start ? (double)(begin - start) / ticks : 0);
    part.last = sample_at(&part, lesser((double)(end - start) / ticks, 1));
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
    const double turn = turn_between(a, b, part->up);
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
    /* Time is counted in whole ticks, so that the steps meet exactly. A segment lasts as many ticks
     * as there are steps, and a step as many as there are segments. */
    const uint64_t segments = path->point_count - 1;
    const uint64_t begin = step * segments, end = begin + segments;
    const size_t first = (size_t)(begin / path->steps), last = (size_t)((end - 1) / path->steps);
    *samples = (pose_samples){.poses = samples->poses, .capacity = samples->capacity};
    /* The whole turn comes first, because it decides how finely to sample. */
    for (size_t i = first; i <= last; i++) {
        const segment part = segment_in_step(path, i, begin, end);
        samples->turn += turn_between(&part.first, &part.last, path->up);
        samples->max_coordinate = greater(samples->max_coordinate, part.max_coordinate);
    }
    for (size_t i = first; i <= last; i++) {
        const segment part = segment_in_step(path, i, begin, end);
        if (i == first && !append(samples, &part.first))
            return false;
        if (!sample_piece(samples, &part, &part.first, &part.last, 0))
            return false;
    }
    return true;
}
