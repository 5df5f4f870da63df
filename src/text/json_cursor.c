#include "text/json_cursor.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

json_cursor json_open(const char *name, fcull_text text, fcull_error *error)
{
    return (json_cursor){.name = name,
                         .begin = text.bytes,
                         .at = text.bytes,
                         .end = text.bytes + text.length,
                         .error = error};
}

static bool is_space(char c)
{
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

/* The byte at `at`, or -1 at the end. */
static int byte_at(const char *at, const char *end)
{
    return at < end ? (unsigned char)*at : -1;
}

int json_peek(json_cursor *cursor)
{
    cursor->at = skip_space(cursor->at, cursor->end);
    return byte_at(cursor->at, cursor->end);
}

size_t count_newlines(const char *from, const char *to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

bool json_locate(const json_cursor *cursor, const char *at)
{
    if (!cursor->error)
        return false;
    const char *line = at;
    while (line > cursor->begin && line[-1] != '\n')
        line--;
    return fail_within(cursor->error, "%s:%zu:%zu", cursor->name,
                       1 + count_newlines(cursor->begin, line),
                       1 + text_width((fcull_text){line, (size_t)(at - line)}));
}

static const char *likely_cause(const json_cursor *cursor, const char *at)
{
    static const char *const causes[][2] = {
        {"/", "JSON has no comments"},
        {"#", "JSON has no comments"},
        {"'", "JSON strings need double quotes"},
        {"\xE2\x80\x9C", "JSON strings need straight double quotes"},
        {"\xC2\xA0", "a no-break space; use a plain one"},
        {"\xE2\x88\x92", "a typographic minus; use -"},
        {"\xEF\xBB\xBF", "a byte-order mark in mid-file; pass the files separately"},
        {"nan", "NaN is not a number that JSON allows"},
        {"-nan", "NaN is not a number that JSON allows"},
        {"inf", "JSON has no infinity; leave the key out, or write 1e999"},
        {"-inf", "JSON has no infinity; leave the key out, or write -1e999"},
        {"+", "a JSON number does not start with +"},
        {".", "a JSON number needs a digit before its point"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const size_t length = strlen(causes[i][0]);
        if ((size_t)(cursor->end - at) >= length && !strncasecmp(at, causes[i][0], length))
            return causes[i][1];
    }
    const bool closes = *at == '}' || *at == ']';
    const char *before = at;
    while (before > cursor->begin && is_space(before[-1]))
        before--;
    if (closes && before > cursor->begin && before[-1] == ',')
        return "a comma before a closing bracket";
    return *at ? NULL : "a NUL byte";
}

bool json_syntax_error(const json_cursor *cursor, const char *at)
{
    if (at >= cursor->end)
        return json_fail(cursor, cursor->end, "the JSON ends early; is the file truncated?");
    const char *cause = likely_cause(cursor, at);
    if (cause)
        return json_fail(cursor, at, "not valid JSON: %s", cause);
    size_t length = 1;
    while (length < 24 && at + length < cursor->end && at[length] != '\n' && at[length] != '\r')
        length++;
    return json_fail(cursor, at, "not valid JSON near `%.*s`", (int)length, at);
}

enum { UNIT_ESCAPE_LENGTH = 6 };

/* The code unit of the \uXXXX at `at`, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    if (end - at < UNIT_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return -1;
    long unit = 0;
    for (int i = 2; i < UNIT_ESCAPE_LENGTH; i++) {
        const int digit = tolower((unsigned char)at[i]);
        if (!isxdigit(digit))
            return -1;
        unit = unit * 16 + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return unit;
}

/* The length of the escape at `at`, or 0 if it is malformed. */
static size_t escape_length(const char *at, const char *end)
{
    if (end - at >= 2 && at[1] && strchr("\"\\/bfnrt", at[1]))
        return 2;
    return escaped_unit(at, end) >= 0 ? UNIT_ESCAPE_LENGTH : 0;
}

/* Each skip_ function checks the text at `at` and returns its end. On a fault it sets the error
 * and returns NULL. */

static const char *syntax_fault(const json_cursor *cursor, const char *at)
{
    json_syntax_error(cursor, at);
    return NULL;
}

/* One character or escape of a string, other than plain ASCII. */
static const char *skip_special_character(const json_cursor *cursor, const char *at)
{
    size_t length = 0;
    const char *fault = "a control character in a string; is a quote missing?";
    if (*at == '\\') {
        length = escape_length(at, cursor->end);
        fault = "a bad escape in a string; write a backslash as \\\\";
    } else if ((unsigned char)*at >= 0x80) {
        length = utf8_character_length(at, (size_t)(cursor->end - at));
        fault = "invalid UTF-8; save the file as UTF-8";
    }
    if (length)
        return at + length;
    (void)json_fail(cursor, at, "%s", fault);
    return NULL;
}

static inline const char *skip_string(const json_cursor *cursor, const char *at)
{
    const char *const end = cursor->end;
    at++;
    while (at < end) {
        const unsigned char c = (unsigned char)*at;
        if (c == '"')
            return at + 1;
        const bool plain = c >= ' ' && c < 0x80 && c != '\\';
        at = plain ? at + 1 : skip_special_character(cursor, at);
        if (!at)
            return NULL;
    }
    return syntax_fault(cursor, at);
}

static bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

/* Most of a scene's bytes are digits, so they are tested eight at a time. In ASCII, a byte XOR '0'
 * is below 10 only for a digit, and adding 0x76 to anything larger sets its top bit. */
static inline const char *after_digits(const char *at, const char *end)
{
    const uint64_t each_byte = 0x0101010101010101;
    for (; end - at >= 8; at += 8) {
        uint64_t bytes;
        memcpy(&bytes, at, sizeof bytes);
        bytes = le64toh(bytes) ^ (each_byte * '0');
        const uint64_t others = (bytes | (bytes + each_byte * 0x76)) & (each_byte * 0x80);
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    while (at < end && is_digit(*at))
        at++;
    return at;
}

/* Like cJSON, this also takes 012, 1. and -.5, which have only one meaning. */
static inline const char *skip_number(const json_cursor *cursor, const char *start)
{
    const char *const end = cursor->end;
    const char *digits = start + (*start == '-');
    const char *at = after_digits(digits, end);
    if (byte_at(at, end) == '.') {
        at = after_digits(at + 1, end);
        digits++; /* the point is not one */
    }
    if (at == digits)
        return syntax_fault(cursor, at == end ? end : start);
    if (byte_at(at, end) != 'e' && byte_at(at, end) != 'E')
        return at;
    digits = at + 1;
    if (byte_at(digits, end) == '+' || byte_at(digits, end) == '-')
        digits++;
    at = after_digits(digits, end);
    return at > digits ? at : syntax_fault(cursor, at == end ? end : start);
}

static const char *skip_word(const json_cursor *cursor, const char *at)
{
    static const char *const words[] = {"true", "false", "null"};
    const size_t available = (size_t)(cursor->end - at);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const size_t length = strlen(words[i]);
        if (memcmp(at, words[i], min_size(length, available)) == 0)
            return length <= available ? at + length : syntax_fault(cursor, cursor->end);
    }
    return syntax_fault(cursor, at);
}

static inline const char *skip_scalar(const json_cursor *cursor, const char *at)
{
    const int first = byte_at(at, cursor->end);
    if (first == '-' || is_digit(first))
        return skip_number(cursor, at);
    return first == '"' ? skip_string(cursor, at) : skip_word(cursor, at);
}

/* A comma or colon, with the white space around it. */
static inline const char *skip_mark(const json_cursor *cursor, const char *at, char mark)
{
    at = skip_space(at, cursor->end);
    if (byte_at(at, cursor->end) != mark)
        return syntax_fault(cursor, at);
    return skip_space(at + 1, cursor->end);
}

/* A key and its colon. */
static inline const char *skip_key(const json_cursor *cursor, const char *at)
{
    if (byte_at(at, cursor->end) != '"')
        return syntax_fault(cursor, at);
    at = skip_string(cursor, at);
    return at ? skip_mark(cursor, at, ':') : NULL;
}

/* It keeps its own stack of open brackets, so that deep nesting takes little of the thread's. */
static const char *skip_value(const json_cursor *cursor, const char *at)
{
    const char *const end = cursor->end;
    char closers[MAX_JSON_DEPTH];
    size_t depth = 0;
    while (at) {
        const int first = byte_at(at, end);
        bool needs_comma = first != '[' && first != '{';
        if (needs_comma) {
            at = skip_scalar(cursor, at);
            if (!at)
                return NULL;
        } else if (depth == MAX_JSON_DEPTH) {
            (void)json_fail(cursor, at, "nested deeper than the limit of %d", MAX_JSON_DEPTH);
            return NULL;
        } else {
            closers[depth++] = first == '[' ? ']' : '}';
            at++;
        }
        /* Leave the lists and objects that end here. */
        for (; depth > 0; depth--, at++) {
            at = skip_space(at, end);
            if (byte_at(at, end) != closers[depth - 1])
                break;
            needs_comma = true;
        }
        if (depth == 0)
            return at;
        if (needs_comma)
            at = skip_mark(cursor, at, ',');
        if (at && closers[depth - 1] == '}')
            at = skip_key(cursor, at);
    }
    return NULL;
}

bool json_skip(json_cursor *cursor)
{
    const char *end = skip_value(cursor, skip_space(cursor->at, cursor->end));
    if (!end)
        return false;
    cursor->at = end;
    return true;
}

static bool is_high_surrogate(long unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static bool is_low_surrogate(long unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

/* cJSON cuts a string short at \u0000 and fails at half a surrogate pair. This overwrites the
 * backslash of each with JSON_NOT_TEXT, which cJSON copies like any other byte. */
static void mark_unusable_escapes(char *at, const char *end)
{
    while (at < end) {
        if (*at != '\\') {
            at++;
            continue;
        }
        const long unit = escaped_unit(at, end);
        if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(at + UNIT_ESCAPE_LENGTH, end)))
            at += UNIT_ESCAPE_LENGTH;
        else if (unit == 0 || is_high_surrogate(unit) || is_low_surrogate(unit))
            *at = JSON_NOT_TEXT;
        at += 2;
    }
}

/* Parses a copy of the value, in which the escapes that cJSON would misread are marked. */
static cJSON *parse_marked_copy(json_cursor *cursor)
{
    const char *start = cursor->at;
    if (!json_skip(cursor))
        return NULL;
    const size_t length = (size_t)(cursor->at - start);
    char *copy = text_copy((fcull_text){start, length});
    cJSON *value = NULL;
    errno = 0;
    if (copy) {
        mark_unusable_escapes(copy, copy + length);
        value = cJSON_ParseWithLength(copy, length);
    }
    /* Valid text also fails where cJSON's release limits the length of a number. */
    if (!value && copy && errno != ENOMEM)
        json_syntax_error(cursor, start);
    else if (!value)
        (void)fail_memory(cursor->error);
    release(copy);
    return value;
}

cJSON *json_parse(json_cursor *cursor)
{
    json_peek(cursor);
    const char *start = cursor->at, *end = start;
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(start, (size_t)(cursor->end - start), &end, false);
    if (!value && errno == ENOMEM) {
        (void)fail_memory(cursor->error);
        return NULL;
    }
    if (value && !memmem(start, (size_t)(end - start), "\\u", 2)) {
        cursor->at = end;
        return value;
    }
    cJSON_Delete(value);
    return parse_marked_copy(cursor);
}

cJSON *json_check_and_parse(json_cursor *cursor)
{
    json_cursor checked = *cursor;
    return json_skip(&checked) ? json_parse(cursor) : NULL;
}

json_loop json_enter(json_cursor *cursor)
{
    const json_loop loop = {.closer = json_peek(cursor) == '[' ? ']' : '}'};
    cursor->at++;
    return loop;
}

/* Copies the key at the cursor into the loop. Returns where its value starts, or NULL. */
static const char *read_key(json_cursor cursor, json_loop *loop)
{
    const char *value = skip_key(&cursor, cursor.at);
    if (!value)
        return NULL;
    const char *closing_quote = value;
    do
        closing_quote--;
    while (*closing_quote != '"');
    loop->key_at = cursor.at;
    fcull_text key = {cursor.at + 1, (size_t)(closing_quote - cursor.at) - 1};
    cJSON *unescaped = NULL;
    if (memchr(key.bytes, '\\', key.length)) {
        unescaped = json_parse(&cursor);
        if (!unescaped)
            return NULL;
        key = text_of(unescaped->valuestring);
    }
    key = text_cut(key, sizeof loop->key - 1);
    memcpy(loop->key, key.bytes, key.length);
    loop->key[key.length] = '\0';
    cJSON_Delete(unescaped);
    return value;
}

bool json_next(json_cursor *cursor, json_loop *loop)
{
    if (json_peek(cursor) == loop->closer) {
        cursor->at++;
        return false;
    }
    json_cursor next = *cursor;
    if (loop->count++ > 0)
        next.at = skip_mark(cursor, next.at, ',');
    if (next.at && loop->closer == '}')
        next.at = read_key(next, loop);
    loop->failed = !next.at;
    if (next.at)
        cursor->at = next.at;
    return !loop->failed;
}
