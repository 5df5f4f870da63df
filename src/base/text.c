#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

char *text_copy(fcull_text text)
{
    char *copy = allocate_bytes(text.length + 1);
    if (copy) {
        memcpy(copy, text.bytes, text.length);
        copy[text.length] = '\0';
    }
    return copy;
}

size_t utf8_character_length(const char *bytes, size_t available)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes;
    if (at[0] < 0x80)
        return 1;
    const size_t length = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    if (at[0] < 0xC0 || at[0] > 0xF4 || length > available)
        return 0;
    uint32_t code = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least_of_length[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

enum { ASCII_RUN = 64 };

/* Written without an early exit so that it vectorises. */
static bool is_printable_ascii_run(const unsigned char *bytes)
{
    unsigned char other = 0;
    for (size_t i = 0; i < ASCII_RUN; i++)
        other |= (unsigned char)(bytes[i] - ' ') > '~' - ' ';
    return !other;
}

size_t text_printable_length(fcull_text text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t at = 0;
    while (at < text.length) {
        const size_t run_end = min_size(at + ASCII_RUN, text.length);
        if (run_end == at + ASCII_RUN && is_printable_ascii_run(bytes + at))
            at = run_end;
        while (at < run_end) {
            const size_t length = utf8_character_length(text.bytes + at, text.length - at);
            if (!length || bytes[at] < ' ' || bytes[at] == 0x7F ||
                (bytes[at] == 0xC2 && bytes[at + 1] < 0xA0))
                return at;
            at += length;
        }
    }
    return at;
}

void text_make_printable(char *string)
{
    const size_t length = strlen(string);
    for (size_t at = 0; at < length; at++) {
        at += text_printable_length((fcull_text){string + at, length - at});
        if (at < length)
            string[at] = '?';
    }
}

size_t text_width(fcull_text text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++)
        width += ((unsigned char)text.bytes[i] & 0xC0) != 0x80;
    return width;
}

size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 40 };
    const size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return LONGEST;
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i && j) {
                least = min_size(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = min_size(least, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = min_size(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(suggestion *search, const char *word)
{
    const size_t distance = edit_distance(search->typed, word);
    const size_t tolerated = strlen(word) > 4 ? 2 : 1;
    if (distance <= tolerated && (!search->best || distance < search->distance)) {
        search->best = word;
        search->distance = distance;
    }
}

char *decimal_before(char *end, uint64_t value)
{
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

/* An integer below 1e15 over a power of ten is rounded once, by division as by strtod. Finding the
 * spelling that way is ten times faster than printing it and reading it back. */
static const char *short_decimal(char out[NUMBER_TEXT_SIZE], double value)
{
    const double size = fabs(value);
    uint64_t unit = 1;
    for (; size * (double)unit < 1e15 && unit <= 1000000000000000; unit *= 10) {
        const uint64_t scaled = (uint64_t)(size * (double)unit + 0.5);
        if ((double)scaled / (double)unit != size)
            continue;
        char *at = &out[NUMBER_TEXT_SIZE - 1];
        *at = '\0';
        if (unit > 1) { /* the leading 1 keeps the fraction's zeros, and makes room for the point */
            at = decimal_before(at, unit + scaled % unit);
            *at = '.';
        }
        at = decimal_before(at, scaled / unit);
        if (signbit(value))
            *--at = '-';
        return memmove(out, at, (size_t)(out + NUMBER_TEXT_SIZE - at));
    }
    return NULL;
}

const char *number_text(char out[NUMBER_TEXT_SIZE], double value)
{
    if (short_decimal(out, value))
        return out;
    const bool was_in_range = fabs(value) > 1e-3 && fabs(value) < 1e15;
    snprintf(out, NUMBER_TEXT_SIZE, "%.*g", was_in_range ? 17 : 15, value);
    if (!was_in_range && strtod(out, NULL) != value)
        snprintf(out, NUMBER_TEXT_SIZE, "%.17g", value);
    return out;
}
