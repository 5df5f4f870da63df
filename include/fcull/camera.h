/* A scene's cameras. */
#ifndef FCULL_PUBLIC_CAMERA_H
#define FCULL_PUBLIC_CAMERA_H

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

size_t fcull_camera_count(const fcull_scene *scene);
fcull_text fcull_camera_name(const fcull_scene *scene, size_t camera);

/* Fails if the camera lacks a depth range or aspect that the load options did not supply, or an
 * eye that the scene's distances need. */
bool fcull_camera_frustum(const fcull_scene *scene, size_t camera, fcull_frustum *frustum,
                          fcull_error *error);

FCULL_END_DECLARATIONS

#endif
