/* Turns a written camera with a path into one frustum for each step. */
#ifndef FCULL_CAMERA_PATH_H
#define FCULL_CAMERA_PATH_H

#include "camera/camera.h"

typedef struct path_stepper path_stepper;

size_t path_step_count(const written_camera *written);

/* Checks the waypoints and prepares what all steps share. The camera must have passed
 * camera_check_usable, and must outlive the stepper. Returns NULL on failure. */
path_stepper *path_open(const written_camera *written, fcull_error *error);

/* Makes the frustum of one step. */
bool path_step(path_stepper *stepper, size_t step, fcull_frustum *frustum, fcull_error *error);

/* Of the step that was made last. */
eye_track path_eye_track(const path_stepper *stepper);

/* Accepts NULL. */
void path_close(path_stepper *stepper);

#endif
