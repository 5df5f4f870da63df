/* Planes from lenses and matrices. Cameras make them in their own space, then place them. */
#ifndef FCULL_GEOMETRY_FRUSTUM_H
#define FCULL_GEOMETRY_FRUSTUM_H

#include "fcull.h"
#include "geometry/matrix.h"

/* Nothing is culled unless it is outside by this share of the largest coordinate involved. That is
 * thousands of roundings, yet far less than the promised 1e-9. A plane's `tolerance` is this share
 * of its own and the eye's coordinates, and the verdict adds the same share of the object's. */
#define ROUNDING_ALLOWANCE 0x1p-40

enum { PLANE_ROLE_COUNT = 7 };

/* "left", "near" and so on, for each fcull_plane_role. NULL for FCULL_PLANE_OTHER. */
extern const char *const PLANE_ROLE_NAMES[PLANE_ROLE_COUNT];

/* Makes a frustum with no planes, no eye and every layer. */
void frustum_init(fcull_frustum *frustum);

/* Copies only the planes that are in use, which is far less than assignment does. */
void frustum_copy(fcull_frustum *to, const fcull_frustum *from);

/* Normalises a plane, names it after its role, and appends it. There must be room, and `normal`
 * must not be zero. Returns the plane in the frustum. */
fcull_plane *frustum_add_plane(fcull_frustum *frustum, vec3 normal, double offset,
                               fcull_plane_role role);

void frustum_set_eye(fcull_frustum *frustum, vec3 eye);

/* A lens that looks down -Z, with +X to the right and +Y up. Each pair is x, then y. */
typedef struct {
    bool perspective;
    double half_size[2]; /* of the picture; for a perspective lens, at distance 1 */
    double shift[2];     /* of the picture's centre, as a share of its full size */
    double near, far;    /* far may be infinite */
} lens_shape;

void frustum_from_lens(fcull_frustum *frustum, const lens_shape *lens);

/* Makes the lens's projection matrix as OpenGL would, with depth from -1 to 1. Returns false if no
 * matrix can express the lens. */
bool lens_projection(const lens_shape *lens, double m[16]);

/* Moves a frustum from camera space to the world. `view` takes the world to camera space, and `eye`
 * is the camera's position. Multiplying the view into the projection instead would lose the far
 * plane when far/near is large. Fails if the numbers overflow. */
bool frustum_place(fcull_frustum *frustum, const affine *view, vec3 eye, fcull_error *error);

/* Finds the plane of each role, or NULL. False unless there are four sides and a near plane. */
bool frustum_find_roles(const fcull_frustum *frustum, const fcull_plane *roles[PLANE_ROLE_COUNT]);

/* Finds the point where three planes meet. Returns false if there is no one such point. */
bool planes_meet(const fcull_plane *a, const fcull_plane *b, const fcull_plane *c, vec3 *point);

static inline double plane_distance(const fcull_plane *plane, vec3 point)
{
    return vec3_dot(vec3_from(plane->normal), point) + plane->offset;
}

enum { PLANE_NAME_SIZE = 16 };

/* Returns a plane's name, or else writes "plane N" to `buffer`, counting from 1. */
const char *plane_name(const fcull_frustum *frustum, size_t plane, char buffer[PLANE_NAME_SIZE]);

#endif
