/* Planes from lenses and matrices. Cameras make them in their own space, then place them. */
#ifndef FCULL_GEOMETRY_FRUSTUM_H
#define FCULL_GEOMETRY_FRUSTUM_H

#include "fcull.h"
#include "geometry/matrix.h"

/* Nothing is culled unless it is outside by this share of the largest coordinate involved. That
 * is thousands of roundings, yet far inside the promised 1e-9. A plane's `tolerance` holds the
 * share of the plane and the eye; the verdict adds the object's. */
#define ROUNDING_ALLOWANCE 0x1p-40

/* No planes, no eye, every layer. */
void frustum_init(fcull_frustum *frustum);

/* Normalises and appends; there must be room. `normal` must not be zero. */
void frustum_add_plane(fcull_frustum *frustum, vec3 normal, double offset, const char *name);

void frustum_set_eye(fcull_frustum *frustum, vec3 eye);

/* A symmetric lens that looks down -Z. */
typedef struct {
    bool perspective;
    double half_width, half_height; /* at distance 1, if perspective */
    double near, far;               /* far may be infinite */
} lens;

void frustum_from_lens(fcull_frustum *frustum, const lens *optics);

/* Moves a frustum from camera space to the world, where its eye is the camera's position. The
 * two transforms are each other's inverse. Multiplying the view into the projection instead
 * would lose the far plane when far/near is large. */
void frustum_place(fcull_frustum *frustum, const affine *view, const affine *world);

/* False if the three planes do not meet in one point. */
bool planes_meet(const fcull_plane *a, const fcull_plane *b, const fcull_plane *c, vec3 *point);

static inline double plane_distance(const fcull_plane *plane, vec3 point)
{
    return vec3_dot(vec3_from(plane->normal), point) + plane->offset;
}

enum { PLANE_NAME_SIZE = 16 };

/* Its name, else "plane N" counting from 1. */
const char *plane_name(const fcull_frustum *frustum, size_t plane, char buffer[PLANE_NAME_SIZE]);

#endif
