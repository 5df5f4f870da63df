/* Cuts the way that an eye goes during one view into runs, each of them a straight line. */
#ifndef FCULL_CAMERA_RUNS_H
#define FCULL_CAMERA_RUNS_H

#include "camera/camera.h"

typedef struct {
    vec3 from, to;
    double near_reach;   /* no point of the picture on the near plane is farther from the eye */
    double far_distance; /* the view's frustum holds each line of sight at least this far */
} eye_run;

typedef struct {
    const written_camera *written;
    const timeline *line;
    uint32_t clip;
    interval left; /* in seconds for a flight, and in segments for a path */
    bool is_done;
    double near_reach, far_distance;
} run_walk;

/* These start a walk over a step of a path, or over a time of a flight. They return false unless
 * the lens is a perspective one, with its near plane ahead of the eye. */
bool runs_of_step(run_walk *walk, const written_camera *written, size_t step);
bool runs_of_flight(run_walk *walk, const written_camera *written, const timeline *line,
                    interval time, uint32_t clip);

/* Gives the next run of a walk that is not done. Returns false if the eye may leave the line by
 * more than rounding, as it does on a spline or in an orbit. */
bool runs_next(run_walk *walk, eye_run *run);

#endif
