/* Turns a written camera with a path into one frustum for each step. */
#ifndef FCULL_CAMERA_PATH_H
#define FCULL_CAMERA_PATH_H

#include "camera/camera.h"
#include "geometry/path_volume.h"

typedef struct {
    camera_path path;
    swept_lens optics;
    camera_motion moves;
} path_sweeper;

size_t path_step_count(const written_camera *written);

/* For a camera that lacks nothing. Close the sweeper if this succeeds. */
bool path_open(path_sweeper *sweeper, const written_camera *written, fcull_error *error);
bool path_step(path_sweeper *sweeper, size_t step, fcull_frustum *frustum, fcull_error *error);
void path_close(path_sweeper *sweeper);

#endif
