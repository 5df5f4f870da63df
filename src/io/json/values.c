#include "io/json/values.h"

#include <strings.h>

#include "io/json/unknown_keys.h"

bool json_begin_element(json_reader *reader, json_tree *tree, json_cursor *cursor, bool is_camera)
{
    reader->element = *cursor;
    reader->is_camera = is_camera;
    reader->tree = reader->culprit = json_tree_parse(tree, cursor);
    return reader->tree != NULL;
}

bool json_members(json_reader *reader, const cJSON *object, const char *what,
                  const char *const *names, size_t count, const cJSON **found)
{
    for (size_t i = 0; i < count; i++)
        found[i] = NULL;
    reader->culprit = object;
    if (!json_as_object(object, what, reader->error))
        return false;
    bool has_null = false;
    for (const cJSON *member = object->child; member; member = member->next) {
        reader->culprit = member;
        const int i = key_find(member->string, names, count);
        if (i < 0) {
            if (!judge_unknown_key(reader, object, member->string, member, names, count))
                return false;
            continue;
        }
        if (found[i] && !json_check_repeat(found[i], member, names[i], reader->error))
            return false;
        found[i] = member;
        has_null |= member->type == cJSON_NULL;
    }
    for (size_t i = 0; has_null && i < count; i++) {
        if (cJSON_IsNull(found[i]))
            found[i] = NULL;
    }
    return true;
}

bool json_flag(json_reader *reader, const cJSON *item, const char *what, bool *flag)
{
    reader->culprit = item;
    return json_as_flag(item, what, flag, reader->error);
}

bool json_number(json_reader *reader, const cJSON *item, const char *what, number_range range,
                 double *value)
{
    if (!item)
        return fail(reader->error, "%s is missing or null (which JavaScript writes for NaN)", what);
    reader->culprit = item;
    return json_as_number(item, what, range, value, reader->error);
}

static bool read_components(json_reader *reader, const cJSON *item, const char *what,
                            number_range range, size_t count, double *values)
{
    static const char *const axes[] = {"x", "y", "z", "w"};
    const cJSON *found[4];
    if (!json_members(reader, item, what, axes, count, found))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!found[i])
            return fail(reader->error, "%s.%s is missing or null", what, axes[i]);
        if (!json_number(reader, found[i], what, range, &values[i]))
            return false;
    }
    return true;
}

bool json_numbers(json_reader *reader, const cJSON *item, const char *what, number_range range,
                  size_t count, double *values)
{
    if (!item)
        return fail(reader->error, "%s is missing or null", what);
    if (item->type == cJSON_Object && count <= 4)
        return read_components(reader, item, what, range, count, values);
    reader->culprit = item;
    return json_as_numbers(item, what, range, count, values, reader->error);
}

static const char *const AXIS_NAMES[3][2] = {{"+x", "-x"}, {"+y", "-y"}, {"+z", "-z"}};

/* The unit vector that "x", "+Y" or "-z" names; zero for any other text. */
static vec3 axis_named(const char *name)
{
    const bool negative = *name == '-';
    if (negative || *name == '+')
        name++;
    vec3 direction = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        if (strcasecmp(name, AXIS_NAMES[axis][0] + 1) == 0)
            direction.v[axis] = negative ? -1 : 1;
    }
    return direction;
}

const char *json_axis_name(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++) {
        const bool others_are_zero =
            direction.v[(axis + 1) % 3] == 0 && direction.v[(axis + 2) % 3] == 0;
        if (direction.v[axis] != 0 && others_are_zero)
            return AXIS_NAMES[axis][direction.v[axis] < 0];
    }
    return NULL;
}

bool json_direction(json_reader *reader, const cJSON *item, const char *what, vec3 *direction)
{
    if (cJSON_IsString(item))
        *direction = axis_named(item->valuestring);
    else if (!json_numbers(reader, item, what, FINITE, 3, direction->v))
        return false;
    reader->culprit = item;
    if (vec3_max_abs(*direction) == 0)
        return fail(reader->error, "%s needs an axis such as \"+z\" or a vector that is not zero",
                    what);
    return true;
}

bool json_depth_range(json_reader *reader, const cJSON *item, double range[2])
{
    if (!json_numbers(reader, item, "depth_range", FINITE, 2, range))
        return false;
    return range[0] != range[1] || fail(reader->error, "depth_range needs two different numbers");
}

bool json_layers(json_reader *reader, const cJSON *item, uint32_t *mask)
{
    /* three.js wraps the mask in an object, and it and Unity write it signed. */
    const cJSON *number = cJSON_IsObject(item) ? json_member(item, "mask") : item;
    const double value = cJSON_GetNumberValue(number);
    reader->culprit = item;
    if (!(value == floor(value) && value >= INT32_MIN && value <= UINT32_MAX))
        return fail(reader->error, "layers needs a 32-bit mask, as a whole number");
    *mask = (uint32_t)(int64_t)value;
    return true;
}

bool json_string(json_reader *reader, const cJSON *item, const char *what, fcull_text *text)
{
    reader->culprit = item;
    const char *string = NULL;
    const bool ok = json_as_string(item, what, &string, reader->error);
    *text = text_of(string);
    return ok;
}

bool json_name(json_reader *reader, const cJSON *item, const char *what,
               char digits[NUMBER_TEXT_SIZE], fcull_text *name)
{
    reader->culprit = item;
    if (!json_is_rounded_integer(item))
        return json_as_id(item, what, digits, name, reader->error);
    return json_integer_id(json_place_of(reader, item), what, name);
}

bool json_layout(json_reader *reader, const cJSON *item, matrix_layout *layout)
{
    static const char *const words[] = {"column-major", "row-major"};
    *layout = reader->layout;
    if (!item)
        return true;
    reader->culprit = item;
    const int word = cJSON_IsString(item) ? key_find(item->valuestring, words, 2) : -1;
    *layout = word ? LAYOUT_ROW_MAJOR : LAYOUT_COLUMN_MAJOR;
    return word >= 0 ||
           fail(reader->error, "matrix_layout must be \"column-major\" or \"row-major\"");
}
