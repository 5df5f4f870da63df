/* Tables for people, and the colours that they use. */
#ifndef FCULL_TOOL_PRINT_TABLE_H
#define FCULL_TOOL_PRINT_TABLE_H

#include <stdio.h>

#include "base/error.h"
#include "base/string_list.h"
#include "text/numbers.h"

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

/* Adds several cells, whose texts are separated by '|'. */
void table_cells(table *rows, const char *texts);

typedef enum { TABLE_ALIGNED, TABLE_MARKDOWN, TABLE_CSV } table_style;

/* Prints the table and frees it. If a cell could not be added, it fails and prints nothing. */
bool table_print(table *rows, FILE *out, table_style style, const palette *colours,
                 fcull_error *error);

#endif
