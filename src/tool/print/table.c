#include "tool/print/table.h"

#include <assert.h>
#include <stdarg.h>

#include "base/memory.h"
#include "text/escape.h"

const palette NO_COLOURS = {"", "", "", ""};
const palette TERMINAL_COLOURS = {"\033[32m", "\033[31m", "\033[1m", "\033[0m"};

void table_cell(table *rows, const char *format, ...)
{
    char cell[NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cell, sizeof cell, format, arguments);
    va_end(arguments);
    text_make_printable(cell);
    if (!string_list_add(&rows->cells, text_of(cell), NULL))
        rows->failed = true;
}

void table_cells(table *rows, const char *texts)
{
    for (const char *bar = strchr(texts, '|'); bar; bar = strchr(texts, '|')) {
        table_cell(rows, "%.*s", (int)(bar - texts), texts);
        texts = bar + 1;
    }
    table_cell(rows, "%s", texts);
}

static size_t column_count(const table *rows)
{
    return strlen(rows->alignment);
}

static size_t row_count(const table *rows)
{
    return rows->cells.count / column_count(rows);
}

static fcull_text cell_at(const table *rows, size_t row, size_t column)
{
    return string_at(&rows->cells, row * column_count(rows) + column);
}

static void print_aligned_row(const table *rows, size_t row, const size_t *widths, FILE *out,
                              const palette *colours)
{
    enum { COLUMN_GAP = 2 };
    size_t spaces = 0; /* they are written only once text follows, so that no line ends in them */
    for (size_t column = 0; column < column_count(rows); column++) {
        const fcull_text cell = cell_at(rows, row, column);
        const size_t padding = widths[column] - text_width(cell);
        const size_t left_padding = rows->alignment[column] == 'r' ? padding : 0;
        spaces += left_padding;
        if (cell.length) {
            fprintf(out, "%*s%s%.*s%s", (int)spaces, "", colours->strong, TEXT_ARGS(cell),
                    colours->reset);
            spaces = 0;
        }
        spaces += padding - left_padding + COLUMN_GAP;
    }
    fputc('\n', out);
}

static void print_aligned(const table *rows, FILE *out, const palette *colours)
{
    size_t widths[MAX_TABLE_COLUMNS] = {0};
    for (size_t row = 0; row < row_count(rows); row++) {
        for (size_t column = 0; column < column_count(rows); column++)
            widths[column] = max_size(widths[column], text_width(cell_at(rows, row, column)));
    }
    for (size_t row = 0; row < row_count(rows); row++)
        print_aligned_row(rows, row, widths, out, row == 0 ? colours : &NO_COLOURS);
}

static void print_markdown_rule(const table *rows, FILE *out)
{
    for (size_t column = 0; column < column_count(rows); column++)
        fputs(rows->alignment[column] == 'r' ? "|---:" : "|---", out);
    fputs("|\n", out);
}

static void print_markdown(const table *rows, FILE *out)
{
    for (size_t row = 0; row < row_count(rows); row++) {
        for (size_t column = 0; column < column_count(rows); column++) {
            fputs("| ", out);
            write_escaped(out, escape_markdown, cell_at(rows, row, column));
            fputc(' ', out);
        }
        fputs("|\n", out);
        if (row == 0)
            print_markdown_rule(rows, out);
    }
}

static void print_csv(const table *rows, FILE *out)
{
    for (size_t row = 0; row < row_count(rows); row++) {
        for (size_t column = 0; column < column_count(rows); column++) {
            if (column > 0)
                fputc(',', out);
            write_escaped(out, escape_csv, cell_at(rows, row, column));
        }
        fputc('\n', out);
    }
}

bool table_print(table *rows, FILE *out, table_style style, const palette *colours,
                 fcull_error *error)
{
    assert(column_count(rows) > 0 && column_count(rows) <= MAX_TABLE_COLUMNS);
    if (rows->failed) {
        string_list_free(&rows->cells);
        return fail_memory(error);
    }
    if (style == TABLE_ALIGNED)
        print_aligned(rows, out, colours);
    else if (style == TABLE_MARKDOWN)
        print_markdown(rows, out);
    else
        print_csv(rows, out);
    string_list_free(&rows->cells);
    return true;
}
