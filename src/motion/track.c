/* Between two keys a track is a Bezier curve of degree 0, 1 or 3, and so is any part of that. Such
 * a curve lies in the convex hull of its control points, which are evenly spaced in time. The same
 * holds for its difference from a straight line. So the control points of the parts that lie in an
 * interval bound how far the track strays from the chord between the interval's ends. */
#include "motion/track.h"

#include <string.h>

/* Rounding a unit quaternion to floats changes its squared length by less than this. Such a key
 * counts as the rotation that it stands for. */
#define UNIT_TOLERANCE 0x1p-21

enum { MAX_WIDTH = 4 };

/* Up to MAX_WIDTH of the numbers of each key. */
typedef struct {
    const animation_track *track;
    size_t first, width;
    bool is_rotation;
} curve;

/* The part of a curve that lies in an interval and between two neighbouring keys. */
typedef struct {
    interval time;
    double points[4][MAX_WIDTH];
    int last_point; /* 1 or 3 */
} span;

/* ---- Quaternions */

static double dot4(const double a[4], const double b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static double distance4(const double a[4], const double b[4])
{
    const double apart[4] = {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]};
    return sqrt(dot4(apart, apart));
}

/* Returns the length that it had. Zero becomes no rotation, which is how viewers draw it. */
static double normalise(double q[4])
{
    const double length = sqrt(dot4(q, q));
    if (length == 0) {
        q[3] = 1;
        return 0;
    }
    for (int k = 0; k < 4; k++)
        q[k] /= length;
    return length;
}

/* The angle between two unit quaternions. */
static double angle_between(const double a[4], const double b[4])
{
    return 2 * asin(lesser(distance4(a, b) / 2, 1));
}

/* An upper bound on that angle, if it is at most a right angle, where it is longest for its chord.
 */
static double arc_bound(const double a[4], const double b[4])
{
    return distance4(a, b) * (M_PI_2 / M_SQRT2);
}

/* The point that is `share` of the way from `a` to `b`, which are `angle` apart. */
static void slerp(const double a[4], const double b[4], double angle, double share, double out[4])
{
    const double of_a = angle > 0 ? sin((1 - share) * angle) : 1;
    const double of_b = sin(share * angle);
    for (int k = 0; k < 4; k++)
        out[k] = of_a * a[k] + of_b * b[k];
    normalise(out);
}

/* A quaternion of squared length n composes to I + n (R - I), where R is its rotation. */
double rotation_distortion(double norm_error)
{
    return norm_error > UNIT_TOLERANCE ? 2 * norm_error : 0;
}

static double distortion_of(const double q[4])
{
    return rotation_distortion(fabs(dot4(q, q) - 1));
}

rotation_bounds rotation_bounds_of(const double quaternion[4])
{
    rotation_bounds bounds = {.distortion = distortion_of(quaternion)};
    memcpy(bounds.from, quaternion, sizeof bounds.from);
    normalise(bounds.from);
    memcpy(bounds.to, bounds.from, sizeof bounds.to);
    return bounds;
}

double rotation_arc(const rotation_bounds *bounds)
{
    return arc_bound(bounds->from, bounds->to);
}

void track_prepare_rotations(animation_track *track)
{
    if (track->interpolation == CUBIC_SPLINE) /* splines are normalised as they are played */
        return;
    /* q and -q are one rotation. Choosing the one nearer to the key before gives the short way. */
    double previous[4] = {0};
    for (float *key = track->values; key < track->values + 4 * track->key_count; key += 4) {
        double q[4] = {(double)key[0], (double)key[1], (double)key[2], (double)key[3]};
        track->distortion = greater(track->distortion, distortion_of(q));
        if (dot4(q, q) == 0)
            q[3] = 1;
        const double sign = dot4(q, previous) < 0 ? -1 : 1;
        for (int k = 0; k < 4; k++) {
            previous[k] = sign * q[k];
            key[k] = (float)previous[k];
        }
    }
}

/* ---- Spans. Span k ends at key k, so the first and the last are where the track holds still. */

size_t keys_until(const float *times, size_t count, double time)
{
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((double)times[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The span that holds an interval's last moments, given the one that holds its first. */
static size_t last_span(const animation_track *track, interval time, size_t first)
{
    if (first == track->key_count || time.end <= (double)track->times[first])
        return first;
    return keys_until(track->times, track->key_count, nextafter(time.end, -HUGE_VAL));
}

enum { IN_TANGENT = -1, VALUE, OUT_TANGENT };

static void read_key(const curve *keys, size_t key, int part, double out[MAX_WIDTH])
{
    const animation_track *track = keys->track;
    const size_t group = track->interpolation == CUBIC_SPLINE ? 3 * key + (size_t)(1 + part) : key;
    const float *numbers = track->values + group * track->width + keys->first;
    for (size_t k = 0; k < keys->width; k++)
        out[k] = (double)numbers[k];
}

/* `a` and `b` are how far the span's ends lie along the way between its keys. */
static void find_linear_points(const curve *keys, size_t index, double a, double b, span *found)
{
    double from[MAX_WIDTH] = {0}, to[MAX_WIDTH] = {0};
    read_key(keys, index - 1, VALUE, from);
    read_key(keys, index, VALUE, to);
    if (!keys->is_rotation) {
        for (size_t k = 0; k < keys->width; k++) {
            found->points[0][k] = from[k] + a * (to[k] - from[k]);
            found->points[1][k] = from[k] + b * (to[k] - from[k]);
        }
        return;
    }
    normalise(from);
    normalise(to);
    const double angle = angle_between(from, to);
    slerp(from, to, angle, a, found->points[0]);
    if (a == b)
        memcpy(found->points[1], found->points[0], sizeof found->points[1]);
    else
        slerp(from, to, angle, b, found->points[1]);
}

/* A part's inner control points lie a third of the way along the tangents at its ends. */
static void find_cubic_points(const curve *keys, size_t index, double a, double b, span *found)
{
    double from[MAX_WIDTH], leaving[MAX_WIDTH], arriving[MAX_WIDTH], to[MAX_WIDTH];
    read_key(keys, index - 1, VALUE, from);
    read_key(keys, index - 1, OUT_TANGENT, leaving);
    read_key(keys, index, IN_TANGENT, arriving);
    read_key(keys, index, VALUE, to);
    const double length = (double)keys->track->times[index] - (double)keys->track->times[index - 1];
    for (size_t k = 0; k < keys->width; k++) {
        /* The curve is from + c1 u + c2 u^2 + c3 u^3. */
        const double c1 = length * leaving[k], rise = to[k] - from[k];
        const double c3 = c1 + length * arriving[k] - 2 * rise, c2 = rise - c1 - c3;
        const double start = from[k] + a * (c1 + a * (c2 + a * c3));
        const double end = from[k] + b * (c1 + b * (c2 + b * c3));
        found->points[0][k] = start;
        found->points[1][k] = start + (b - a) / 3 * (c1 + a * (2 * c2 + 3 * a * c3));
        found->points[2][k] = end - (b - a) / 3 * (c1 + b * (2 * c2 + 3 * b * c3));
        found->points[3][k] = end;
    }
    found->last_point = 3;
}

static span find_span(const curve *keys, size_t index, interval time)
{
    const animation_track *track = keys->track;
    const double begins = index > 0 ? (double)track->times[index - 1] : -HUGE_VAL;
    const double ends = index < track->key_count ? (double)track->times[index] : HUGE_VAL;
    span found = {.time = {greater(time.start, begins), lesser(time.end, ends)}, .last_point = 1};
    const double length = ends - begins;
    if (track->interpolation == STEP || length == 0 || length == HUGE_VAL) {
        read_key(keys, index > 0 ? index - 1 : 0, VALUE, found.points[0]);
        if (keys->is_rotation && track->interpolation != CUBIC_SPLINE)
            normalise(found.points[0]);
        memcpy(found.points[1], found.points[0], sizeof found.points[1]);
        return found;
    }
    const double a = (found.time.start - begins) / length, b = (found.time.end - begins) / length;
    if (track->interpolation == LINEAR)
        find_linear_points(keys, index, a, b, &found);
    else
        find_cubic_points(keys, index, a, b, &found);
    return found;
}

/* ---- A curve against its chord */

typedef struct {
    double from[MAX_WIDTH], to[MAX_WIDTH];
    bool is_one_piece; /* one straight line or arc, so that the rest is not filled in */
    value_range residuals[MAX_WIDTH]; /* of the control points, less the chord at their times */
    double max_distance;              /* of a control point from the chord at its time */
    double max_arc;                   /* of a span, for linear rotations */
} chord;

static void include_span(chord *line, const curve *keys, const span *part, interval time)
{
    for (int i = 0; i <= part->last_point; i++) {
        const double when =
            part->time.start + (part->time.end - part->time.start) * i / part->last_point;
        const double share = (when - time.start) / (time.end - time.start);
        double residual[MAX_WIDTH] = {0};
        for (size_t k = 0; k < keys->width; k++) {
            residual[k] = part->points[i][k] - line->from[k];
            if (line->to[k] != line->from[k])
                residual[k] -= share * (line->to[k] - line->from[k]);
            range_include(&line->residuals[k], residual[k]);
        }
        line->max_distance = greater(line->max_distance, sqrt(dot4(residual, residual)));
    }
    if (keys->is_rotation && part->last_point == 1)
        line->max_arc = greater(line->max_arc, arc_bound(part->points[0], part->points[1]));
}

/* A level chord stays at the first value, which suits jumps. */
static chord find_chord(const curve *keys, interval time, bool level)
{
    const size_t first = keys_until(keys->track->times, keys->track->key_count, time.start);
    const size_t last = last_span(keys->track, time, first);
    span part = find_span(keys, first, time);
    chord line = {0};
    memcpy(line.from, part.points[0], sizeof line.from);
    if (last != first)
        part = find_span(keys, last, time);
    line.is_one_piece = last == first && (part.last_point == 1 || time.start == time.end);
    const bool stays = !line.is_one_piece && (level || !isfinite(time.end - time.start));
    memcpy(line.to, stays ? line.from : part.points[part.last_point], sizeof line.to);
    if (line.is_one_piece)
        return line;
    include_span(&line, keys, &part, time);
    for (size_t index = first; index < last; index++) {
        part = find_span(keys, index, time);
        include_span(&line, keys, &part, time);
    }
    return line;
}

value_range track_range(const animation_track *track, size_t number, interval time)
{
    const curve keys = {.track = track, .first = number, .width = 1};
    const chord line = find_chord(&keys, time, true);
    return (value_range){lesser(line.from[0], line.to[0]) + line.residuals[0].low,
                         greater(line.from[0], line.to[0]) + line.residuals[0].high};
}

vector_bounds track_vector(const animation_track *track, interval time)
{
    const curve keys = {.track = track, .width = 3};
    const chord line = find_chord(&keys, time, track->interpolation == STEP);
    vector_bounds bounds;
    for (int k = 0; k < 3; k++) {
        const value_range residual = line.residuals[k];
        bounds.center.v[k] = (line.from[k] + line.to[k]) / 2 + (residual.low + residual.high) / 2;
        bounds.drift.v[k] = (line.to[k] - line.from[k]) / 2;
        bounds.error.v[k] = (residual.high - residual.low) / 2;
    }
    return bounds;
}

/* Let u be the point that moves steadily along the arc between the ends, and p the curve before it
 * is normalised. For any r > 0, the sine of the angle between p and u is at most |p / r - u|. Take
 * for r the blend of the ends' lengths. Then that distance is at most the sum of three:
 *
 *   - from p to its own chord, over r. That is the control points' distance, and for arcs between
 *     keys also their sag. An arc of the angle a sags from its chord by at most a^2 / 8.
 *   - from that chord, over r, to the chord between the unit ends. The two are one line, and differ
 *     in how far along it they are by at most a quarter of the lengths' difference over r.
 *   - from there to u, which is the sag of the whole arc. */
rotation_bounds track_rotation(const animation_track *track, interval time)
{
    const curve keys = {.track = track, .width = 4, .is_rotation = true};
    const chord line = find_chord(&keys, time, track->interpolation == STEP);
    rotation_bounds bounds = {.distortion = track->distortion};
    memcpy(bounds.from, line.from, sizeof bounds.from);
    memcpy(bounds.to, line.to, sizeof bounds.to);
    const double from_length = normalise(bounds.from), to_length = normalise(bounds.to);
    if (line.is_one_piece)
        return bounds;
    const double arc = rotation_arc(&bounds);
    const double unevenness = fabs(from_length - to_length) / 4 * arc;
    const double sag = line.max_arc * line.max_arc / 8;
    const double sine =
        (line.max_distance + sag + unevenness) / lesser(from_length, to_length) + arc * arc / 8;
    if (sine < 1 && dot4(bounds.from, bounds.to) >= 0) {
        bounds.stray = asin(sine);
        return bounds;
    }
    memcpy(bounds.to, bounds.from, sizeof bounds.to);
    bounds.stray = M_PI_2; /* any rotation at all */
    return bounds;
}

/* ---- Fades */

vector_bounds vector_fade(vec3 rest, const vector_bounds *played, value_range weights)
{
    const vec3 way = vec3_sub(played->center, rest);
    return (vector_bounds){
        .center = vec3_add(rest, vec3_scale(way, (weights.low + weights.high) / 2)),
        .drift = vec3_scale(way, (weights.high - weights.low) / 2),
        .error = vec3_scale(vec3_add(played->error, vec3_abs(played->drift)), weights.high),
    };
}

/* The played rotation is within `radius` of its middle. Within a right angle of the rest rotation,
 * a blend with the weight w shrinks distances: by w along the arc from rest, and at the angle a by
 * sin(w a) / sin(a) across it, which is at most 1 and at most w pi / 2. Beyond a right angle the
 * short way lies on the other side, and all that is known is how far the blend can have come. */
rotation_bounds rotation_fade(const rotation_bounds *rest, const rotation_bounds *played,
                              value_range weights)
{
    double middle[4];
    const double sign = dot4(rest->from, played->from) + dot4(rest->from, played->to) < 0 ? -1 : 1;
    for (int k = 0; k < 4; k++)
        middle[k] = sign * (played->from[k] + played->to[k]);
    normalise(middle);
    const double radius = played->stray + rotation_arc(played) / 2;
    const double angle = angle_between(rest->from, middle);
    rotation_bounds blend = *rest;
    blend.distortion = greater(rest->distortion, played->distortion);
    if (angle + radius >= M_PI_2) {
        blend.stray = weights.high * M_PI_2;
        return blend;
    }
    slerp(rest->from, middle, angle, weights.low, blend.from);
    slerp(rest->from, middle, angle, weights.high, blend.to);
    blend.stray = radius * lesser(1, weights.high * M_PI_2);
    return blend;
}
