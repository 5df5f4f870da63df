#include "tool/print/phrases.h"

#include "geometry/matrix.h"
#include "text/escape.h"

short_text measure_text(double value)
{
    short_text result = {"endless"};
    const double size = fabs(value);
    /* Adding zero turns -0 into 0. */
    if (isfinite(value))
        snprintf(result.text, sizeof result.text, "%.*g",
                 size >= 1000 && size < 1e10 ? 4 + (int)log10(size) : 6, value + 0.0);
    return result;
}

triple_text point_text(vec3 point)
{
    triple_text result;
    snprintf(result.text, sizeof result.text, "(%s, %s, %s)", measure_text(point.v[0]).text,
             measure_text(point.v[1]).text, measure_text(point.v[2]).text);
    return result;
}

triple_text direction_text(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++)
        direction.v[axis] = rint(direction.v[axis] * 1e6) / 1e6;
    return point_text(direction);
}

static void begin_value(json_stream *json, const char *key)
{
    if (json->needs_comma)
        fputc(',', json->out);
    if (key)
        fprintf(json->out, "\"%s\":", key);
    json->needs_comma = true;
}

static void stream_literal(json_stream *json, const char *key, const char *literal)
{
    begin_value(json, key);
    fputs(literal, json->out);
}

void stream_open(json_stream *json, const char *key, char bracket)
{
    begin_value(json, key);
    fputc(bracket, json->out);
    json->needs_comma = false;
}

void stream_close(json_stream *json, char bracket)
{
    fputc(bracket, json->out);
    json->needs_comma = true;
}

void stream_text(json_stream *json, const char *key, fcull_text text)
{
    begin_value(json, key);
    write_escaped(json->out, escape_json, text);
}

void stream_flag(json_stream *json, const char *key, bool flag)
{
    stream_literal(json, key, flag ? "true" : "false");
}

void stream_word(json_stream *json, const char *key, const char *word)
{
    if (word)
        stream_text(json, key, text_of(word));
    else
        stream_literal(json, key, "null");
}

void stream_number(json_stream *json, const char *key, double value)
{
    char digits[NUMBER_TEXT_SIZE];
    stream_literal(json, key, isfinite(value) ? number_text(digits, value + 0.0) : "null");
}

void stream_numbers(json_stream *json, const char *key, const double *values, int count)
{
    if (!all_finite(values, count)) {
        stream_word(json, key, NULL);
        return;
    }
    stream_open(json, key, '[');
    for (int i = 0; i < count; i++)
        stream_number(json, NULL, values[i]);
    stream_close(json, ']');
}

void stream_box(json_stream *json, const char *key, const aabb *box)
{
    if (!all_finite(box->min.v, 3) || !all_finite(box->max.v, 3)) {
        stream_word(json, key, NULL);
        return;
    }
    stream_open(json, key, '{');
    stream_numbers(json, "min", box->min.v, 3);
    stream_numbers(json, "max", box->max.v, 3);
    stream_close(json, '}');
}
