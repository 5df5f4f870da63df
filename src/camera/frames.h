/* The frames that the load options cut a scene's animation into. */
#ifndef FCULL_CAMERA_FRAMES_H
#define FCULL_CAMERA_FRAMES_H

#include "motion/timeline.h"

typedef struct {
    const timeline *line;
    double fps, shutter;
    size_t first, count; /* the count is 0 if cameras are not cut into frames */
} frame_plan;

/* Fails if the options are not valid, or ask only for frames that the animation does not have. */
bool frame_plan_make(frame_plan *plan, const timeline *line, const fcull_load_options *options,
                     fcull_error *error);

/* The time that a frame covers. Frames are numbered from the start of the animation. */
interval frame_time(const frame_plan *plan, size_t frame);

#endif
