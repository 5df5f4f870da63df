#include "geometry/matrix.h"

affine affine_compose(const affine *outer, const affine *inner)
{
    affine product = {.origin = affine_point(outer, inner->origin)};
    for (int k = 0; k < 3; k++)
        product.axis[k] = affine_direction(outer, inner->axis[k]);
    return product;
}

bool affine_invert(const affine *m, affine *inverse)
{
    /* Working with unit axes keeps a very large or small scale from seeming singular. */
    const vec3 unit[3] = {vec3_unit(m->axis[0]), vec3_unit(m->axis[1]), vec3_unit(m->axis[2])};
    const double volume = vec3_dot(unit[0], vec3_cross(unit[1], unit[2]));
    if (!(fabs(volume) > 0x1p-48))
        return false;
    for (int row = 0; row < 3; row++) {
        const vec3 across = vec3_cross(unit[(row + 1) % 3], unit[(row + 2) % 3]);
        const double divisor = volume * vec3_length(m->axis[row]);
        for (int column = 0; column < 3; column++)
            inverse->axis[column].v[row] = across.v[column] / divisor;
    }
    inverse->origin = vec3_scale(affine_direction(inverse, m->origin), -1);
    return all_finite(inverse->origin.v, 3);
}

affine affine_from_trs(vec3 translation, const double rotation[4], vec3 scale)
{
    /* Dividing by the largest part first keeps the squares from overflowing. */
    const double largest = greater(vec3_max_abs(vec3_from(rotation)), fabs(rotation[3]));
    const double x = rotation[0] / largest, y = rotation[1] / largest, z = rotation[2] / largest,
                 w = rotation[3] / largest;
    const double k = 2 / (x * x + y * y + z * z + w * w);
    const vec3 turned[3] = {
        {{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)}},
        {{k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)}},
        {{k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)}},
    };
    affine m = {.origin = translation};
    for (int axis = 0; axis < 3; axis++)
        m.axis[axis] = vec3_scale(turned[axis], scale.v[axis]);
    return m;
}

affine affine_from_raw_trs(vec3 translation, const double rotation[4], vec3 scale)
{
    /* A quaternion with the imaginary part u turns v into v + w t + u x t, where t = 2 u x v. */
    const vec3 imaginary = vec3_from(rotation);
    affine m = affine_identity();
    for (int k = 0; k < 3; k++) {
        const vec3 twice = vec3_scale(vec3_cross(imaginary, m.axis[k]), 2);
        const vec3 change = vec3_add(vec3_scale(twice, rotation[3]), vec3_cross(imaginary, twice));
        m.axis[k] = vec3_scale(vec3_add(m.axis[k], change), scale.v[k]);
    }
    m.origin = translation;
    return m;
}

bool affine_look(affine *pose, vec3 position, vec3 sight, vec3 up)
{
    const vec3 across = vec3_cross(sight, up);
    if (!(vec3_length(across) > 0x1p-48 * vec3_length(sight) * vec3_length(up)))
        return false;
    const vec3 right = vec3_unit(across), back = vec3_scale(vec3_unit(sight), -1);
    *pose = (affine){{right, vec3_cross(back, right), back}, position};
    return true;
}

void affine_to_matrix(const affine *transform, double m[16])
{
    for (int column = 0; column < 4; column++) {
        const vec3 image = column < 3 ? transform->axis[column] : transform->origin;
        for (int row = 0; row < 3; row++)
            m[4 * column + row] = image.v[row];
        m[4 * column + 3] = column == 3;
    }
}

/* The 2x2 determinant of rows `row` and `row + 1` and columns `a` and `b`. */
static double minor_of(const double m[16], int row, int a, int b)
{
    return difference_of_products(m[4 * a + row], m[4 * b + row + 1], m[4 * b + row],
                                  m[4 * a + row + 1]);
}

/* A projection's z and w rows are nearly parallel, so a plain determinant would cancel to noise.
 * Laplace's expansion by pairs of rows keeps that cancellation inside 2x2 determinants, which are
 * computed accurately. */
bool matrix_is_singular(const double m[16])
{
    static const int columns[6][4] = {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2},
                                      {1, 2, 0, 3}, {1, 3, 2, 0}, {2, 3, 0, 1}};
    double determinant = 0, terms = 0;
    for (int i = 0; i < 6; i++) {
        const int *c = columns[i];
        const double term = minor_of(m, 0, c[0], c[1]) * minor_of(m, 2, c[2], c[3]);
        determinant += term;
        terms += fabs(term);
    }
    return !(fabs(determinant) > 0x1p-50 * terms);
}

void matrix_transpose(double m[16])
{
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < row; column++) {
            const double held = m[4 * column + row];
            m[4 * column + row] = m[4 * row + column];
            m[4 * row + column] = held;
        }
    }
}

bool all_finite(const double *values, int count)
{
    for (int i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            return false;
    }
    return true;
}
