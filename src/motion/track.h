/* A track: the keyframes of one animated property, and bounds on its value during an interval. */
#ifndef FCULL_MOTION_TRACK_H
#define FCULL_MOTION_TRACK_H

#include <stddef.h>

#include "geometry/vector.h"

/* In seconds. It holds `start`, and the moments after that which come before `end`. */
typedef struct {
    double start, end;
} interval;

/* The values that a number takes. It is empty if `low` exceeds `high`. */
typedef struct {
    double low, high;
} value_range;

#define EMPTY_RANGE ((value_range){HUGE_VAL, -HUGE_VAL})

static inline void range_include(value_range *range, double value)
{
    range->low = lesser(range->low, value);
    range->high = greater(range->high, value);
}

typedef enum { CUBIC_SPLINE, LINEAR, STEP } interpolation;

/* It is played as glTF says, and holds its first value before its keys and its last after them. */
typedef struct {
    float *times;  /* from 0 up, never falling; owns the memory of `values` too */
    float *values; /* `width` for each key; a spline has in-tangent, value and out-tangent */
    size_t key_count, width;
    interpolation interpolation;
    double distortion; /* see rotation_bounds */
    uint32_t clip;
    uint32_t next; /* another clip's track for the same property; see timeline.h */
} animation_track;

/* In both of these, s runs evenly from -1 to 1 through the interval, as in pose_bounds. */

/* A vector is within `error` of `center + s * drift`, on each axis. */
typedef struct {
    vec3 center, drift, error;
} vector_bounds;

/* A unit quaternion is within the angle `stray` of one that moves at a steady speed along the arc
 * from `from` to `to`, which is at most a right angle. */
typedef struct {
    double from[4], to[4];
    double stray;
    /* Viewers use keys as they are stored. If those are not of unit length, that moves the image of
     * a unit vector by up to this much. */
    double distortion;
} rotation_bounds;

/* How many of some ascending times are not after `time`. */
size_t keys_until(const float *times, size_t count, double time);

/* Makes a track of quaternions ready for track_rotation. */
void track_prepare_rotations(animation_track *track);

vector_bounds track_vector(const animation_track *track, interval time);
rotation_bounds track_rotation(const animation_track *track, interval time);

/* The range of one of the numbers of its keys. */
value_range track_range(const animation_track *track, size_t number, interval time);

/* The bounds that hold only one quaternion, of any length. */
rotation_bounds rotation_bounds_of(const double quaternion[4]);

/* The distortion of quaternions whose squared lengths are within `norm_error` of 1. */
double rotation_distortion(double norm_error);

/* An upper bound on the angle between `from` and `to`. */
double rotation_arc(const rotation_bounds *bounds);

/* These bound a blend of a rest value with any value of `played`, which has a weight within
 * `weights`. In the result, s runs through the weights. */
vector_bounds vector_fade(vec3 rest, const vector_bounds *played, value_range weights);
rotation_bounds rotation_fade(const rotation_bounds *rest, const rotation_bounds *played,
                              value_range weights);

#endif
