/* How many views each written camera gives, and which cameras each casters_for refers to. This is
 * settled before any plane is made, so that a scene with too many views is refused at once. */
#ifndef FCULL_CAMERA_VIEW_PLAN_H
#define FCULL_CAMERA_VIEW_PLAN_H

#include "base/error.h"
#include "base/string_list.h"
#include "camera/camera.h"
#include "camera/frames.h"

/* Ends a list of viewers. */
#define NO_VIEWER SIZE_MAX

/* An entry in a linked list of the written cameras that one name means. */
typedef struct {
    size_t camera;
    size_t next; /* an index in view_plan.viewers, or NO_VIEWER */
} viewer_link;

typedef struct {
    size_t first_view, view_count;
    bool stepped;      /* its views are named NAME/0, NAME/1 and so on */
    size_t first_step; /* the number that those start from */

    /* Only for a camera with casters_for. It has a view for each view of each viewer, in order. */
    size_t viewers;   /* the list's first index in view_plan.viewers */
    bool of_one_step; /* instead it has one view, for this step of its one viewer: */
    size_t viewer_step;
} camera_plan;

/* All zeros is empty. */
typedef struct {
    camera_plan *cameras;
    size_t *order; /* of the written cameras, with every viewer before its casters */
    viewer_link *viewers;
    size_t viewer_count, viewer_capacity;
    string_list names; /* of the written cameras: none empty and no two alike */
    size_t view_count;
} view_plan;

/* Free the plan whatever this returns. */
bool view_plan_make(view_plan *plan, const written_camera *cameras, size_t count,
                    const frame_plan *frames, warning_sink warnings, fcull_error *error);
void view_plan_free(view_plan *plan);

/* Numbers the empty names of cameras and adds suffixes to the repeated ones, in place. */
bool camera_names_settle(string_list *names, warning_sink warnings, fcull_error *error);

#endif
