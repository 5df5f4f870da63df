/* A scene's cameras, both as they were written and as the views that they give. The public API
 * numbers the views, and calls those cameras. */
#ifndef FCULL_SCENE_CAMERAS_H
#define FCULL_SCENE_CAMERAS_H

#include "camera/views.h"

/* All zeros is empty, and ready for the public functions. */
typedef struct {
    written_camera *written;
    size_t written_count, written_capacity;
    view_table views;
} camera_table;

/* For readers. Checks the camera's form and takes what it owns, even on failure. It has no views
 * until cameras_resolve. */
bool scene_add_camera(fcull_scene *scene, written_camera *written, fcull_error *error);

/* Gives the defaults to the cameras that are missing them, and then makes every view. */
bool cameras_resolve(camera_table *cameras, const camera_defaults *defaults,
                     const frame_plan *frames, warning_sink warnings, fcull_error *error);

void cameras_free(camera_table *cameras);

#endif
