/* A view is one named frustum: what results and the public API call a camera. Most written cameras
 * give one view, and a path gives one for each step. */
#ifndef FCULL_CAMERA_VIEWS_H
#define FCULL_CAMERA_VIEWS_H

#include "base/names.h"
#include "camera/camera.h"

typedef struct {
    size_t at;        /* its record's offset in `records`; if not usable, its problem's number */
    uint32_t written; /* the written camera that it came from */
    bool usable;
    bool is_step; /* it is named NAME/STEP */
} view_entry;

/* All zeros is empty. */
typedef struct {
    view_entry *items;
    size_t count, capacity;
    string_list names;
    char *records; /* the frusta, packed, in any order */
    size_t records_size, records_capacity;
    string_set problems; /* why views cannot be used */
    name_set taken;      /* a searchable copy of `names`, made only once views_append needs it */
} view_table;

/* Fills an empty table with the views of all the cameras. A camera whose numbers make no frustum
 * is no error here: its views are marked as not usable. */
bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   warning_sink warnings, fcull_error *error);

/* Adds the view of the written camera numbered `number`, which has neither a path nor casters_for.
 * Fails, and adds nothing, if its numbers make no frustum. */
bool views_append(view_table *views, const written_camera *written, size_t number,
                  fcull_error *error);

/* Why view `i` cannot be used, for one that cannot. */
fcull_text view_problem(const view_table *views, size_t i);

/* These are for a usable view. `written` is the camera that it came from. */
bool view_has_eye(const view_table *views, size_t i);
void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum);
void view_get(const view_table *views, size_t i, const written_camera *written, fcull_view *view);

void views_free(view_table *views);

#endif
