/* A camera as it was written. `convert` writes this back; views.h turns it into planes. */
#ifndef FCULL_CAMERA_CAMERA_H
#define FCULL_CAMERA_CAMERA_H

#include "geometry/frustum.h"
#include "geometry/path_sampling.h"

typedef enum {
    CAMERA_NAME,
    CAMERA_GROUP,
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
    /* Inside `perspective`, `orthographic` or `region`. */
    CAMERA_FOV_Y,
    CAMERA_FOV_X,
    CAMERA_ASPECT,
    CAMERA_WIDTH,
    CAMERA_HEIGHT,
    CAMERA_NEAR,
    CAMERA_FAR,
    CAMERA_REGION_MIN,
    CAMERA_REGION_MAX,
    CAMERA_FIELD_COUNT,
} camera_field;

#define CAMERA_BIT(field) ((uint64_t)1 << (field))

/* Owns what it points to. A member means something only if `given` has its bit. */
typedef struct {
    uint64_t given;
    char *source; /* "file:line", for messages */
    char *name, *group, *casters_for;
    bool integer_name;
    double *planes; /* four numbers each */
    size_t plane_count;
    waypoint *path;
    size_t waypoint_count;
    uint32_t steps;
    double projection[16]; /* or view_projection */
    double pose[16];       /* view or world */
    vec3 position, target, forward, up;
    double depth_range[2];
    double fov_degrees, aspect, width, height, near, far;
    aabb region;
    vec3 light; /* direction or position */
    vec3 eye;
    double eye_radius, max_distance;
    uint32_t layers;
} written_camera;

static inline bool camera_has(const written_camera *written, camera_field field)
{
    return written->given & CAMERA_BIT(field);
}

/* Whether its keys belong together. */
bool camera_check_form(const written_camera *written, fcull_error *error);

/* What it needs and neither its file nor the options gave, as a message; or NULL. */
const char *camera_lack(const written_camera *written);

/* The planes of a projection, perspective or orthographic camera, in a space where it looks down
 * -Z with +Y up. */
bool camera_local_frustum(const written_camera *written, fcull_frustum *frustum,
                          fcull_error *error);

/* Its `up`, else +Y. */
vec3 camera_up(const written_camera *written);

/* Camera-to-world for the space of camera_local_frustum, with the camera's own `up`. */
bool camera_look_at(const written_camera *written, vec3 position, vec3 target, affine *pose,
                    fcull_error *error);

/* The planes and eye of a camera that lacks nothing, and has neither path nor casters_for. */
bool camera_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error);

void camera_free(written_camera *written);

#endif
