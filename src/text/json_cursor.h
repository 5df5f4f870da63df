/* Walks JSON text, handing cJSON one value at a time so that memory follows the scene. It also
 * refuses what cJSON would misread (bad UTF-8, bad escapes, NUL bytes), and says where and why. */
#ifndef FCULL_TEXT_JSON_CURSOR_H
#define FCULL_TEXT_JSON_CURSOR_H

#include <cjson/cJSON.h>

#include "base/error.h"

enum {
    MAX_JSON_DEPTH = 256, /* cJSON recurses, and at this depth still fits a 64 KiB stack */
    JSON_KEY_SIZE = 128,
};

/* Copy it to remember a place. Functions that fail set `error` to "name:line:column: cause". */
typedef struct {
    const char *name;
    const char *begin, *at, *end;
    fcull_error *error;
} json_cursor;

json_cursor json_open(const char *name, fcull_text text, fcull_error *error);

/* Moves to the next byte that is not white space and returns it; -1 at the end. */
int json_peek(json_cursor *cursor);

/* Passes white space, commas and colons in text that has been checked, and has a token to come. */
static inline const char *json_next_token(const char *at)
{
    while (*at == ',' || *at == ':' || (unsigned char)*at <= ' ')
        at++;
    return at;
}

/* Passes over a value and checks all of its syntax. */
bool json_skip(json_cursor *cursor);

/* Parses a value that json_skip has passed, alone or inside another, and moves past it. Returns
 * NULL on failure; give the result to cJSON_Delete.
 *
 * Threads may parse at once. Every parse writes cJSON's global error pointer, but its README allows
 * that if cJSON_GetErrorPtr is never called, and the hooks and the locale stay as they are. */
cJSON *json_parse(json_cursor *cursor);

/* The same for a value that json_skip has not yet seen. */
cJSON *json_check_and_parse(json_cursor *cursor);

/* \u0000 and half of a surrogate pair are valid JSON, but no C string of UTF-8 can hold them. In a
 * parsed string or key, this byte takes the place of their backslash. UTF-8 never has it, so such
 * a string equals no name, and json_as_string refuses it. */
#define JSON_NOT_TEXT '\xFF'

/* for (json_loop loop = json_enter(c); json_next(c, &loop);) { consume one value }
 * then check loop.failed. The cursor must be at '[' or '{'. */
typedef struct {
    char closer;
    bool failed;
    size_t count;            /* of the values begun */
    const char *key_at;      /* in an object: where the key stands */
    char key[JSON_KEY_SIZE]; /* and its text, cut if long */
} json_loop;

json_loop json_enter(json_cursor *cursor);
bool json_next(json_cursor *cursor, json_loop *loop);

size_t count_newlines(const char *from, const char *to);

/* Puts "name:line:column" in front of the error. Always false. */
bool json_locate(const json_cursor *cursor, const char *at);

#define json_fail(cursor, at, ...)                                                                 \
    (error_set((cursor)->error, FCULL_BAD_INPUT, __VA_ARGS__), json_locate(cursor, at), false)

/* Says what is wrong with the text at `at`, as well as it can be told. Always false. */
bool json_syntax_error(const json_cursor *cursor, const char *at);

#endif
