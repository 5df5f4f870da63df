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

/* A piece is halved until it turns less than FINE_TURN, or than its share of the step's turning. */
#define FINE_TURN 0.002
enum { PIECES_PER_STEP = 64, MOST_HALVINGS = 16 };

/* Past these, in radians, a bound is of no use. */
#define WIDEST_PIECE 1.0
#define WIDEST_DOUBT (FINE_TURN / 16)

typedef struct {
    affine pose;
    double time;  /* from 0 to 1 in its segment */
    double doubt; /* the angle by which rounding may have turned it */
} sample;

typedef struct {
    const waypoint *ends; /* two */
    vec3 up;
    double magnitude;
    sample first, last; /* of the part that lies in the step */
} segment;

static vec3 between(vec3 a, vec3 b, double time)
{
    return vec3_add(vec3_scale(a, 1 - time), vec3_scale(b, time));
}

/* The line of sight is off by a few roundings of the coordinates, and the pose by that over the
 * length of its part across `up`. */
static sample sample_at(const segment *part, double time)
{
    const vec3 position = between(part->ends[0].position, part->ends[1].position, time);
    const vec3 sight =
        vec3_sub(between(part->ends[0].target, part->ends[1].target, time), position);
    sample made = {affine_identity(), time, HUGE_VAL};
    made.pose.origin = position;
    if (affine_look(&made.pose, position, sight, part->up))
        made.doubt = 0x1p-46 * part->magnitude / vec3_length(vec3_cross(sight, part->up));
    return made;
}

static double angle_between(vec3 a, vec3 b)
{
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

static double turn_between(const sample *a, const sample *b, vec3 up)
{
    const double swing = angle_between(a->pose.axis[2], b->pose.axis[2]);
    const double yaw = angle_between(a->pose.axis[0], b->pose.axis[0]);
    return swing + yaw * lesser(1, fabs(vec3_dot(a->pose.axis[2], up)) + swing);
}

/* Time is counted in whole ticks, `steps` to a segment, so that the steps meet exactly. */
static segment segment_in_step(const camera_path *path, size_t index, uint64_t begin, uint64_t end)
{
    segment part = {.ends = path->points + index, .up = path->up};
    for (int i = 0; i < 2; i++)
        part.magnitude = greater(part.magnitude, greater(vec3_max_abs(part.ends[i].position),
                                                         vec3_max_abs(part.ends[i].target)));
    const uint64_t start = (uint64_t)index * path->steps;
    const double ticks = (double)path->steps;
    part.first = sample_at(&part, begin > start ? (double)(begin - start) / ticks : 0);
    part.last = sample_at(&part, lesser((double)(end - start) / ticks, 1));
    return part;
}

static bool append(camera_motion *sampled, const sample *next)
{
    if (!RESERVE(sampled->poses, sampled->capacity, sampled->count + 1))
        return false;
    sampled->poses[sampled->count++] = next->pose;
    return true;
}

/* Appends the poses after `a`, up to `b`. */
static bool sample_piece(camera_motion *sampled, const segment *part, const sample *a,
                         const sample *b, int halvings)
{
    const double turn = turn_between(a, b, part->up), doubt = a->doubt + b->doubt;
    const bool usable = doubt < WIDEST_DOUBT && sampled->slack < HUGE_VAL;
    if (usable && halvings < MOST_HALVINGS &&
        turn > greater(FINE_TURN, sampled->turn / PIECES_PER_STEP)) {
        const sample middle = sample_at(part, (a->time + b->time) / 2);
        return sample_piece(sampled, part, a, &middle, halvings + 1) &&
               sample_piece(sampled, part, &middle, b, halvings + 1);
    }
    /* The doubt moves the ends, and the three angles that were measured from them. */
    sampled->slack =
        usable && turn < WIDEST_PIECE ? greater(sampled->slack, turn / 2 + 8 * doubt) : HUGE_VAL;
    return append(sampled, b);
}

bool motion_sample(camera_motion *sampled, const camera_path *path, size_t step)
{
    const uint64_t segments = path->point_count - 1, begin = step * segments,
                   end = begin + segments;
    const size_t first = (size_t)(begin / path->steps), last = (size_t)((end - 1) / path->steps);
    *sampled = (camera_motion){.poses = sampled->poses, .capacity = sampled->capacity};
    for (size_t i = first; i <= last; i++) {
        const segment part = segment_in_step(path, i, begin, end);
        sampled->turn += turn_between(&part.first, &part.last, path->up);
        sampled->magnitude = greater(sampled->magnitude, part.magnitude);
    }
    for (size_t i = first; i <= last; i++) {
        const segment part = segment_in_step(path, i, begin, end);
        if ((i == first && !append(sampled, &part.first)) ||
            !sample_piece(sampled, &part, &part.first, &part.last, 0))
            return false;
    }
    return true;
}
