#include <inttypes.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "text/escape.h"
#include "tool/commands/cull/formats.h"

enum {
    SHORT_COPY = 32,
    RECORD_WORDS = 128, /* room for the fixed text and numbers of a record */
};

_Static_assert(2 * ESCAPED_SIZE(NAME_SIZE) + RECORD_WORDS <= FCULL_MAX_OUTPUT_RESERVE,
               "any line fits the output's buffer");

/* Printing is bound by cache misses on the names: first on the offset, then on the bytes. */
static ALWAYS_INLINE fcull_text member_name(const string_list *names, const uint32_t *members,
                                            size_t i, size_t count)
{
    enum { NEAR = 32, FAR = 64 };
    if (i + FAR < count) {
        const char *coming = &names->bytes[names->offsets[members[i + NEAR]]];
        __builtin_prefetch(&names->offsets[members[i + FAR]]);
        __builtin_prefetch(coming);
        __builtin_prefetch(coming + SHORT_COPY / 2 - 1);
    }
    return string_at(names, members[i]);
}

static inline char *append(char *out, fcull_text text)
{
    memcpy(out, text.bytes, text.length);
    return out + text.length;
}

/* Copies a short text by copying a fixed number of bytes, which is an instruction or two, where
 * that stays before `readable_end`. `out` needs SHORT_COPY bytes to spare. */
static inline char *append_quickly(char *out, fcull_text text, const char *readable_end)
{
    if (text.length > SHORT_COPY || readable_end - text.bytes < SHORT_COPY)
        memcpy(out, text.bytes, text.length);
    else if (text.length > SHORT_COPY / 2)
        memcpy(out, text.bytes, SHORT_COPY);
    else
        memcpy(out, text.bytes, SHORT_COPY / 2);
    return out + text.length;
}

/* What stands before each member: its camera's name and a separator, or nothing. */
typedef struct {
    char bytes[ESCAPED_SIZE(NAME_SIZE) + SHORT_COPY];
    size_t length;
} line_start;

/* Writes each member between `start` and `end`. `escape` may be NULL. */
static ALWAYS_INLINE void write_members(fcull_output *text, const listing_record *record,
                                        const line_start *start, escaper *escape, char end)
{
    if (!record->count)
        return;
    const string_list names = *record->names;
    const char *const names_end = names.bytes + string_list_size(&names);
    const fcull_text before = {start->bytes, start->length};
    const uint32_t *const members = record->members;
    char *out = text->at, *const limit = text->end;
    for (size_t i = 0, count = record->count; i < count; i++) {
        const fcull_text name = member_name(&names, members, i, count);
        const size_t most = before.length + ESCAPED_SIZE(name.length) + SHORT_COPY + 1;
        if ((size_t)(limit - out) < most) {
            text->at = out;
            out = fcull_output_reserve(text, most);
        }
        out = append_quickly(out, before, start->bytes + sizeof start->bytes);
        out = escape ? escape(out, name) : append_quickly(out, name, names_end);
        *out++ = end;
    }
    text->at = out;
}

/* `absent` stands for NO_VALUE. */
static char *append_value(char *out, uint64_t value, const char *absent)
{
    if (value == NO_VALUE)
        return stpcpy(out, absent);
    char digits[NUMBER_TEXT_SIZE];
    return append(out, decimal_text(digits, value));
}

static uint64_t column_total(const listing_record *record)
{
    uint64_t total = 0;
    for (size_t i = 0; i < record->count; i++)
        total = fcull_bytes_add(total, record->column->values[record->members[i]]);
    return total;
}

/* Like write_members, with the record's column after `separator` on each line. */
static void write_rows(fcull_output *text, const listing_record *record, const line_start *start,
                       escaper *escape, char separator)
{
    for (size_t i = 0; i < record->count; i++) {
        const fcull_text name = string_at(record->names, record->members[i]);
        char *out =
            fcull_output_reserve(text, start->length + ESCAPED_SIZE(name.length) + RECORD_WORDS);
        out = append(out, (fcull_text){start->bytes, start->length});
        out = escape ? escape(out, name) : append(out, name);
        *out++ = separator;
        out = append_value(out, record->column->values[record->members[i]], "");
        *out++ = record->line_end;
        text->at = out;
    }
}

/* Writes the members of a JSON record that follow its list of names. */
static void write_json_column(fcull_output *text, const listing_record *record)
{
    const listing_column *column = record->column;
    char *out = fcull_output_reserve(text, RECORD_WORDS);
    text->at = out + sprintf(out, ",\"%s\":[", column->key);
    for (size_t i = 0; i < record->count; i++) {
        out = stpcpy(fcull_output_reserve(text, RECORD_WORDS), i ? "," : "");
        text->at = append_value(out, column->values[record->members[i]], "null");
    }
    out = stpcpy(fcull_output_reserve(text, RECORD_WORDS), "]");
    if (column->has_total)
        out = append_value(stpcpy(out, ",\"total_bytes\":"), column_total(record), "null");
    text->at = out;
}

static void start_lines(line_start *start, fcull_text name, escaper *escape, char separator)
{
    memset(start->bytes, 0, SHORT_COPY);
    char *end = escape ? escape(start->bytes, name) : append(start->bytes, name);
    *end = separator;
    start->length = (size_t)(end - start->bytes) + (separator != '\0');
}

static void write_tsv(fcull_output *text, const listing_record *record)
{
    line_start start;
    start_lines(&start, record->name, NULL, '\t');
    if (record->column)
        write_rows(text, record, &start, NULL, '\t');
    else
        write_members(text, record, &start, NULL, record->line_end);
}

static void write_ids(fcull_output *text, const listing_record *record)
{
    line_start start;
    start_lines(&start, text_of(""), NULL, '\0');
    if (record->column)
        write_rows(text, record, &start, NULL, '\t');
    else
        write_members(text, record, &start, NULL, record->line_end);
}

static void write_csv_header(FILE *out, size_t objects, const listing_column *column)
{
    (void)objects;
    fprintf(out, "camera,id%s%s\n", column ? "," : "", column ? column->heading : "");
}

static void write_csv(fcull_output *text, const listing_record *record)
{
    line_start start;
    start_lines(&start, record->name, escape_csv, ',');
    if (record->column)
        write_rows(text, record, &start, escape_csv, ',');
    else
        write_members(text, record, &start, escape_csv, '\n');
}

static void write_summary(fcull_output *text, const listing_record *record)
{
    char *out = fcull_output_reserve(text, record->name.length + RECORD_WORDS);
    out += sprintf(out, "%.*s\t%zu\t%016" PRIx64, TEXT_ARGS(record->name), record->count,
                   record->digest);
    if (record->column)
        out = append_value(stpcpy(out, "\t"), column_total(record), "");
    *out++ = record->line_end;
    text->at = out;
}

static void write_json_record(fcull_output *text, const listing_record *record, const char *before,
                              const char *after)
{
    char *out = fcull_output_reserve(text, ESCAPED_SIZE(record->name.length) + RECORD_WORDS);
    out = escape_json(out + sprintf(out, "%s{\"camera\":", before), record->name);
    text->at = out + sprintf(out, ",\"count\":%zu,\"digest\":\"%016" PRIx64 "\",\"visible\":[",
                             record->count, record->digest);
    line_start start;
    start_lines(&start, text_of(""), NULL, '\0');
    write_members(text, record, &start, escape_json, ',');
    text->at -= record->count > 0; /* the last comma */
    text->at = stpcpy(fcull_output_reserve(text, RECORD_WORDS), "]");
    if (record->column)
        write_json_column(text, record);
    out = fcull_output_reserve(text, RECORD_WORDS);
    text->at += sprintf(out, "}%s", after);
}

static void write_jsonl(fcull_output *text, const listing_record *record)
{
    write_json_record(text, record, "", "\n");
}

static void write_json_header(FILE *out, size_t objects, const listing_column *column)
{
    (void)column;
    fprintf(out, "{\"objects\":%zu,\"results\":[", objects);
}

static void write_json(fcull_output *text, const listing_record *record)
{
    write_json_record(text, record, record->number ? ",\n" : "\n", "");
}

static void write_words(fcull_output *text, const uint32_t *words, size_t count)
{
    for (size_t left = count * sizeof *words; left;) {
        const size_t size = min_size(left, FCULL_MAX_OUTPUT_RESERVE);
        memcpy(fcull_output_reserve(text, size), words, size);
        text->at += size;
        words += size / sizeof *words;
        left -= size;
    }
}

static void write_u32(fcull_output *text, const listing_record *record)
{
    write_words(text, &(uint32_t){(uint32_t)record->count}, 1);
    write_words(text, record->members, record->count);
}

static void write_indirect(fcull_output *text, const listing_record *record)
{
    draw_list *draws = record->draws;
    draw_list_fill(draws, record->members, record->count);
    write_words(text, (const uint32_t[]){(uint32_t)draws->count, (uint32_t)record->count}, 2);
    write_words(text, draws->commands, draws->count * COMMAND_WORDS);
    write_words(text, draws->assets, draws->count);
    write_words(text, draws->instances, record->count);
}

const listing_format LISTING_FORMATS[] = {
    {.name = "tsv",
     .traits =
         FORMAT_LISTS_MEMBERS | FORMAT_CONCATENATES | FORMAT_HAS_PLAIN_LINES | FORMAT_TAKES_COLUMN,
     .write_record = write_tsv},
    {.name = "jsonl",
     .traits =
         FORMAT_LISTS_MEMBERS | FORMAT_CONCATENATES | FORMAT_HAS_DIGESTS | FORMAT_TAKES_COLUMN,
     .write_record = write_jsonl},
    {.name = "json",
     .traits = FORMAT_LISTS_MEMBERS | FORMAT_HAS_DIGESTS | FORMAT_TAKES_COLUMN,
     .write_header = write_json_header,
     .write_record = write_json,
     .footer = "\n]}\n"},
    {.name = "summary",
     .traits =
         FORMAT_CONCATENATES | FORMAT_HAS_DIGESTS | FORMAT_HAS_PLAIN_LINES | FORMAT_TAKES_COLUMN,
     .write_record = write_summary},
    {.name = "ids",
     .traits = FORMAT_LISTS_MEMBERS | FORMAT_MERGES_CAMERAS | FORMAT_HAS_PLAIN_LINES |
               FORMAT_TAKES_COLUMN,
     .write_record = write_ids},
    {.name = "csv",
     .traits = FORMAT_LISTS_MEMBERS | FORMAT_CONCATENATES | FORMAT_TAKES_COLUMN,
     .write_header = write_csv_header,
     .write_record = write_csv},
    {.name = "u32",
     .traits = FORMAT_LISTS_MEMBERS | FORMAT_CONCATENATES | FORMAT_NUMBERS_OBJECTS,
     .write_record = write_u32},
    {.name = "ranges",
     .traits = FORMAT_HAS_RANGES | FORMAT_HAS_PLAIN_LINES,
     .write_record = write_u32},
    {.name = "indirect",
     .traits =
         FORMAT_LISTS_MEMBERS | FORMAT_CONCATENATES | FORMAT_NUMBERS_OBJECTS | FORMAT_HAS_DRAWS,
     .write_record = write_indirect},
    {.name = NULL},
};
