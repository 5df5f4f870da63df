/* A written camera: a camera as its file or caller stated it. `convert` writes this back, and
 * views.h turns it into views. */
#ifndef FCULL_CAMERA_CAMERA_H
#define FCULL_CAMERA_CAMERA_H

#include "geometry/frustum.h"
#include "geometry/path_sampling.h"
#include "motion/timeline.h"

typedef enum {
    CAMERA_NAME,
    CAMERA_GROUP,
    CAMERA_UNUSABLE,
    /* The forms, of which a camera has exactly one. */
    CAMERA_PLANES,
    CAMERA_VIEW_PROJECTION,
    CAMERA_PROJECTION,
    CAMERA_PERSPECTIVE,
    CAMERA_ORTHOGRAPHIC,
    CAMERA_REGION,
    CAMERA_CASTERS_FOR,
    /* The poses, of which a projection, perspective or orthographic camera has exactly one. */
    CAMERA_VIEW,
    CAMERA_WORLD,
    CAMERA_POSITION,
    CAMERA_PATH,

    CAMERA_PLANE_ROLES,
    CAMERA_TARGET,
    CAMERA_STEPS,
    CAMERA_FORWARD,
    CAMERA_UP,
    CAMERA_DEPTH_RANGE,
    CAMERA_LIGHT_DIRECTION,
    CAMERA_LIGHT_POSITION,
    CAMERA_EYE,
    CAMERA_EYE_RADIUS,
    CAMERA_MAX_DISTANCE,
    CAMERA_LAYERS,
    CAMERA_OVERSCAN,
    /* Inside `perspective`, `orthographic` or `region`. */
    CAMERA_FOV_Y,
    CAMERA_FOV_X,
    CAMERA_ASPECT,
    CAMERA_WIDTH,
    CAMERA_HEIGHT,
    CAMERA_NEAR,
    CAMERA_FAR,
    CAMERA_SHIFT,
    CAMERA_REGION_MIN,
    CAMERA_REGION_MAX,
    CAMERA_FIELD_COUNT,
} camera_field;

#define CAMERA_BIT(field) ((uint64_t)1 << (field))

/* The numbers of a lens that an animation may change. The first two are the aspect and the field of
 * view in radians, or half the width and height of an orthographic lens. A light has only a height,
 * which is its cone's angle or 0, and a far distance, which is its range. */
enum { LENS_WIDTH, LENS_HEIGHT, LENS_NEAR, LENS_FAR, LENS_NUMBER_COUNT };

typedef struct {
    uint32_t tracks;  /* a list in the scene's timeline */
    value_range idle; /* its value at rest, and whatever its tracks give it */
} lens_number;

/* How an animation moves a camera or light. It takes the place of the written pose and lens. */
typedef struct {
    attachment place;
    lens_number lens[LENS_NUMBER_COUNT];
    bool is_light;
    bool has_open_width; /* the written aspect applies */
} camera_flight;

/* Owns what it points to. A member means something only if `given` has its bit. */
typedef struct {
    uint64_t given;
    char *source; /* "file:line", for messages; NULL if a caller added it */
    char *name, *group, *casters_for;
    char *unusable; /* why its reader could make no camera of it */
    bool integer_name;
    uint8_t plane_role_count;
    uint8_t plane_roles[FCULL_MAX_PLANES]; /* each an fcull_plane_role */
    double *planes;                        /* four numbers each */
    size_t plane_count;
    waypoint *path;
    size_t waypoint_count;
    uint32_t steps;
    double projection[16]; /* or view_projection */
    double pose[16];       /* view or world */
    vec3 position, target, forward, up;
    double depth_range[2];
    double fov_degrees, aspect, width, height, near, far;
    double shift[2]; /* zeros if not given */
    aabb region;
    vec3 light; /* direction or position */
    vec3 eye;
    double eye_radius, max_distance;
    uint32_t layers;
    double overscan_percent; /* 0 if not given */

    /* Only a file with animation can state these. */
    camera_flight *flight; /* NULL if it stands still */
    bool has_frames;       /* a frame rate cuts it into frames */
} written_camera;

static inline bool camera_has(const written_camera *written, camera_field field)
{
    return written->given & CAMERA_BIT(field);
}

/* Whether it has a projection or a view_projection. */
static inline bool camera_has_matrix(const written_camera *written)
{
    return camera_has(written, CAMERA_PROJECTION) || camera_has(written, CAMERA_VIEW_PROJECTION);
}

/* Whether it has a lens or a projection, which a pose must place in the world. */
static inline bool camera_needs_pose(const written_camera *written)
{
    return camera_has(written, CAMERA_PROJECTION) || camera_has(written, CAMERA_PERSPECTIVE) ||
           camera_has(written, CAMERA_ORTHOGRAPHIC);
}

/* Whether it has a target, or a path of them. */
static inline bool camera_has_target(const written_camera *written)
{
    return camera_has(written, CAMERA_TARGET) || camera_has(written, CAMERA_PATH);
}

/* Its `up`, else +Y. */
static inline vec3 camera_up(const written_camera *written)
{
    return camera_has(written, CAMERA_UP) ? written->up : (vec3){{0, 1, 0}};
}

/* How many times wider and higher overscan makes the picture. */
static inline double camera_overscan_factor(const written_camera *written)
{
    return 1 + 2 * written->overscan_percent / 100;
}

fcull_camera_form camera_form(const written_camera *written);

/* The width over the height of a lens's or a projection's picture. 0 if it is not known. */
double camera_aspect(const written_camera *written);

/* Marks a camera as one that cannot be used, for the reason in `message`, which is copied. It then
 * needs no other key. It stops only a job that selects it, and `convert` keeps it with the reason.
 * `message` may lie in `error`. Fails only without memory. */
bool camera_mark_unusable(written_camera *written, const char *message, fcull_error *error);

/* Checks that its keys belong together. */
bool camera_check_form(const written_camera *written, fcull_error *error);

/* What the load options offer to cameras whose files leave it open. Zeros offer nothing. */
typedef struct {
    double depth_range[2];
    double aspect;
    double overscan_percent;
} camera_defaults;

/* Fills in a missing depth range or aspect. An orthographic lens that has only a width or only a
 * height is missing its aspect. Overscan is added to any that the camera has. */
void camera_supply_missing(written_camera *written, const camera_defaults *defaults);

/* Fails if the camera is marked as unusable, or is still missing a depth range or aspect. */
bool camera_check_usable(const written_camera *written, fcull_error *error);

/* Puts the camera's place and `name` in front of the error. Always returns false. */
bool camera_blame(const written_camera *written, fcull_text name, fcull_error *error);

void camera_free(written_camera *written);

#endif
