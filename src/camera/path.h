/* Turns a written camera with a path into one frustum for each step. */
#ifndef FCULL_CAMERA_PATH_H
#define FCULL_CAMERA_PATH_H

#include "camera/camera.h"

typedef struct path_stepper path_stepper;

size_t path_step_count(const written_camera *written);

/* The way that the eye goes during one step. It is all zeros unless the lens is a perspective one.
 */
fcull_track path_track(const written_camera *written, size_t step);

/* Checks the waypoints and prepares what all steps share. The camera must have passed
 * camera_check_usable, and must outlive the stepper. Returns NULL on failure. */
path_stepper *path_open(const written_camera *written, fcull_error *error);

/* Makes the frustum of one step. Fails only without memory. */
bool path_step(path_stepper *stepper, size_t step, fcull_frustum *frustum, fcull_error *error);

/* Accepts NULL. */
void path_close(path_stepper *stepper);

#endif
