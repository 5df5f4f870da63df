#include "io/json/values.h"

#include <float.h>
#include <stdio.h>

bool json_number(json_reader *reader, const cJSON *item, const char *what, number_range range,
                 double *value)
{
    if (!item)
        return fail(reader->error, "%s is missing or null (which JavaScript writes for NaN)", what);
    reader->culprit = item;
    if (item->type == cJSON_NULL)
        return fail(reader->error, "%s holds null (which JavaScript writes for NaN)", what);
    if (item->type == cJSON_String)
        return fail(reader->error, "%s holds the string \"%.40s\"; write numbers without quotes",
                    what, item->valuestring);
    if (item->type != cJSON_Number)
        return fail(reader->error, "%s holds something that is not a number", what);
    if (range == FINITE && !isfinite(item->valuedouble))
        return fail(reader->error, "%s holds a number too large for a double", what);
    *value = clamp(item->valuedouble, -DBL_MAX, DBL_MAX);
    return true;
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
    if (item->type != cJSON_Array)
        return fail(reader->error, "%s needs a list of %zu numbers", what, count);
    size_t given = 0;
    for (const cJSON *number = item->child; number; number = number->next, given++) {
        if (given < count && !json_number(reader, number, what, range, &values[given]))
            return false;
    }
    if (given != count)
        return fail(reader->error, "%s needs %zu numbers, not %zu%s", what, count, given,
                    given > count + 1 && given <= 2 * count ? " (are there decimal commas?)" : "");
    return true;
}

bool json_direction(json_reader *reader, const cJSON *item, const char *what, vec3 *direction)
{
    *direction = (vec3){{0}};
    if (cJSON_IsString(item)) {
        const char *sign = item->valuestring, *letter = sign + (*sign == '+' || *sign == '-');
        const char *axes = "xyzXYZ", *axis = *letter && !letter[1] ? strchr(axes, *letter) : NULL;
        if (axis)
            direction->v[(axis - axes) % 3] = *sign == '-' ? -1 : 1;
    } else if (!json_numbers(reader, item, what, FINITE, 3, direction->v)) {
        return false;
    }
    reader->culprit = item;
    return vec3_max_abs(*direction) > 0 ||
           fail(reader->error, "%s needs an axis such as \"+z\" or a vector that is not zero",
                what);
}

bool json_depth_range(json_reader *reader, const cJSON *item, double range[2])
{
    return json_numbers(reader, item, "depth_range", FINITE, 2, range) &&
           (range[0] != range[1] || fail(reader->error, "depth_range needs two different numbers"));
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
    *text = text_of(cJSON_GetStringValue(item));
    return cJSON_IsString(item) || fail(reader->error, "%s must be a string", what);
}

bool json_name(json_reader *reader, const cJSON *item, const char *what,
               char digits[NUMBER_TEXT_SIZE], fcull_text *name)
{
    if (cJSON_IsString(item))
        return json_string(reader, item, what, name);
    reader->culprit = item;
    const double value = cJSON_GetNumberValue(item);
    *name = text_of("");
    if (fabs(value) >= 0x1p53) { /* a double has lost its last digits */
        json_cursor place = json_place_of(reader, item);
        *name = json_integer_text(&place);
    } else if (value == floor(value)) {
        snprintf(digits, NUMBER_TEXT_SIZE, "%lld", (long long)value);
        *name = text_of(digits);
    }
    return name->length || fail(reader->error, "%s must be a string or an integer", what);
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
