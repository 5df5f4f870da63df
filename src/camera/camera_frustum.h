/* The planes and matrices of a written camera that has passed camera_check_usable. */
#ifndef FCULL_CAMERA_CAMERA_FRUSTUM_H
#define FCULL_CAMERA_CAMERA_FRUSTUM_H

#include "camera/camera.h"

/* Makes the planes and eye of a camera that has neither a path nor casters_for. `view` receives
 * the transform from the world to the space that camera_projection's matrix works in. */
bool camera_frustum(const written_camera *written, fcull_frustum *frustum, affine *view,
                    fcull_error *error);

/* Makes the planes of a camera with a lens or a projection in pose space (see axes.h). */
bool camera_local_frustum(const written_camera *written, fcull_frustum *frustum,
                          fcull_error *error);

/* Gives the projection matrix and depth range of a camera for which camera_frustum succeeded.
 * Returns false if it has none. */
bool camera_projection(const written_camera *written, double projection[16], double depth_range[2]);

/* Widens a lens about the centre of its picture. */
void lens_apply_overscan(const written_camera *written, lens_shape *lens);

/* Sets the eye, eye radius, max_distance and layers that the camera states. */
bool camera_apply_rules(const written_camera *written, fcull_frustum *frustum, fcull_error *error);

#endif
