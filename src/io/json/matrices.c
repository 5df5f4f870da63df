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

bool json_is_unreal_matrix(const cJSON *item)
{
    return json_member(item, UNREAL_ROWS[0]) != NULL;
}

bool json_is_keyed_matrix(const cJSON *item)
{
    return json_member(item, "elements") || json_is_unreal_matrix(item) ||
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
        const bool ok = count == 16
                            ? json_number(reader, found[i], names[i], FINITE, &m[i])
                            : json_numbers(reader, found[i], names[i], FINITE, 4, &m[4 * i]);
        if (!ok)
            return fail_within(reader->error, "%s", what);
    }
    return true;
}

static bool is_nested(const cJSON *item)
{
    return item && cJSON_IsArray(item) && cJSON_IsArray(item->child);
}

/* Fails with advice for the usual shapes other than 4x4. */
static bool check_shape(json_reader *reader, const cJSON *item, const char *what)
{
    const int length = cJSON_IsArray(item) ? cJSON_GetArraySize(item) : 0;
    const int columns = is_nested(item) ? cJSON_GetArraySize(item->child) : 1;
    const long total = (long)length * columns;
    if (item)
        reader->culprit = item;
    if (total == 12)
        return fail(reader->error,
                    "%s has 12 numbers: a 3x4 matrix, whose order differs between tools. Write it "
                    "as four rows of four, the last being [0, 0, 0, 1]",
                    what);
    if (total == 9)
        return fail(reader->error,
                    "%s has 9 numbers: a 3x3 matrix, such as a rotation or a camera's intrinsics. "
                    "It needs a 4x4 matrix",
                    what);
    if (is_nested(item) && length != 4)
        return fail(reader->error, "%s has %d nested row%s; it needs four rows of four numbers",
                    what, length, length == 1 ? "" : "s");
    return true;
}

static bool read_rows(json_reader *reader, const cJSON *item, const char *what, double m[16])
{
    for (const cJSON *row = item->child; row; row = row->next, m += 4) {
        if (!json_numbers(reader, row, "each row", FINITE, 4, m))
            return fail_within(reader->error, "%s", what);
    }
    return true;
}

/* Unless the layout is stated, a flat list is column by column and nested lists are rows. */
static bool read_list(json_reader *reader, const cJSON *item, const char *what,
                      matrix_layout layout, double m[16])
{
    if (!check_shape(reader, item, what))
        return false;
    const bool nested = is_nested(item);
    const bool ok =
        nested ? read_rows(reader, item, what, m) : json_numbers(reader, item, what, FINITE, 16, m);
    if (ok && (layout == LAYOUT_ROW_MAJOR || (layout == LAYOUT_UNSTATED && nested)))
        matrix_transpose(m);
    return ok;
}

/* Says how the matrix was read, and how to have it read the other way. Always false. */
static bool refuse_transposed(json_reader *reader, const cJSON *item, const char *what,
                              matrix_layout layout)
{
    const cJSON *list = cJSON_IsArray(item) ? item : json_member(item, "elements");
    if (!list)
        return fail(reader->error, "%s only makes sense transposed; swap its rows and columns",
                    what);
    const bool nested = is_nested(list);
    const bool by_rows = layout == LAYOUT_UNSTATED ? nested : layout == LAYOUT_ROW_MAJOR;
    return fail(reader->error,
                "%s only makes sense transposed: its %s were read as %s; state "
                "\"matrix_layout\": \"%s\"",
                what, nested ? "nested lists" : "numbers, four at a time,",
                by_rows ? "rows" : "columns", by_rows ? "column-major" : "row-major");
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
    if (json_is_unreal_matrix(item))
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
        return refuse_transposed(reader, item, what, layout);
    return role != MATRIX_AFFINE ||
           fail(reader->error, "%s is projective: its last row must be 0, 0, 0, 1", what);
}
