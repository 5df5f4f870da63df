/* Which way a camera faces, and where its right is, under each engine's convention.
 *
 * Three spaces are involved:
 *   - lens space, which the camera's lens or projection matrix works in;
 *   - picture space, where +X is the picture's right, +Y is its top and the camera looks down -Z;
 *   - pose space, which the camera's pose places in the world. For a `view` or `world` matrix it
 *     has the axes that `forward` and `up` name. For a target it is that of affine_look. */
#ifndef FCULL_CAMERA_AXES_H
#define FCULL_CAMERA_AXES_H

#include "camera/camera.h"

/* Finds the rotation or reflection from lens space to pose space, for a camera that has a lens or
 * a projection. Fails if `forward` and `up` do not settle it. */
bool camera_lens_axes(const written_camera *written, affine *axes, fcull_error *error);

/* Whether `forward` and `up` name other axes than those that the camera's projection works in. */
bool camera_turns_projection(const written_camera *written);

/* Whether `forward` is +Z and `up` is -Y, as in OpenCV and other vision tools. */
bool camera_has_vision_axes(const written_camera *written);

/* Finds the transform from pose space to the world, for a camera at `position` that looks at
 * `target`. */
bool camera_look_at(const written_camera *written, vec3 position, vec3 target, vec3 up,
                    affine *pose, fcull_error *error);

#endif
