#include "text/json_values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "geometry/vector.h"

/* What json_get gives for a key with two values. */
static const cJSON AMBIGUOUS = {.type = cJSON_Invalid};

/* cJSON_Compare takes close numbers as equal, and its time doubles with each level of nesting. */
static bool same_value(const cJSON *a, const cJSON *b)
{
    if (a->type != b->type)
        return false;
    if (a->type == cJSON_Number)
        return a->valuedouble == b->valuedouble;
    if (a->type == cJSON_String)
        return strcmp(a->valuestring, b->valuestring) == 0;
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next) {
        if (a->string && strcmp(a->string, b->string) != 0)
            return false;
        if (!same_value(a, b))
            return false;
    }
    return !a && !b;
}

const cJSON *json_get(const cJSON *object, const char *key)
{
    if (object == &AMBIGUOUS)
        return object;
    if (!object || !cJSON_IsObject(object))
        return NULL;
    const cJSON *found = NULL;
    for (const cJSON *member = object->child; member; member = member->next) {
        if (member->string[0] != key[0] || strcmp(member->string, key) != 0)
            continue;
        if (found && !same_value(found, member))
            return &AMBIGUOUS;
        found = member;
    }
    return cJSON_IsNull(found) ? NULL : found;
}

static bool refuse_repeat(const char *key, fcull_error *error)
{
    return fail(error, "\"%.60s\" is given twice, with different values", key);
}

bool json_check_repeat(const cJSON *first, const cJSON *second, const char *key, fcull_error *error)
{
    return same_value(first, second) || refuse_repeat(key, error);
}

/* The length of the punctuation mark, string, number or word at the cursor. */
static size_t token_length(const json_cursor *cursor)
{
    json_cursor after = *cursor;
    if (strchr("[]{},:", *cursor->at))
        return 1;
    json_skip(&after);
    return (size_t)(after.at - cursor->at);
}

/* Whether two checked values differ at most in white space. It builds no trees, which for two
 * lists of objects would take ten times the memory of the text. */
static bool same_tokens(json_cursor a, json_cursor b)
{
    while (json_peek(&a) >= 0 && json_peek(&b) >= 0) {
        const fcull_text in_a = {a.at, token_length(&a)}, in_b = {b.at, token_length(&b)};
        if (!text_equal(in_a, in_b))
            return false;
        a.at += in_a.length;
        b.at += in_b.length;
    }
    return a.at == a.end && b.at == b.end;
}

/* Checks the value at the cursor, and makes the cursor end where the value does. */
static bool narrow_to_value(json_cursor *cursor)
{
    json_cursor after = *cursor;
    if (!json_skip(&after))
        return false;
    json_peek(cursor);
    cursor->end = after.at;
    return true;
}

bool json_check_repeat_at(json_cursor first, json_cursor second, const char *key)
{
    if (!narrow_to_value(&first) || !narrow_to_value(&second))
        return false;
    if (same_tokens(first, second))
        return true;
    refuse_repeat(key, second.error);
    return json_locate(&second, second.at);
}

/* Says why an item is not of the type that `expected` describes. Always false. */
static bool refuse_type(const cJSON *item, const char *what, const char *expected,
                        fcull_error *error)
{
    if (!item)
        return fail(error, "%s is missing or null", what);
    if (item == &AMBIGUOUS)
        return fail(error, "%s, or what holds it, is given twice, with different values", what);
    return fail(error, "%s %s", what, expected);
}

static bool refuse_as_number(const cJSON *item, const char *what, fcull_error *error)
{
    if (cJSON_IsNull(item))
        return fail(error, "%s holds null (which JavaScript writes for NaN)", what);
    if (cJSON_IsString(item) && item->valuestring)
        return fail(error, "%s holds the string \"%.40s\"; write numbers without quotes", what,
                    item->valuestring);
    return refuse_type(item, what, "holds something that is not a number", error);
}

bool json_as_number(const cJSON *item, const char *what, number_range range, double *value,
                    fcull_error *error)
{
    if (!item || item->type != cJSON_Number) {
        refuse_as_number(item, what, error);
        return false;
    }
    if (range == FINITE && !isfinite(item->valuedouble))
        return fail(error, "%s holds a number too large for a double", what);
    /* FLT_MAX is often spelled with its last digit rounded up. */
    if (range == FITS_FLOAT && fabs(item->valuedouble) > (double)FLT_MAX * 1.0001)
        return fail(error, "%s takes only numbers that fit a 32-bit float", what);
    *value = clamp(item->valuedouble, -DBL_MAX, DBL_MAX);
    return true;
}

bool json_as_numbers(const cJSON *item, const char *what, number_range range, size_t count,
                     double *values, fcull_error *error)
{
    if (!item || item == &AMBIGUOUS)
        return json_as_list(item, what, error);
    if (item->type != cJSON_Array)
        return fail(error, "%s needs a list of %zu numbers", what, count);
    size_t given = 0;
    for (const cJSON *number = item->child; number; number = number->next, given++) {
        if (given < count && !json_as_number(number, what, range, &values[given], error))
            return false;
    }
    if (given == count)
        return true;
    /* Where 1.5 is written 1,5, a list has up to twice its length. */
    const bool decimal_commas = given > count + 1 && given <= 2 * count;
    return fail(error, "%s needs %zu numbers, not %zu%s", what, count, given,
                decimal_commas ? " (are there decimal commas?)" : "");
}

bool json_as_flag(const cJSON *item, const char *what, bool *flag, fcull_error *error)
{
    if (!cJSON_IsBool(item))
        return refuse_type(item, what, "must be true or false", error);
    *flag = cJSON_IsTrue(item);
    return true;
}

bool json_as_count(const cJSON *item, const char *what, uint64_t most, uint64_t *count,
                   fcull_error *error)
{
    if (!item || item == &AMBIGUOUS)
        return refuse_as_number(item, what, error);
    const double value = cJSON_GetNumberValue(item); /* NaN if it is not a number */
    if (!(value >= 0 && value <= (double)most && value == floor(value)))
        return fail(error, "%s must be a whole number from 0 to the limit of %" PRIu64, what, most);
    *count = (uint64_t)value;
    return true;
}

bool json_as_string(const cJSON *item, const char *what, const char **string, fcull_error *error)
{
    if (!item || item->type != cJSON_String)
        return refuse_type(item, what, "must be a string", error);
    const char *escape = strchr(item->valuestring, JSON_NOT_TEXT);
    if (escape && strncmp(escape + 1, "u0000", 5) == 0)
        return fail(error, "%s holds the escape \\u0000, a NUL character", what);
    if (escape)
        return fail(error, "%s holds the escape \\%.5s, which is half of a surrogate pair", what,
                    escape + 1);
    *string = item->valuestring;
    return true;
}

bool json_as_list(const cJSON *item, const char *what, fcull_error *error)
{
    return cJSON_IsArray(item) || refuse_type(item, what, "must be a list", error);
}

bool json_as_object(const cJSON *item, const char *what, fcull_error *error)
{
    return cJSON_IsObject(item) ||
           refuse_type(item, what, "must be a JSON object, in braces", error);
}

bool json_get_number(const cJSON *object, const char *key, number_range range, double *value,
                     fcull_error *error)
{
    const cJSON *item = json_get(object, key);
    return !item || json_as_number(item, key, range, value, error);
}

bool json_get_numbers(const cJSON *object, const char *key, number_range range, size_t count,
                      double *values, fcull_error *error)
{
    const cJSON *item = json_get(object, key);
    return !item || json_as_numbers(item, key, range, count, values, error);
}

bool json_get_count(const cJSON *object, const char *key, uint64_t most, uint64_t *count,
                    fcull_error *error)
{
    const cJSON *item = json_get(object, key);
    return !item || json_as_count(item, key, most, count, error);
}

bool json_get_string(const cJSON *object, const char *key, const char **string, fcull_error *error)
{
    const cJSON *item = json_get(object, key);
    return !item || json_as_string(item, key, string, error);
}

bool json_get_list(const cJSON *object, const char *key, const cJSON **list, fcull_error *error)
{
    const cJSON *item = json_get(object, key);
    if (item)
        *list = item;
    return !item || json_as_list(item, key, error);
}

#define ID_TYPES "must be a string or an integer"

bool json_spells_integer(fcull_text text)
{
    const size_t first = text.length > 0 && text.bytes[0] == '-';
    if (first == text.length)
        return false;
    if (text.bytes[first] == '0')
        return text.length == 1;
    for (size_t i = first; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
    }
    return true;
}

bool json_is_rounded_integer(const cJSON *item)
{
    return item && item->type == cJSON_Number && fabs(item->valuedouble) >= 0x1p53;
}

bool json_as_id(const cJSON *item, const char *what, char digits[NUMBER_TEXT_SIZE], fcull_text *id,
                fcull_error *error)
{
    *id = text_of("");
    if (item && item->type == cJSON_String) {
        const char *string = NULL;
        const bool ok = json_as_string(item, what, &string, error);
        *id = text_of(string);
        return ok;
    }
    const double value = cJSON_GetNumberValue(item); /* NaN if it is not a number */
    if (value != floor(value) || json_is_rounded_integer(item))
        return refuse_type(item, what, ID_TYPES, error);
    char *end = &digits[NUMBER_TEXT_SIZE - 1];
    char *start = decimal_before(end, (uint64_t)fabs(value));
    if (value < 0)
        *--start = '-';
    *id = (fcull_text){start, (size_t)(end - start)};
    return true;
}

bool json_integer_id(json_cursor cursor, const char *what, fcull_text *id)
{
    if (!narrow_to_value(&cursor))
        return false;
    *id = (fcull_text){cursor.at, (size_t)(cursor.end - cursor.at)};
    return json_spells_integer(*id) || fail(cursor.error, "%s " ID_TYPES, what);
}

bool json_read_id(json_cursor *cursor, const char *what, json_id *id)
{
    const int first = json_peek(cursor);
    json_cursor start = *cursor;
    if (!json_skip(cursor))
        return false;
    const char *at = start.at;
    const fcull_text literal = {at, (size_t)(cursor->at - at)};
    id->parsed = NULL;
    if (first == '"' && !memchr(literal.bytes, '\\', literal.length)) {
        id->text = (fcull_text){at + 1, literal.length - 2};
        return true;
    }
    if (json_spells_integer(literal)) {
        id->text = literal;
        return true;
    }
    if (first == '[' || first == '{') /* which may be large, so it is not parsed */
        return json_fail(cursor, at, "%s " ID_TYPES, what);
    id->parsed = json_parse(&start);
    if (!id->parsed)
        return false;
    if (json_as_id(id->parsed, what, id->digits, &id->text, cursor->error))
        return true;
    json_id_free(id);
    return json_locate(cursor, at);
}

void json_id_free(json_id *id)
{
    cJSON_Delete(id->parsed);
    id->parsed = NULL;
}
