/* Runs of UTF-8 that carry their length. */
#ifndef FCULL_BASE_TEXT_H
#define FCULL_BASE_TEXT_H

#include <string.h>

#include "fcull.h"

/* The two arguments of "%.*s". TEXT_BRIEF leaves a message room for its cause. */
#define TEXT_ARGS(text) (int)(text).length, (text).bytes
#define TEXT_BRIEF(text) (int)text_cut(text, 200).length, (text).bytes

enum {
    MAX_NAME_LENGTH = 4096,           /* bytes in an id, asset, camera name or group, as written */
    NAME_SIZE = MAX_NAME_LENGTH + 64, /* room for one with the suffixes that fcull may add */
};

static inline fcull_text text_of(const char *string)
{
    return (fcull_text){string ? string : "", string ? strlen(string) : 0};
}

static inline bool text_equal(fcull_text a, fcull_text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* A NUL-terminated copy to release(), or NULL without memory. */
char *text_copy(fcull_text text);

/* The text, shortened to at most `longest` bytes without splitting a character. */
fcull_text text_cut(fcull_text text, size_t longest);

/* The length of the valid UTF-8 character at `bytes`, or 0. */
size_t utf8_character_length(const char *bytes, size_t available);

/* A quick test for much text at once. */
bool text_is_printable_ascii(fcull_text text);

/* The offset of the first invalid UTF-8 or control character, or the length if there is none. */
size_t text_printable_length(fcull_text text);

/* Replaces what text_printable_length would stop at with '?'. */
void text_make_printable(char *string);

/* How many characters it has, for aligning columns. */
size_t text_width(fcull_text text);

/* Insertions, deletions, substitutions and swaps of neighbours that turn one word into the
 * other. Words too long to be anything's name are far from everything. */
size_t edit_distance(const char *a, const char *b);

/* Finds the nearest of the words that it is offered. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *search, const char *word);

enum { NUMBER_TEXT_SIZE = 32 }; /* room for any integer or double, and a NUL */

/* Writes the digits so that they finish at `end`, and returns their start. It is for the places
 * where snprintf would take most of a command's time. */
char *decimal_before(char *end, uint64_t value);

/* The same, as text that lies in `digits`. */
fcull_text decimal_text(char digits[NUMBER_TEXT_SIZE], uint64_t value);

#endif
