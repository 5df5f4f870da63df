/* Written cameras made from a caller's structs, so that callers and files share one set of rules.
 * The public functions that make a frustum from a lens, region or path are here too. */
#ifndef FCULL_CAMERA_FROM_CALLER_H
#define FCULL_CAMERA_FROM_CALLER_H

#include "camera/camera.h"

/* Each fills in a camera without a name. After a failure there is nothing to free. */
bool camera_from_lens(written_camera *written, const fcull_lens *lens, const fcull_pose *pose,
                      fcull_error *error);
bool camera_from_frustum(written_camera *written, const fcull_frustum *frustum, fcull_error *error);

#endif
