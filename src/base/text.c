#include "base/text.h"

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

static bool is_continuation_byte(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

fcull_text text_cut(fcull_text text, size_t longest)
{
    if (text.length <= longest)
        return text;
    while (longest > 0 && is_continuation_byte(text.bytes[longest]))
        longest--;
    return (fcull_text){text.bytes, longest};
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
        if (!is_continuation_byte(bytes[i]))
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least_of_length[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_printable_ascii(unsigned char byte)
{
    return (unsigned char)(byte - ' ') <= '~' - ' ';
}

/* Written without an early exit so that it vectorises. */
bool text_is_printable_ascii(fcull_text text)
{
    unsigned char other = 0;
    for (size_t i = 0; i < text.length; i++)
        other |= !is_printable_ascii((unsigned char)text.bytes[i]);
    return !other;
}

size_t text_printable_length(fcull_text text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    for (size_t at = 0; at < text.length;) {
        if (is_printable_ascii(bytes[at])) {
            at++;
            continue;
        }
        const size_t length = utf8_character_length(text.bytes + at, text.length - at);
        const bool is_control =
            length == 1 || (length == 2 && bytes[at] == 0xC2 && bytes[at + 1] < 0xA0);
        if (!length || is_control)
            return at;
        at += length;
    }
    return text.length;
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
        width += !is_continuation_byte(text.bytes[i]);
    return width;
}

size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 40 };
    const size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return LONGEST;
    uint8_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i && j) {
                least = min_size(cost[i - 1][j], cost[i][j - 1]) + 1;
                least = min_size(least, cost[i - 1][j - 1] + (size_t)(a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = min_size(least, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)least;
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

/* Each division must wait for the one before, so it takes off two digits at a time. */
char *decimal_before(char *end, uint64_t value)
{
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + value % 10);
    if (value >= 10)
        *--end = (char)('0' + value / 10);
    return end;
}

fcull_text decimal_text(char digits[NUMBER_TEXT_SIZE], uint64_t value)
{
    char *const end = digits + NUMBER_TEXT_SIZE;
    const char *start = decimal_before(end, value);
    return (fcull_text){start, (size_t)(end - start)};
}
