/* Frusta: the planes and rules that decide what a camera keeps. */
#ifndef FCULL_PUBLIC_FRUSTUM_H
#define FCULL_PUBLIC_FRUSTUM_H

#include "fcull/base.h"

FCULL_BEGIN_DECLARATIONS

#define FCULL_MAX_PLANES 32

/* A point p is inside when normal . p + offset >= 0. */
typedef struct {
    double normal[3];
    double offset;
    double tolerance; /* the most that rounding may have moved the plane inward */
    const char *name; /* "left", "near" and so on; NULL if it has only a number */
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

FCULL_END_DECLARATIONS

#endif
