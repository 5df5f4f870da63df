/* Turns written cameras into views. */
#ifndef FCULL_CAMERA_VIEWS_H
#define FCULL_CAMERA_VIEWS_H

#include "camera/frames.h"
#include "camera/view_table.h"

/* Fills an empty table with the views of all the cameras. A camera whose numbers make no frustum
 * is no error here: its views are marked as not usable. */
bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   const frame_plan *frames, warning_sink warnings, fcull_error *error);

/* Adds the view of the written camera numbered `number`, which has neither a path nor casters_for.
 * Fails, and adds nothing, if its numbers make no frustum. */
bool views_append(view_table *views, const written_camera *written, size_t number,
                  fcull_error *error);

#endif
