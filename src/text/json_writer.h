/* Writes compact JSON as it goes, with no tree in memory. cJSON's printer is not used because one
 * in six doubles that it prints reads back changed. */
#ifndef FCULL_TEXT_JSON_WRITER_H
#define FCULL_TEXT_JSON_WRITER_H

#include <stdio.h>

#include "base/text.h"
#include "geometry/vector.h"

typedef enum {
    JSON_SAME_VALUE, /* a number reads back equal, and -0 is written 0: for reports */
    JSON_SAME_BITS,  /* the same, but -0 stays: for scenes */
    JSON_STATISTICS, /* as statistic_text rounds them: for timings */
} json_number_format;

/* Start one as {.out = out}. No other thread may use `out` meanwhile. Write errors are left in it
 * for ferror. In each call below, `key` is NULL at the top level and inside a list. */
typedef struct {
    FILE *out;
    json_number_format numbers;
    bool needs_comma, needs_line_break;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_list(json_writer *json, const char *key);
void json_end_list(json_writer *json);

/* Ends the outermost object and its line. */
void json_end_document(json_writer *json);

/* Puts the next member, item or closing bracket on a new line. */
void json_break_line(json_writer *json);

void json_write_text(json_writer *json, const char *key, fcull_text text);
void json_write_flag(json_writer *json, const char *key, bool flag);
void json_write_count(json_writer *json, const char *key, uint64_t count);

/* An id or name: as a number if it was read as one and still spells one, else as a string. */
void json_write_id(json_writer *json, const char *key, fcull_text id, bool was_integer);

/* These write null for a NULL string, and for numbers that are not all finite. */
void json_write_string(json_writer *json, const char *key, const char *string);
void json_write_number(json_writer *json, const char *key, double value);
void json_write_numbers(json_writer *json, const char *key, const double *values, size_t count);
void json_write_box(json_writer *json, const char *key, const aabb *box);

#endif
