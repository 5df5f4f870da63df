/* Affine transforms, and 4x4 matrices as 16 doubles in column-major order. */
#ifndef FCULL_GEOMETRY_MATRIX_H
#define FCULL_GEOMETRY_MATRIX_H

#include "geometry/vector.h"

/* The images of the three axes and of the origin. */
typedef struct {
    vec3 axis[3];
    vec3 origin;
} affine;

static inline affine affine_identity(void)
{
    return (affine){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0, 0, 0}}};
}

static inline vec3 affine_direction(const affine *m, vec3 p)
{
    return vec3_add(vec3_add(vec3_scale(m->axis[0], p.v[0]), vec3_scale(m->axis[1], p.v[1])),
                    vec3_scale(m->axis[2], p.v[2]));
}

static inline vec3 affine_point(const affine *m, vec3 p)
{
    return vec3_add(affine_direction(m, p), m->origin);
}

/* Takes a normal from the space that `m` maps to, to the space that it maps from. */
static inline vec3 affine_pull_back(const affine *m, vec3 normal)
{
    return (vec3){
        {vec3_dot(normal, m->axis[0]), vec3_dot(normal, m->axis[1]), vec3_dot(normal, m->axis[2])}};
}

/* The half extents of the image of a box with half extents `half`. */
static inline vec3 affine_reach(const affine *m, vec3 half)
{
    const affine absolute = {{vec3_abs(m->axis[0]), vec3_abs(m->axis[1]), vec3_abs(m->axis[2])},
                             {{0}}};
    return affine_direction(&absolute, half);
}

static inline aabb affine_box(const affine *m, const aabb *box)
{
    return aabb_around(affine_point(m, aabb_center(box)), affine_reach(m, aabb_half(box)));
}

/* `inner`, then `outer`. */
affine affine_compose(const affine *outer, const affine *inner);

/* The inverse of a rotation or reflection about the origin. */
static inline affine affine_transpose(const affine *m)
{
    affine transposed = {0};
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++)
            transposed.axis[column].v[row] = m->axis[row].v[column];
    }
    return transposed;
}

/* Returns false if `m` is singular. */
bool affine_invert(const affine *m, affine *inverse);

/* The quaternion is x, y, z, w, of any length but zero. */
affine affine_from_trs(vec3 translation, const double rotation[4], vec3 scale);

/* Camera-to-world for a camera that looks down its -Z with +Y up. False if `sight` is zero or
 * parallel to `up`. */
bool affine_look(affine *pose, vec3 position, vec3 sight, vec3 up);

affine affine_from_matrix(const double m[16]);
void affine_to_matrix(const affine *transform, double m[16]);

/* Whether the last row is 0, 0, 0, 1, give or take single-precision noise. */
bool matrix_is_affine(const double m[16]);

/* Whether a projection's w depends on the point, so that its lines of sight meet. */
static inline bool matrix_is_perspective(const double m[16])
{
    return m[3] != 0 || m[7] != 0 || m[11] != 0;
}

bool matrix_is_singular(const double m[16]);
void matrix_transpose(double m[16]);

bool all_finite(const double *values, int count);

#endif
