/* Tables for people, and the colours and units that they use. */
#ifndef FCULL_TOOL_PRINT_TABLE_H
#define FCULL_TOOL_PRINT_TABLE_H

#include <stdio.h>

#include "base/error.h"
#include "base/string_list.h"

/* Terminal escapes, or empty strings. */
typedef struct {
    const char *good, *bad, *strong, *reset;
} palette;

extern const palette NO_COLOURS, TERMINAL_COLOURS;

enum { MAX_TABLE_COLUMNS = 24 };

/* Start one as {.alignment = "lrr"}: a letter for each column, left or right. Add the cells row
 * by row, the header first. A failure is remembered and reported by table_print. */
typedef struct {
    const char *alignment;
    string_list cells;
    bool failed;
} table;

void table_cell(table *rows, const char *format, ...) PRINTF_LIKE(2);

/* Cells that are separated by '|'. */
void table_header(table *rows, const char *titles);

typedef enum { TABLE_ALIGNED, TABLE_MARKDOWN, TABLE_CSV } table_style;

/* Also frees the table. */
bool table_print(table *rows, FILE *out, table_style style, const palette *colours,
                 fcull_error *error);

/* Short text returned by value, to be used within one expression: count_text(n).text. */
typedef struct {
    char text[32];
} short_text;

short_text count_text(size_t count);   /* 1,234,567 */
short_text duration_text(double ns);   /* 12.3 µs */
short_text size_text(double bytes);    /* 1.5 MB */
short_text rounded_text(double value); /* three digits and no exponent: 0.0123, 12.3, 1,234 */

/* The "s" of a plural. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
