/* Frusta: the planes and rules that decide what a camera keeps. */
#ifndef FCULL_PUBLIC_FRUSTUM_H
#define FCULL_PUBLIC_FRUSTUM_H

#include "fcull/base.h"

FCULL_BEGIN_DECLARATIONS

#define FCULL_MAX_PLANES 32

/* Which side of a picture, or which end of its depth, a plane stands for. */
typedef enum {
    FCULL_PLANE_OTHER,
    FCULL_PLANE_LEFT,
    FCULL_PLANE_RIGHT,
    FCULL_PLANE_BOTTOM,
    FCULL_PLANE_TOP,
    FCULL_PLANE_NEAR,
    FCULL_PLANE_FAR,
} fcull_plane_role;

/* A point p is inside when normal . p + offset >= 0. */
typedef struct {
    double normal[3];
    double offset;
    double tolerance; /* the most that rounding may have moved the plane inward */
    const char *name; /* "left", "near" and so on; NULL if it has only a number */
    /* On a step of a path that turns, several planes share each role, and they have no names. */
    fcull_plane_role role;
} fcull_plane;

/* A plain value. Get one from a function below; then the rules may be set directly. */
typedef struct {
    uint32_t layers; /* an object that shares no bit is culled */
    bool has_eye;    /* without an eye, distances cull nothing */
    double eye[3];
    double eye_radius;   /* objects' own distances are met from anywhere this close to the eye */
    double max_distance; /* culls world boxes wholly farther from the eye; HUGE_VAL for none */
    size_t plane_count;
    fcull_plane planes[FCULL_MAX_PLANES];
} fcull_frustum;

/* From column-major matrices (translation at 12, 13, 14). `view` is NULL if `projection` is a
 * combined view-projection. `near_z` and `far_z` are the NDC depths of the near and far plane:
 * -1 and 1 for OpenGL, 0 and 1 for Direct3D, Vulkan and Metal, 1 and 0 for reversed depth. */
bool fcull_frustum_from_matrices(fcull_frustum *frustum, const double projection[16],
                                 const double view[16], double near_z, double far_z,
                                 fcull_error *error);

/* From 1 to FCULL_MAX_PLANES planes of four numbers each (a, b, c, d), of any length but zero. */
bool fcull_frustum_from_planes(fcull_frustum *frustum, const double *planes, size_t count,
                               fcull_error *error);

/* The functions below make the frusta that scene files can describe, by the same rules, which
 * fcull-scene(5) gives in full. */

typedef struct {
    bool orthographic;
    double fov_y_degrees, fov_x_degrees; /* perspective: set one, and leave the other 0 */
    double aspect;                       /* perspective: width over height */
    double width, height;                /* orthographic: the picture's full size */
    double near_distance, far_distance;  /* the far one is HUGE_VAL if there is no far plane */
    double shift[2]; /* moves the picture right and up, by these shares of its width and height */
} fcull_lens;

/* Where a camera is. Set `view` or `world`, or neither to use `position` and `target`. */
typedef struct {
    const double *view;  /* world to camera: 16 numbers, column-major and affine */
    const double *world; /* camera to world, likewise */
    double position[3], target[3];
    /* With a matrix these are the camera's own axes, and its right is the positive direction of
     * the remaining one. With a target, `up` is the world's, and `forward` only tells handedness:
     * set +Z or +X in a left-handed world. Zeros mean -Z and +Y. */
    double forward[3], up[3];
} fcull_pose;

/* Makes the frustum of a lens at a pose. */
bool fcull_frustum_from_lens(fcull_frustum *frustum, const fcull_lens *lens, const fcull_pose *pose,
                             fcull_error *error);

/* Makes a frustum that keeps every object with a point within `distance` of a box. */
bool fcull_frustum_from_region(fcull_frustum *frustum, const double min[3], const double max[3],
                               double distance, fcull_error *error);

typedef struct {
    double position[3], target[3];
    double up[3];       /* zeros for the path's */
    double fov_degrees; /* in place of the one that a perspective lens sets; 0 to keep that */
} fcull_waypoint;

/* Position, target, unit up and field of view move linearly from each waypoint to the next. */
typedef struct {
    const fcull_waypoint *waypoints;
    size_t waypoint_count;    /* two or more */
    size_t steps;             /* one or more equal parts, with each segment counting the same */
    double forward[3], up[3]; /* as in an fcull_pose with a target */
} fcull_path;

/* Makes a frustum for each step of a path, which keeps every object that the lens sees at any
 * moment of that step. `steps` needs room for path->steps of them. If memory runs out, some may
 * have been written. */
bool fcull_frusta_from_path(fcull_frustum *steps, const fcull_lens *lens, const fcull_path *path,
                            fcull_error *error);

typedef struct {
    bool directional;
    double vector[3]; /* the way that a directional light travels; else the light's position */
} fcull_light;

/* Makes a frustum that keeps every object that could cast the light's shadow into `viewer`. It has
 * the viewer's eye and eye radius, every layer, and no max_distance. */
bool fcull_frustum_of_casters(fcull_frustum *casters, const fcull_frustum *viewer,
                              const fcull_light *light, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
