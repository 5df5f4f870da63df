/* A scene's cameras. They are numbered from 0 in the order that results list them, and each step
 * of a path and each frame counts as one. The text and pointers given here last until a camera is
 * added. */
#ifndef FCULL_PUBLIC_CAMERA_H
#define FCULL_PUBLIC_CAMERA_H

#include "fcull/frustum.h"
#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

/* The most cameras that a scene may have, counting each step. */
#define FCULL_MAX_CAMERAS 1048576

size_t fcull_camera_count(const fcull_scene *scene);

/* The name that results use. It is never empty, and no other camera has it. */
fcull_text fcull_camera_name(const fcull_scene *scene, size_t camera);

/* The name that it is merged under: its stated group, else its path's name, else its own. */
fcull_text fcull_camera_group(const fcull_scene *scene, size_t camera);

/* Gives a camera's planes and rules, which for an animated camera hold all that it ever sees.
 * Fails, with the cause, for a camera that cannot be used: its numbers make no frustum, it needs a
 * depth range or aspect that the load options did not supply, or it has no eye and the scene's
 * objects have distances. Other cameras are not affected. */
bool fcull_camera_frustum(const fcull_scene *scene, size_t camera, fcull_frustum *frustum,
                          fcull_error *error);

typedef enum {
    FCULL_VIEW_PLANES,       /* nothing is known but the planes */
    FCULL_VIEW_PERSPECTIVE,  /* one picture, whose lines of sight meet in a point */
    FCULL_VIEW_ORTHOGRAPHIC, /* one picture, whose lines of sight are parallel */
    FCULL_VIEW_REGION,       /* everything near a box */
    FCULL_VIEW_CASTERS,      /* everything between a light and another view */
    FCULL_VIEW_PATH_STEP, /* everything that a moving camera sees during a step, frame or flight */
} fcull_view_kind;

/* Everything that a culler may use of one camera. */
typedef struct {
    fcull_frustum frustum;
    fcull_view_kind kind;

    /* Whether the next three members are set. Only perspective and orthographic views have
     * matrices, and not those that no matrix can express: a perspective lens whose near distance
     * is 0, and an orthographic lens without a far distance. */
    bool has_matrices;
    double projection[16]; /* column-major; projection * view takes the world to clip space */
    double view[16];       /* the identity if the camera was given as one combined matrix */
    double depth_range[2]; /* the NDC depths of the near and the far plane */

    /* In seconds; -HUGE_VAL and HUGE_VAL for all time. The end itself is left out, unless the view
     * is an instant. Objects that `clip` alone moves are taken where they are then. */
    double start_time, end_time;
    uint32_t clip; /* 0 for none, or FCULL_ANY_CLIP; other numbers are the scene's own */

    /* If the frustum has an eye, it is always within `eye_stray` of this segment. */
    double eye_from[3], eye_to[3], eye_stray;

    /* A long or winding flight is the union of this many shorter views, and `frustum` is only a
     * loose bound on them all. 0 for any other view. */
    size_t part_count;
    const void *part_table; /* these two are for fcull_view_part */
    size_t first_part;

    /* Where it came from, so that occlusion can follow a moving eye. The scene may be NULL. */
    const fcull_scene *scene;
    size_t camera;
} fcull_view;

/* A camera that stands still keeps time with every clip. */
#define FCULL_ANY_CLIP UINT32_MAX

/* Gives one of the parts of a scene's view, for as long as the scene lasts. A part has the view's
 * layers, an eye and distances of its own, and no parts. */
void fcull_view_part(const fcull_view *view, size_t i, fcull_view *part);

/* Gives a camera's frustum together with its lens and time. It fails as fcull_camera_frustum does,
 * and never allocates. */
bool fcull_camera_view(const fcull_scene *scene, size_t camera, fcull_view *view,
                       fcull_error *error);

/* The forms of fcull-scene(5). */
typedef enum {
    FCULL_FORM_PLANES,
    FCULL_FORM_VIEW_PROJECTION,
    FCULL_FORM_PROJECTION,
    FCULL_FORM_PERSPECTIVE,
    FCULL_FORM_ORTHOGRAPHIC,
    FCULL_FORM_REGION,
    FCULL_FORM_CASTERS,
    FCULL_FORM_UNUSABLE, /* its file's reader could make no camera of it */
} fcull_camera_form;

/* How a camera was written, with what the load options filled in. Text that does not apply is
 * empty. */
typedef struct {
    fcull_text written_name;  /* without a step's number or the suffix of a repeated name */
    fcull_text written_group; /* only a stated group */
    fcull_text path_name;     /* for a step that is named NAME/3, NAME */
    fcull_text source;        /* where it was written, such as "level.json:12" */
    fcull_camera_form form;
    bool has_target;       /* it is posed by a target or a path, so `up` is the world's */
    double up[3];          /* as stated, else +Y */
    double aspect;         /* of a lens or a projection, as width over height; else 0 */
    const double *matrix;  /* the 16 numbers of a projection or view-projection; else NULL */
    double depth_range[2]; /* of that matrix; zeros if there is none */
    bool has_time;         /* it is a frame or a flight, which a saved scene holds only loosely */
} fcull_camera_info;

/* Describes any camera, whether or not it can be used. */
fcull_camera_info fcull_camera_describe(const fcull_scene *scene, size_t camera);

/* These two add a camera after the scene's last, in amortised constant time, so that it is saved
 * with the scene. Indexes stay valid. `name` is copied, and may be NULL. As in a file, a camera
 * without a name is named by its number, and a repeated name gets a suffix. */

/* Adds a camera that has the frustum's planes, eye, eye radius, layers and max_distance. */
bool fcull_scene_add_camera(fcull_scene *scene, const char *name, const fcull_frustum *frustum,
                            fcull_error *error);

/* Adds a camera that has a lens and a pose, and is saved in that form. */
bool fcull_scene_add_lens_camera(fcull_scene *scene, const char *name, const fcull_lens *lens,
                                 const fcull_pose *pose, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
