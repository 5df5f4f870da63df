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

bool affines_equal(const affine *a, const affine *b);
bool affine_is_identity(const affine *transform);

/* The factor by which `m` scales volumes. It is negative if `m` mirrors. */
static inline double affine_determinant(const affine *m)
{
    return vec3_dot(m->axis[0], vec3_cross(m->axis[1], m->axis[2]));
}

/* The transform that applies `inner` and then `outer`. */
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

/* Inverts any transform. Returns false if `m` is singular, or its inverse overflows. */
bool affine_invert(const affine *m, affine *inverse);

/* These two make the transform that scales, then rotates by the quaternion x, y, z, w, and then
 * translates. They agree for a unit quaternion. The first normalises any other, which must not be
 * zero. The second uses it as it stands, as glTF viewers do, so that it also stretches. */
affine affine_from_trs(vec3 translation, const double rotation[4], vec3 scale);
affine affine_from_raw_trs(vec3 translation, const double rotation[4], vec3 scale);

/* These two bound the factor by which `m` changes the length of any vector, by Gershgorin's theorem
 * on the dot products of its axes. Both are tight when the axes are perpendicular. */

/* An upper bound on that factor. HUGE_VAL if the numbers overflow. */
static inline double affine_max_stretch(const affine *m)
{
    double largest = 0;
    for (int k = 0; k < 3; k++) {
        const vec3 row = vec3_abs(affine_pull_back(m, m->axis[k]));
        const double sum = row.v[0] + row.v[1] + row.v[2];
        largest = isnan(sum) ? HUGE_VAL : greater(largest, sum);
    }
    return sqrt(largest);
}

/* A lower bound on that factor, lowered further to allow for rounding. 0 if none can be had. */
static inline double affine_min_stretch(const affine *m)
{
    const double xy = fabs(vec3_dot(m->axis[0], m->axis[1]));
    const double yz = fabs(vec3_dot(m->axis[1], m->axis[2]));
    const double zx = fabs(vec3_dot(m->axis[2], m->axis[0]));
    const double just_under_one = 1 - 0x1p-40;
    const double by_x = just_under_one * vec3_dot(m->axis[0], m->axis[0]) - xy - zx;
    const double by_y = just_under_one * vec3_dot(m->axis[1], m->axis[1]) - xy - yz;
    const double by_z = just_under_one * vec3_dot(m->axis[2], m->axis[2]) - yz - zx;
    const double square = lesser(lesser(by_x, by_y), by_z);
    /* `&`, so that loops vectorise. */
    const bool in_range = (square > 0x1p-500) & (square < 0x1p500);
    return sqrt(in_range ? square : 0);
}

/* The pose of a camera or light without its scale. The line of sight is kept exactly, and up as
 * nearly as a shear allows. Returns false if the scale leaves it no direction. */
bool affine_rigid_pose(const affine *world, affine *pose);

/* Makes the camera-to-world rotation and translation of a camera that looks down its own -Z, with
 * its +Y toward `up`. Returns false if `sight` is zero or parallel to `up`. */
bool affine_look(affine *pose, vec3 position, vec3 sight, vec3 up);

static inline affine affine_from_matrix(const double m[16])
{
    return (affine){{vec3_from(m), vec3_from(m + 4), vec3_from(m + 8)}, vec3_from(m + 12)};
}

void affine_to_matrix(const affine *transform, double m[16]);

/* Whether the last row is 0, 0, 0, 1, give or take single-precision noise. */
static inline bool matrix_is_affine(const double m[16])
{
    const double noise = 1e-6;
    return fabs(m[3]) <= noise && fabs(m[7]) <= noise && fabs(m[11]) <= noise &&
           fabs(m[15] - 1) <= noise;
}

/* Whether a projection's w depends on the point, so that its lines of sight meet. */
static inline bool matrix_is_perspective(const double m[16])
{
    return m[3] != 0 || m[7] != 0 || m[11] != 0;
}

bool matrix_is_singular(const double m[16]);
void matrix_transpose(double m[16]);

bool all_finite(const double *values, int count);

#endif
