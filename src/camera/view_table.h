/* A view is one named frustum: what results and the public API call a camera. Most written cameras
 * give one view. A path gives one for each step, and a camera with frames one for each frame. This
 * is how views are stored; views.h makes them. */
#ifndef FCULL_CAMERA_VIEW_TABLE_H
#define FCULL_CAMERA_VIEW_TABLE_H

#include "base/names.h"
#include "camera/camera.h"

typedef struct {
    size_t at;        /* its record's offset in `records`; if not usable, its problem's number */
    uint32_t written; /* the written camera that it came from */
    uint32_t motion;  /* 1 more than its index in `motions`; 0 if it has none */
    bool usable;
    bool is_step; /* it is named NAME/STEP */
} view_entry;

/* What a view, or a part of one, has if it moves or has a time. */
typedef struct {
    size_t at; /* its record */
    interval time;
    eye_track track;
    uint32_t clip;
    uint32_t part_count; /* its parts come right after it in `motions` */
    /* Whether it has this kind, and not its written camera's. Then if it is one picture, its record
     * ends with its lens. */
    bool has_kind;
    fcull_view_kind kind;
} view_motion;

/* All zeros is empty. */
typedef struct {
    view_entry *items;
    size_t count, capacity;
    string_list names;
    char *records; /* the frusta, packed, in any order */
    size_t records_size, records_capacity;
    view_motion *motions;
    size_t motion_count, motion_capacity;
    string_set problems; /* why views cannot be used */
    name_set taken;      /* a searchable copy of `names`, made only once views_append needs it */
} view_table;

#define ALL_TIME ((interval){-HUGE_VAL, HUGE_VAL})

static inline bool is_one_picture(fcull_view_kind kind)
{
    return kind == FCULL_VIEW_PERSPECTIVE || kind == FCULL_VIEW_ORTHOGRAPHIC;
}

/* For an eye of which no more is known than the frustum says. */
static inline eye_track frustum_eye_track(const fcull_frustum *frustum)
{
    const vec3 eye = vec3_from(frustum->eye);
    return (eye_track){.from = eye, .to = eye, .stray = frustum->eye_radius};
}

/* Packs a record, and gives its offset. `transform` and `lens` may be NULL. */
bool views_pack(view_table *views, const fcull_frustum *frustum, const affine *transform,
                const lens_shape *lens, size_t *at, fcull_error *error);

/* Unpacks a record's frustum, and returns what follows it. */
const char *views_unpack(const view_table *views, size_t at, fcull_frustum *frustum);

bool views_add_motion(view_table *views, const view_motion *motion, fcull_error *error);

/* How many views of the same written camera come before view `i`. */
size_t view_step(const view_table *views, size_t i);

/* Why view `i` cannot be used, for one that cannot. */
fcull_text view_problem(const view_table *views, size_t i);

/* These are for a usable view. `written` is the camera that it came from. */
bool view_has_eye(const view_table *views, size_t i);
bool view_has_time(const view_table *views, size_t i);
void view_frustum(const view_table *views, size_t i, fcull_frustum *frustum);
void view_get(const view_table *views, size_t i, const written_camera *written, fcull_view *view);

void views_free(view_table *views);

#endif
