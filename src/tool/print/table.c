#include "tool/print/table.h"

#include <assert.h>
#include <math.h>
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
    fcull_error ignored;
    rows->failed |= !string_list_add(&rows->cells, text_of(cell), &ignored);
}

void table_header(table *rows, const char *titles)
{
    do {
        const size_t length = strcspn(titles, "|");
        table_cell(rows, "%.*s", (int)length, titles);
        titles += length;
    } while (*titles++);
}

static void print_aligned(const table *rows, size_t columns, FILE *out, const palette *colours)
{
    size_t widths[MAX_TABLE_COLUMNS] = {0};
    for (size_t i = 0; i < rows->cells.count; i++)
        widths[i % columns] = max_size(widths[i % columns], text_width(string_at(&rows->cells, i)));
    size_t owed = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < rows->cells.count; i++) {
        const size_t column = i % columns;
        const fcull_text cell = string_at(&rows->cells, i);
        const size_t spare = widths[column] - text_width(cell);
        const size_t before = rows->alignment[column] == 'r' ? spare : 0;
        owed += before;
        if (cell.length) {
            fprintf(out, "%*s%s%.*s%s", (int)owed, "", i < columns ? colours->strong : "",
                    TEXT_ARGS(cell), i < columns ? colours->reset : "");
            owed = 0;
        }
        owed += spare - before + 2;
        if (column == columns - 1) {
            fputc('\n', out);
            owed = 0;
        }
    }
}

static void print_markdown(const table *rows, size_t columns, FILE *out)
{
    for (size_t i = 0; i < rows->cells.count; i++) {
        fputs("| ", out);
        write_escaped(out, escape_markdown, string_at(&rows->cells, i));
        fputs(i % columns == columns - 1 ? " |\n" : " ", out);
        for (size_t column = 0; i == columns - 1 && column < columns; column++)
            fprintf(out, "|---%s%s", rows->alignment[column] == 'r' ? ":" : "",
                    column == columns - 1 ? "|\n" : "");
    }
}

bool table_print(table *rows, FILE *out, table_style style, const palette *colours,
                 fcull_error *error)
{
    const size_t columns = strlen(rows->alignment);
    assert(columns && columns <= MAX_TABLE_COLUMNS);
    if (rows->failed)
        string_list_free(&rows->cells);
    if (style == TABLE_ALIGNED)
        print_aligned(rows, columns, out, colours);
    if (style == TABLE_MARKDOWN)
        print_markdown(rows, columns, out);
    for (size_t i = 0; style == TABLE_CSV && i < rows->cells.count; i++) {
        write_escaped(out, escape_csv, string_at(&rows->cells, i));
        fputc(i % columns == columns - 1 ? '\n' : ',', out);
    }
    string_list_free(&rows->cells);
    return !rows->failed || fail_memory(error);
}

short_text count_text(size_t count)
{
    char digits[24];
    short_text grouped = {""};
    const int length = snprintf(digits, sizeof digits, "%zu", count);
    for (int i = 0, at = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            grouped.text[at++] = ',';
        grouped.text[at++] = digits[i];
    }
    return grouped;
}

short_text rounded_text(double value)
{
    if (value >= 99.95 && value < 1e18)
        return count_text((size_t)llround(value));
    short_text rounded;
    const bool tiny_or_odd = !(value >= 0.9995 && value < 99.95);
    snprintf(rounded.text, sizeof rounded.text, tiny_or_odd ? "%.*g" : "%.*f",
             tiny_or_odd ? 3 : 1 + (value < 9.995), value);
    return rounded;
}

static short_text with_unit(double value, const char *const units[4])
{
    int unit = 0;
    for (; unit < 3 && value >= 999.5; unit++)
        value /= 1000;
    short_text result;
    snprintf(result.text, sizeof result.text, "%.24s %s", rounded_text(value).text, units[unit]);
    return result;
}

short_text duration_text(double ns)
{
    return with_unit(ns, (const char *const[]){"ns", "µs", "ms", "s"});
}

short_text size_text(double bytes)
{
    return with_unit(bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}
