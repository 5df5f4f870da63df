/* Views are what results call cameras: named sets of planes. Most written cameras give one. */
#ifndef FCULL_CAMERA_VIEWS_H
#define FCULL_CAMERA_VIEWS_H

#include "base/string_list.h"
#include "camera/camera.h"

enum { MAX_CAMERAS = 1 << 20 };

typedef struct {
    size_t camera;    /* the written camera that it came from */
    const char *lack; /* why it cannot be used; NULL if it can */
    size_t frustum_at;
} view_entry;

/* All zeros is empty. */
typedef struct {
    view_entry *items;
    size_t count;
    string_list names;
    string_list groups; /* an empty string for a view in no group */
    char *frusta;       /* in any order, each cut after its last plane */
    size_t frusta_size, frusta_capacity;
} view_table;

bool views_resolve(view_table *views, const written_camera *cameras, size_t count,
                   const fcull_load_options *options, fcull_error *error);

/* For a view that lacks nothing. */
void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum);

void views_free(view_table *views);

#endif
