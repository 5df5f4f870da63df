/* Which views each written camera gives, and which views they are made from. It is settled before
 * any plane is made, so that a scene with too many is refused at once. */
#ifndef FCULL_CAMERA_VIEW_PLAN_H
#define FCULL_CAMERA_VIEW_PLAN_H

#include "base/string_list.h"
#include "camera/camera.h"

typedef struct {
    size_t first_view, view_count;
    bool stepped;               /* its views are named NAME/0, NAME/1 and so on */
    size_t viewer, viewer_step; /* of casters: the camera, and the first of its views that count */
    bool whole_viewer;          /* as against one step of it */
    bool visited;
} camera_plan;

/* All zeros is empty. */
typedef struct {
    camera_plan *cameras;
    size_t *order;     /* every viewer comes before its casters */
    string_list names; /* of the written cameras: none empty and no two alike */
    size_t view_count;
} view_plan;

/* Free the plan whatever this returns. */
bool view_plan_make(view_plan *plan, const written_camera *cameras, size_t count,
                    const fcull_load_options *options, fcull_error *error);
void view_plan_free(view_plan *plan);

/* Numbers the empty names of cameras and adds suffixes to the repeated ones, in place. */
bool camera_names_settle(string_list *names, const fcull_load_options *options, fcull_error *error);

/* Puts camera `i`'s place and name in front of the error. Always false. */
bool view_plan_blame(const view_plan *plan, const written_camera *cameras, size_t i,
                     fcull_error *error);

#endif
