#include "text/json_cursor.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

json_cursor json_open(const char *name, fcull_text text, fcull_error *error)
{
    return (json_cursor){name, text.bytes, text.bytes, text.bytes + text.length, error};
}

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

int json_peek(json_cursor *cursor)
{
    while (cursor->at < cursor->end && is_space(*cursor->at))
        cursor->at++;
    return cursor->at < cursor->end ? (unsigned char)*cursor->at : -1;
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
    /* cJSON reports a missing key one byte late. */
    const char *before = at - (at > cursor->begin && at[-1] == '}');
    const bool closes = *before == '}' || *before == ']';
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

/* The code unit of the \uXXXX at `at`, or -1. */
static long escaped_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    long unit = 0;
    for (int i = 2; i < 6; i++) {
        const int digit = tolower((unsigned char)at[i]);
        if (!isxdigit(digit))
            return -1;
        unit = unit * 16 + (digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return unit;
}

/* 0 if it is bad. cJSON would cut the string short at \u0000 and at a malformed \u. */
static size_t escape_length(const char *at, const char *end)
{
    if (end - at >= 2 && at[1] && strchr("\"\\/bfnrt", at[1]))
        return 2;
    const long unit = escaped_unit(at, end);
    if (unit >> 10 == 0xD800 >> 10)
        return escaped_unit(at + 6, end) >> 10 == 0xDC00 >> 10 ? 12 : 0;
    return unit > 0 && unit >> 10 != 0xDC00 >> 10 ? 6 : 0;
}

/* Returns the end of the string whose quote is at `at`, or NULL. */
static const char *skip_string(const json_cursor *cursor, const char *at)
{
    for (at++; at < cursor->end;) {
        const unsigned char c = (unsigned char)*at;
        if (c == '"')
            return at + 1;
        size_t length = c >= ' ';
        if (c == '\\')
            length = escape_length(at, cursor->end);
        else if (c >= 0x80)
            length = utf8_character_length(at, (size_t)(cursor->end - at));
        if (!length) {
            (void)json_fail(cursor, at, "%s",
                            c == '\\' ? "a bad escape in a string; write a backslash as \\\\"
                            : c < ' ' ? "a control character in a string; is a quote missing?"
                                      : "invalid UTF-8; save the file as UTF-8");
            return NULL;
        }
        at += length;
    }
    json_syntax_error(cursor, at);
    return NULL;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '+' || c == '.';
}

/* Bytes that json_skip passes without a look; cJSON judges their order. */
static const bool PLAIN[256] = {
    ['0'] = 1, ['1'] = 1, ['2'] = 1,  ['3'] = 1,  ['4'] = 1,  ['5'] = 1, ['6'] = 1,
    ['7'] = 1, ['8'] = 1, ['9'] = 1,  ['.'] = 1,  ['-'] = 1,  ['+'] = 1, [','] = 1,
    [':'] = 1, [' '] = 1, ['\n'] = 1, ['\r'] = 1, ['\t'] = 1, ['e'] = 1, ['E'] = 1,
};

static bool skip_container(json_cursor *cursor, size_t *children)
{
    const char *at = cursor->at, *const end = cursor->end;
    size_t depth = 0;
    do {
        while (at < end && PLAIN[(unsigned char)*at])
            at++;
        const char c = (char)(at < end ? *at : '\0');
        if (c == '"') {
            at = skip_string(cursor, at);
            if (!at)
                return false;
            continue;
        }
        if (c == '[' || c == '{') {
            *children += depth == 1 && c == '{';
            if (++depth > MAX_JSON_DEPTH)
                return json_fail(cursor, at, "nested deeper than the limit of %d", MAX_JSON_DEPTH);
        } else if (c == ']' || c == '}') {
            depth--;
        } else if (!is_word_character(c)) {
            return json_syntax_error(cursor, at);
        }
        at++;
    } while (depth);
    cursor->at = at;
    return true;
}

bool json_skip(json_cursor *cursor, size_t *children)
{
    size_t ignored;
    children = children ? children : &ignored;
    *children = 0;
    const int first = json_peek(cursor);
    if (first == '[' || first == '{')
        return skip_container(cursor, children);
    const char *end = cursor->at;
    if (first == '"') {
        end = skip_string(cursor, end);
        if (!end)
            return false;
    }
    while (first != '"' && end < cursor->end && is_word_character(*end))
        end++;
    if (end == cursor->at)
        return json_syntax_error(cursor, end);
    cursor->at = end;
    return true;
}

cJSON *json_parse(json_cursor *cursor)
{
    json_peek(cursor);
    const char *end = cursor->at;
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(cursor->at, (size_t)(cursor->end - end), &end, false);
    if (value)
        cursor->at = end;
    else if (errno == ENOMEM)
        (void)fail_memory(cursor->error);
    else
        json_syntax_error(cursor, end);
    return value;
}

json_loop json_enter(json_cursor *cursor)
{
    const json_loop loop = {.closer = json_peek(cursor) == '[' ? ']' : '}'};
    cursor->at++;
    return loop;
}

static bool expect(json_cursor *cursor, char mark)
{
    if (json_peek(cursor) != mark)
        return json_syntax_error(cursor, cursor->at);
    cursor->at++;
    return true;
}

static bool read_key(json_cursor *cursor, json_loop *loop)
{
    if (json_peek(cursor) != '"')
        return json_syntax_error(cursor, cursor->at);
    const char *begin = loop->key_at = cursor->at, *end = skip_string(cursor, begin);
    if (!end)
        return false;
    fcull_text key = {begin + 1, (size_t)(end - begin) - 2};
    cJSON *unescaped = NULL;
    if (memchr(key.bytes, '\\', key.length)) {
        unescaped = json_parse(cursor);
        if (!unescaped)
            return false;
        key = text_of(unescaped->valuestring);
    }
    key.length = min_size(key.length, sizeof loop->key - 1);
    memcpy(loop->key, key.bytes, key.length);
    loop->key[key.length] = '\0';
    cJSON_Delete(unescaped);
    cursor->at = end;
    return expect(cursor, ':');
}

bool json_next(json_cursor *cursor, json_loop *loop)
{
    if (json_peek(cursor) == loop->closer) {
        cursor->at++;
        return false;
    }
    loop->failed =
        (loop->count++ && !expect(cursor, ',')) || (loop->closer == '}' && !read_key(cursor, loop));
    json_peek(cursor);
    return !loop->failed;
}

fcull_text json_integer_text(json_cursor *cursor)
{
    const bool negative = json_peek(cursor) == '-';
    const char *end = cursor->at + negative;
    while (end < cursor->end && isdigit((unsigned char)*end))
        end++;
    const bool whole =
        end > cursor->at + negative && (end == cursor->end || !is_word_character(*end));
    return (fcull_text){cursor->at, whole ? (size_t)(end - cursor->at) : 0};
}
