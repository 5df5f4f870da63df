/* Walks JSON text, handing cJSON one value at a time so that memory follows the scene. It also
 * refuses what cJSON would misread: bad UTF-8, bad escapes, NUL bytes and text at the end. */
#ifndef FCULL_TEXT_JSON_CURSOR_H
#define FCULL_TEXT_JSON_CURSOR_H

#include <cjson/cJSON.h>

#include "base/error.h"

enum { MAX_JSON_DEPTH = 256, JSON_KEY_SIZE = 128 };

/* Copy it to remember a place. Functions that fail set `error` to "name:line:column: cause". */
typedef struct {
    const char *name;
    const char *begin, *at, *end;
    fcull_error *error;
} json_cursor;

json_cursor json_open(const char *name, fcull_text text, fcull_error *error);

/* Moves to the next byte that is not white space and returns it; -1 at the end. */
int json_peek(json_cursor *cursor);

/* Passes over a value, checking its strings, its nesting and that it ends. `children`, if not
 * NULL, gets the number of objects directly inside it. */
bool json_skip(json_cursor *cursor, size_t *children);

/* Parses a value that json_skip has passed, alone or inside another. */
cJSON *json_parse(json_cursor *cursor);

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

/* The digits of the integer at the cursor, which a double may not hold; empty if it is not one. */
fcull_text json_integer_text(json_cursor *cursor);

/* Lines from `from` up to `to`. */
size_t count_newlines(const char *from, const char *to);

/* Puts "name:line:column" in front of the error. Always false. */
bool json_locate(const json_cursor *cursor, const char *at);

#define json_fail(cursor, at, ...)                                                                 \
    (error_set((cursor)->error, FCULL_BAD_INPUT, __VA_ARGS__), json_locate(cursor, at), false)

/* Says what is wrong with the text at `at`, as well as it can be told. Always false. */
bool json_syntax_error(const json_cursor *cursor, const char *at);

#endif
