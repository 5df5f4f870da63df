/* Samples of a moving camera, with a bound on how far it turns between them. */
#ifndef FCULL_GEOMETRY_PATH_SAMPLING_H
#define FCULL_GEOMETRY_PATH_SAMPLING_H

#include <stddef.h>

#include "geometry/matrix.h"

typedef struct {
    vec3 position, target;
} waypoint;

/* Position and target move linearly from each waypoint to the next. */
typedef struct {
    const waypoint *points;
    size_t point_count; /* two or more */
    vec3 up;            /* unit */
    size_t steps;       /* equal parts, with each segment counting the same */
} camera_path;

/* At every moment of a step the camera stands on the line between two neighbouring poses, and
 * faces within `angle_error` radians, roll included, of one of the two. All zeros is empty. */
typedef struct {
    affine *poses;
    size_t count, capacity;
    double angle_error;    /* HUGE_VAL if it may face anywhere */
    double turn;           /* an upper bound on all its turning, added up */
    double max_coordinate; /* the largest coordinate that went into the poses */
} pose_samples;

/* Samples one step of a path, replacing what `samples` held. Returns false without memory. Release
 * `poses` afterwards. */
bool path_sample_step(pose_samples *samples, const camera_path *path, size_t step);

#endif
