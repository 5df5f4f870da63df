/* Numbers, vectors, matrices and names, in each form that scene files give them. `item` may be
 * NULL, which is an error. `what` names it in messages. */
#ifndef FCULL_IO_JSON_VALUES_H
#define FCULL_IO_JSON_VALUES_H

#include "geometry/matrix.h"
#include "io/json/keys.h"
#include "text/json_tree.h"

/* Parses the element at the cursor into `tree`, moves past it, and points the reader at it. */
bool json_begin_element(json_reader *reader, json_tree *tree, json_cursor *cursor, bool is_camera);

/* Sorts a JSON object's members into `found`, in the order of `names`. Absent and null members
 * are NULL, as are names that are NULL. Other keys go to judge_unknown_key. */
bool json_members(json_reader *reader, const cJSON *object, const char *what,
                  const char *const *names, size_t count, const cJSON **found);

bool json_flag(json_reader *reader, const cJSON *item, const char *what, bool *flag);
bool json_number(json_reader *reader, const cJSON *item, const char *what, number_range range,
                 double *value);

/* A list of `count` numbers; up to four may also be {"x","y","z","w"}. */
bool json_numbers(json_reader *reader, const cJSON *item, const char *what, number_range range,
                  size_t count, double *values);

/* A vector that is not zero, or an axis such as "+z". */
bool json_direction(json_reader *reader, const cJSON *item, const char *what, vec3 *direction);

/* The name, such as "+z", of the axis that a vector lies along; NULL if there is none. */
const char *json_axis_name(vec3 direction);

bool json_depth_range(json_reader *reader, const cJSON *item, double range[2]);
bool json_layers(json_reader *reader, const cJSON *item, uint32_t *mask);
bool json_string(json_reader *reader, const cJSON *item, const char *what, fcull_text *text);

/* A string or an integer, which must be a member of the element itself. The text lies in the
 * item, in the file or in `digits`. */
bool json_name(json_reader *reader, const cJSON *item, const char *what,
               char digits[NUMBER_TEXT_SIZE], fcull_text *name);

/* Here a NULL item gives the file's layout. */
bool json_layout(json_reader *reader, const cJSON *item, matrix_layout *layout);

typedef enum { MATRIX_AFFINE, MATRIX_PROJECTION, MATRIX_VIEW_PROJECTION } matrix_role;

/* Gives column-major numbers. Refuses a matrix that fits its role only when transposed. */
bool json_matrix(json_reader *reader, const cJSON *item, const char *what, matrix_role role,
                 matrix_layout layout, double m[16]);

/* Whether a JSON object spells a matrix, and whether it does so as Unity or Unreal does. */
bool json_is_keyed_matrix(const cJSON *item);
bool json_is_unity_matrix(const cJSON *item);
bool json_is_unreal_matrix(const cJSON *item);

#endif
