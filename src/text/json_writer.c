#include "text/json_writer.h"

#include "base/memory.h"
#include "geometry/matrix.h"
#include "text/escape.h"
#include "text/json_values.h"
#include "text/numbers.h"

/* Escapes a piece at a time, so that text of any length takes little stack. */
static void put_quoted(FILE *out, fcull_text text)
{
    enum { PIECE = 128 };
    char quoted[ESCAPED_SIZE(PIECE)];
    putc_unlocked('"', out);
    for (size_t at = 0; at < text.length; at += PIECE) {
        const fcull_text piece = {text.bytes + at, min_size(PIECE, text.length - at)};
        const size_t length = (size_t)(escape_json(quoted, piece) - quoted);
        put_text(out, (fcull_text){quoted + 1, length - 2}); /* without the piece's own quotes */
    }
    putc_unlocked('"', out);
}

static void put_line_break(json_writer *json)
{
    if (json->needs_line_break)
        putc_unlocked('\n', json->out);
    json->needs_line_break = false;
}

static void begin_value(json_writer *json, const char *key)
{
    if (json->needs_comma)
        putc_unlocked(',', json->out);
    put_line_break(json);
    if (key) {
        put_quoted(json->out, text_of(key));
        putc_unlocked(':', json->out);
    }
    json->needs_comma = true;
}

static void write_literal(json_writer *json, const char *key, fcull_text literal)
{
    begin_value(json, key);
    put_text(json->out, literal);
}

static void open_bracket(json_writer *json, const char *key, char bracket)
{
    begin_value(json, key);
    putc_unlocked(bracket, json->out);
    json->needs_comma = false;
}

static void close_bracket(json_writer *json, char bracket)
{
    put_line_break(json);
    putc_unlocked(bracket, json->out);
    json->needs_comma = true;
}

void json_begin_object(json_writer *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_end_object(json_writer *json)
{
    close_bracket(json, '}');
}

void json_begin_list(json_writer *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_list(json_writer *json)
{
    close_bracket(json, ']');
}

void json_end_document(json_writer *json)
{
    json_end_object(json);
    putc_unlocked('\n', json->out);
    json->needs_comma = false;
}

void json_break_line(json_writer *json)
{
    json->needs_line_break = true;
}

void json_write_text(json_writer *json, const char *key, fcull_text text)
{
    begin_value(json, key);
    put_quoted(json->out, text);
}

void json_write_flag(json_writer *json, const char *key, bool flag)
{
    write_literal(json, key, text_of(flag ? "true" : "false"));
}

void json_write_count(json_writer *json, const char *key, uint64_t count)
{
    char digits[NUMBER_TEXT_SIZE];
    write_literal(json, key, decimal_text(digits, count));
}

void json_write_id(json_writer *json, const char *key, fcull_text id, bool was_integer)
{
    if (was_integer && json_spells_integer(id))
        write_literal(json, key, id);
    else
        json_write_text(json, key, id);
}

static void write_null(json_writer *json, const char *key)
{
    write_literal(json, key, text_of("null"));
}

void json_write_string(json_writer *json, const char *key, const char *string)
{
    if (string)
        json_write_text(json, key, text_of(string));
    else
        write_null(json, key);
}

void json_write_number(json_writer *json, const char *key, double value)
{
    char digits[NUMBER_TEXT_SIZE];
    if (value == 0 && json->numbers != JSON_SAME_BITS)
        value = 0; /* not -0 */
    if (!isfinite(value))
        write_null(json, key);
    else if (json->numbers == JSON_STATISTICS)
        write_literal(json, key, text_of(statistic_text(value).text));
    else
        write_literal(json, key, text_of(number_text(digits, value)));
}

void json_write_numbers(json_writer *json, const char *key, const double *values, size_t count)
{
    if (!all_finite(values, (int)count)) {
        write_null(json, key);
        return;
    }
    json_begin_list(json, key);
    for (size_t i = 0; i < count; i++)
        json_write_number(json, NULL, values[i]);
    json_end_list(json);
}

void json_write_box(json_writer *json, const char *key, const aabb *box)
{
    if (!all_finite(box->min.v, 3) || !all_finite(box->max.v, 3)) {
        write_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_write_numbers(json, "min", box->min.v, 3);
    json_write_numbers(json, "max", box->max.v, 3);
    json_end_object(json);
}
