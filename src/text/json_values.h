/* Typed access to parsed JSON, for every reader.
 *
 * Repeated keys: a key that is never looked up may repeat freely, and so may one that repeats the
 * same value. One that is used and has two values is refused, since other programs differ on which
 * of them counts. */
#ifndef FCULL_TEXT_JSON_VALUES_H
#define FCULL_TEXT_JSON_VALUES_H

#include "base/text.h"
#include "text/json_cursor.h"

/* The member with exactly this key. NULL if it is absent or null, or `object` is not an object.
 * A key with two values gives a marker of no type, which every function below refuses with the
 * cause, and which json_get passes on. So give the result to one of them before relying on it. */
const cJSON *json_get(const cJSON *object, const char *key);

/* The rule on repeated keys, for readers that match keys themselves. Each fails, naming `key`,
 * unless the two values are the same. The second takes cursors at the values, and reports its
 * error at `second`. */
bool json_check_repeat(const cJSON *first, const cJSON *second, const char *key,
                       fcull_error *error);
bool json_check_repeat_at(json_cursor first, json_cursor second, const char *key);

typedef enum {
    FINITE,
    ENDLESS,    /* 1e999 is allowed, and read as the largest double */
    FITS_FLOAT, /* finite as a 32-bit float too, but not rounded to one */
} number_range;

/* json_as_ functions read an item, which `what` names in errors. A NULL item is an error. */
bool json_as_number(const cJSON *item, const char *what, number_range range, double *value,
                    fcull_error *error);
bool json_as_numbers(const cJSON *item, const char *what, number_range range, size_t count,
                     double *values, fcull_error *error);
bool json_as_flag(const cJSON *item, const char *what, bool *flag, fcull_error *error);

/* A whole number from 0 to `most`, which must be at most 2^53. */
bool json_as_count(const cJSON *item, const char *what, uint64_t most, uint64_t *count,
                   fcull_error *error);

/* The string lies in the item. One with \u0000 or half of a surrogate pair is refused. */
bool json_as_string(const cJSON *item, const char *what, const char **string, fcull_error *error);

/* These only check the type. */
bool json_as_list(const cJSON *item, const char *what, fcull_error *error);
bool json_as_object(const cJSON *item, const char *what, fcull_error *error);

/* json_get_ functions read an optional member, and leave the result as it is if there is none. */
bool json_get_number(const cJSON *object, const char *key, number_range range, double *value,
                     fcull_error *error);
bool json_get_numbers(const cJSON *object, const char *key, number_range range, size_t count,
                      double *values, fcull_error *error);
bool json_get_count(const cJSON *object, const char *key, uint64_t most, uint64_t *count,
                    fcull_error *error);
bool json_get_string(const cJSON *object, const char *key, const char **string, fcull_error *error);
bool json_get_list(const cJSON *object, const char *key, const cJSON **list, fcull_error *error);

/* Ids and names are strings or integers. An integer stands for its digits, so 7, 7.0 and "7" are
 * one id, and it may have more digits than a double holds. */

/* Whether the text is an integer in its plainest spelling: no leading zero, and not "-0". */
bool json_spells_integer(fcull_text text);

/* An id from a parsed item. The text lies in the item or in `digits`. */
bool json_as_id(const cJSON *item, const char *what, char digits[NUMBER_TEXT_SIZE], fcull_text *id,
                fcull_error *error);

/* Whether parsing may have lost the item's last digits. json_as_id refuses such an item; read it
 * with json_integer_id, from a cursor at its text. */
bool json_is_rounded_integer(const cJSON *item);
bool json_integer_id(json_cursor cursor, const char *what, fcull_text *id);

/* An id straight from the text, which is parsed only if it has an escape or an odd spelling. */
typedef struct {
    fcull_text text;
    cJSON *parsed;
    char digits[NUMBER_TEXT_SIZE];
} json_id;

/* Checks the value at the cursor and moves past it. Free the id if this succeeds. */
bool json_read_id(json_cursor *cursor, const char *what, json_id *id);
void json_id_free(json_id *id);

#endif
