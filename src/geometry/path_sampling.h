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
 * faces within `slack` radians, roll included, of one of the two. All zeros is empty. */
typedef struct {
    affine *poses;
    size_t count, capacity;
    double slack;     /* HUGE_VAL if it may face anywhere */
    double turn;      /* at least all its turning, added up */
    double magnitude; /* the largest coordinate that went into the poses */
} camera_motion;

/* Replaces what `sampled` held. False without memory. Free `poses` afterwards. */
bool motion_sample(camera_motion *sampled, const camera_path *path, size_t step);

#endif
