/* The spellings of a matrix, and telling when one has been transposed. */
#include "base/memory.h"
#include "io/json/values.h"

/* Unity names each element by row and column; these are in column-major order. */
static const char *const UNITY_SERIALISED[] = {"e00", "e10", "e20", "e30", "e01", "e11",
                                               "e21", "e31", "e02", "e12", "e22", "e32",
                                               "e03", "e13", "e23", "e33"};
static const char *const UNITY_FIELDS[] = {"m00", "m10", "m20", "m30", "m01", "m11", "m21", "m31",
                                           "m02", "m12", "m22", "m32", "m03", "m13", "m23", "m33"};
/* Unreal's rows, for row vectors, are columns for column vectors. */
static const char *const UNREAL_ROWS[] = {"xPlane", "yPlane", "zPlane", "wPlane"};

bool json_is_unity_matrix(const cJSON *item)
{
    return json_member(item, UNITY_SERIALISED[0]) || json_member(item, UNITY_FIELDS[0]);
}

bool json_is_keyed_matrix(const cJSON *item)
{
    return json_member(item, "elements") || json_member(item, UNREAL_ROWS[0]) ||
           json_is_unity_matrix(item);
}

/* `count` members that hold 16 / count numbers each. */
static bool read_named_parts(json_reader *reader, const cJSON *item, const char *what,
                             const char *const *names, size_t count, double m[16])
{
    const cJSON *found[16];
    if (!json_members(reader, item, what, names, count, found))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (count == 16 ? !json_number(reader, found[i], names[i], FINITE, &m[i])
                        : !json_numbers(reader, found[i], names[i], FINITE, 4, &m[4 * i]))
            return fail_within(reader->error, "%s", what);
    }
    return true;
}

static bool read_list(json_reader *reader, const cJSON *item, const char *what,
                      matrix_layout layout, double m[16])
{
    const bool nested =
        item && cJSON_IsArray(item) && cJSON_IsArray(item->child) && cJSON_GetArraySize(item) == 4;
    if (!nested && !json_numbers(reader, item, what, FINITE, 16, m))
        return false;
    double *row = m;
    for (const cJSON *part = nested ? item->child : NULL; part; part = part->next, row += 4) {
        if (!json_numbers(reader, part, what, FINITE, 4, row))
            return false;
    }
    if (layout == LAYOUT_UNSTATED ? nested : layout == LAYOUT_ROW_MAJOR)
        matrix_transpose(m);
    return true;
}

/* Named elements say where they go, so no layout applies to them. */
static bool read_numbers(json_reader *reader, const cJSON *item, const char *what,
                         matrix_layout layout, double m[16])
{
    static const char *const wrapper[] = {"elements"};
    const cJSON *elements;
    if (json_member(item, wrapper[0]))
        return json_members(reader, item, what, wrapper, 1, &elements) &&
               read_list(reader, elements, what, layout, m);
    if (json_member(item, UNITY_SERIALISED[0]))
        return read_named_parts(reader, item, what, UNITY_SERIALISED, 16, m);
    if (json_member(item, UNITY_FIELDS[0]))
        return read_named_parts(reader, item, what, UNITY_FIELDS, 16, m);
    if (json_member(item, UNREAL_ROWS[0]))
        return read_named_parts(reader, item, what, UNREAL_ROWS, COUNT_OF(UNREAL_ROWS), m);
    return read_list(reader, item, what, layout, m);
}

/* A perspective matrix's w row is the unit line of sight. Under a scaled view it is not unit, but
 * is parallel to the z row unless the projection is oblique too. */
static bool fits_role(const double m[16], matrix_role role)
{
    if (matrix_is_affine(m) || role == MATRIX_AFFINE)
        return matrix_is_affine(m);
    const vec3 z = {{m[2], m[6], m[10]}}, w = {{m[3], m[7], m[11]}};
    if (fabs(vec3_dot(w, w) - 1) < 1e-3)
        return role == MATRIX_VIEW_PROJECTION || (m[3] == 0 && m[7] == 0 && m[15] == 0);
    return role == MATRIX_VIEW_PROJECTION && vec3_max_abs(w) > 0 &&
           vec3_length(vec3_cross(z, w)) <= 1e-5 * vec3_length(z) * vec3_length(w);
}

bool json_matrix(json_reader *reader, const cJSON *item, const char *what, matrix_role role,
                 matrix_layout layout, double m[16])
{
    if (!read_numbers(reader, item, what, layout, m))
        return false;
    if (fits_role(m, role))
        return true;
    double transposed[16];
    memcpy(transposed, m, sizeof transposed);
    matrix_transpose(transposed);
    if (fits_role(transposed, role))
        return fail(reader->error,
                    "%s only makes sense transposed; state its \"matrix_layout\" as "
                    "\"row-major\" or \"column-major\", whichever it was not read as",
                    what);
    return role != MATRIX_AFFINE ||
           fail(reader->error, "%s is projective: its last row must be 0, 0, 0, 1", what);
}
