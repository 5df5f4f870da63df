/* Numbers and points for people, and JSON that is written as it goes. */
#ifndef FCULL_TOOL_PRINT_PHRASES_H
#define FCULL_TOOL_PRINT_PHRASES_H

#include "geometry/vector.h"
#include "tool/print/table.h"

/* Six digits, or more if millimetres need them. "endless" if it is not finite. */
short_text measure_text(double value);

typedef struct {
    char text[3 * sizeof(short_text) + 8];
} triple_text;

triple_text point_text(vec3 point);         /* (1, 2.5, -3) */
triple_text direction_text(vec3 direction); /* the same, to six decimals */

/* Start one as {out}. In each call the key is NULL at the top and inside an array. */
typedef struct {
    FILE *out;
    bool needs_comma;
} json_stream;

void stream_open(json_stream *json, const char *key, char bracket);
void stream_close(json_stream *json, char bracket);
void stream_text(json_stream *json, const char *key, fcull_text text);
void stream_flag(json_stream *json, const char *key, bool flag);

/* These write null for a NULL word, and for numbers that are not all finite. */
void stream_word(json_stream *json, const char *key, const char *word);
void stream_number(json_stream *json, const char *key, double value);
void stream_numbers(json_stream *json, const char *key, const double *values, int count);
void stream_box(json_stream *json, const char *key, const aabb *box);

#endif
