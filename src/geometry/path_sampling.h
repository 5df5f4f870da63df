/* Samples of a moving camera, with a bound on how far it turns between them. */
#ifndef FCULL_GEOMETRY_PATH_SAMPLING_H
#define FCULL_GEOMETRY_PATH_SAMPLING_H

#include <stddef.h>

#include "geometry/matrix.h"

typedef struct {
    vec3 position, target;
    vec3 up;            /* zeros for the path's own */
    double fov_degrees; /* 0 for the lens's own */
} waypoint;

/* Position, target, unit up and field of view move linearly from each waypoint to the next. */
typedef struct {
    const waypoint *points;
    size_t point_count; /* two or more */
    vec3 up;            /* unit */
    size_t steps;       /* equal parts, with each segment counting the same */
} camera_path;

/* At every moment of a step the camera stands within `position_error` of the line between two
 * neighbouring poses, and faces within `angle_error` radians, roll included, of one of the two. All
 * zeros is empty. */
typedef struct {
    affine *poses;
    size_t count, capacity;
    vec3 position_error;   /* on each axis */
    double angle_error;    /* HUGE_VAL if it may face anywhere */
    double turn;           /* an upper bound on all its turning, added up */
    double max_coordinate; /* the largest coordinate that went into the poses */
} pose_samples;

/* Samples one step of a path, replacing what `samples` held. Returns false without memory. Release
 * `poses` afterwards. */
bool path_sample_step(pose_samples *samples, const camera_path *path, size_t step);

/* The widest field of view of a step, if waypoints that state none have `lens_degrees`. */
double path_widest_fov(const camera_path *path, size_t step, double lens_degrees);

/* How far the pose that affine_look makes of `sight` and `up` can turn, in radians, if they change
 * by vectors of at most these lengths. HUGE_VAL if it may face anywhere. */
double look_turn_bound(vec3 sight, vec3 up, double sight_change, double up_change);

/* The eye is always within `stray` of the segment between two points. */
typedef struct {
    vec3 from, to;
    double stray;
} eye_track;

/* The box around every position. */
aabb samples_box(const pose_samples *samples);

eye_track samples_eye_track(const pose_samples *samples);

#endif
