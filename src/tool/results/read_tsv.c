/* Lines of CAMERA<tab>ID. fcull writes names as they are, spaces and quotes included, whereas a
 * spreadsheet may put a cell in quotes and double those inside it. */
#include <strings.h>

#include "tool/results/readers.h"

enum { CAMERA, ID, COLUMNS };

typedef struct {
    fcull_text cells[COLUMNS];
} row;

typedef struct {
    const char *at, *end;
    size_t number; /* of the latest line, from 1 */
} line_reader;

static line_reader lines_of(fcull_text text)
{
    return (line_reader){.at = text.bytes, .end = text.bytes + text.length};
}

static bool is_blank(fcull_text line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (line.bytes[i] != ' ' && line.bytes[i] != '\t')
            return false;
    }
    return true;
}

/* Finds the next line that is not blank. Lines end at LF, CRLF or CR. */
static bool next_line(line_reader *lines, fcull_text *line)
{
    const char *end = lines->end;
    while (lines->at < end) {
        const char *begin = lines->at + mark_length(lines->at, end), *stop = begin;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        const bool crlf = end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
        lines->at = stop == end ? end : stop + 1 + crlf;
        lines->number++;
        *line = (fcull_text){begin, (size_t)(stop - begin)};
        if (!is_blank(*line))
            return true;
    }
    return false;
}

static bool is_word(fcull_text text, const char *word)
{
    return text.length == strlen(word) && !strncasecmp(text.bytes, word, text.length);
}

static bool split(fcull_text line, row *found, fcull_error *error)
{
    const char *tab = memchr(line.bytes, '\t', line.length), *end = line.bytes + line.length;
    if (!tab && is_word(line, "camera,id"))
        return fail(error, "this is csv, which alters ids to suit spreadsheets; " SAVE_AS_A_RESULT);
    if (!tab)
        return fail(error,
                    "no tab in \"%.*s\", where CAMERA<tab>ID belongs; if this is the output of "
                    "--format ids or csv, " SAVE_AS_A_RESULT,
                    TEXT_BRIEF(line));
    while (end > tab + 1 && end[-1] == '\t') /* a spreadsheet's empty columns */
        end--;
    found->cells[CAMERA] = (fcull_text){line.bytes, (size_t)(tab - line.bytes)};
    found->cells[ID] = (fcull_text){tab + 1, (size_t)(end - tab - 1)};
    if (memchr(found->cells[ID].bytes, '\t', found->cells[ID].length))
        return fail(error, "more than the two columns CAMERA<tab>ID; if this is the output of "
                           "--format summary, which has no ids, " SAVE_AS_A_RESULT);
    return true;
}

bool has_tsv_shape(fcull_text text, fcull_text *first_camera)
{
    line_reader lines = lines_of(text);
    *first_camera = text_of("");
    for (fcull_text line; next_line(&lines, &line);) {
        row found;
        fcull_error ignored;
        if (!split(line, &found, &ignored) || !found.cells[CAMERA].length)
            return false;
        if (!first_camera->length)
            *first_camera = found.cells[CAMERA];
    }
    return true;
}

/* If the cell is quoted as a spreadsheet would quote it, points it at its content, in `buffer`.
 * Content that is too long for a name is cut, but stays too long. */
static bool unquote(fcull_text *cell, char buffer[NAME_SIZE + 1])
{
    if (cell->length < 2 || cell->bytes[0] != '"' || cell->bytes[cell->length - 1] != '"')
        return false;
    size_t length = 0;
    for (size_t i = 1; i < cell->length - 1; i++) {
        if (cell->bytes[i] == '"') {
            i++;
            if (i == cell->length - 1 || cell->bytes[i] != '"')
                return false;
        }
        if (length <= NAME_SIZE)
            buffer[length++] = cell->bytes[i];
    }
    *cell = (fcull_text){buffer, length};
    return true;
}

static bool has_any_of(fcull_text text, const char *characters)
{
    for (; *characters; characters++) {
        if (memchr(text.bytes, *characters, text.length))
            return true;
    }
    return false;
}

static bool is_number(fcull_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!strchr("0123456789.-", text.bytes[i]))
            return false;
    }
    return true;
}

/* What the cells of a file say about whose quotes they have. */
typedef struct {
    size_t known_as_written, known_unquoted; /* quoted cells that match a known name either way */
    bool stray_quote;     /* a cell has a quote that no spreadsheet would write */
    bool needless_quotes; /* a quoted cell has no character that calls for it */
    bool bare_text;       /* a cell that is not a number has no quotes */
} quote_evidence;

static void weigh_cell(quote_evidence *evidence, fcull_text written, const string_set *known)
{
    char buffer[NAME_SIZE + 1];
    fcull_text content = written;
    if (!unquote(&content, buffer)) {
        evidence->stray_quote |= has_any_of(written, "\"");
        evidence->bare_text |= !is_number(written);
        return;
    }
    evidence->known_as_written += string_set_find(known, written) != STRING_ABSENT;
    evidence->known_unquoted += string_set_find(known, content) != STRING_ABSENT;
    evidence->needless_quotes |= !has_any_of(content, "\",;");
}

/* Decides for the whole file, as one program wrote it. */
static bool has_spreadsheet_quotes(fcull_text text, const result_names *known)
{
    if (!has_any_of(text, "\""))
        return false;
    quote_evidence evidence = {0};
    line_reader lines = lines_of(text);
    for (fcull_text line; !evidence.stray_quote && next_line(&lines, &line);) {
        row found;
        fcull_error ignored;
        if (!split(line, &found, &ignored))
            return false;
        weigh_cell(&evidence, found.cells[CAMERA], &known->cameras);
        weigh_cell(&evidence, found.cells[ID], &known->ids);
    }
    if (evidence.stray_quote)
        return false;
    if (evidence.known_as_written || evidence.known_unquoted)
        return evidence.known_unquoted > evidence.known_as_written;
    /* A spreadsheet quotes either all text, or only what calls for it. */
    return !evidence.bare_text || !evidence.needless_quotes;
}

static bool add_row(pair_list *pairs, const row *found, fcull_error *error)
{
    result_names *names = pairs->names;
    uint32_t camera = pairs->count ? pairs->cameras[pairs->count - 1] : STRING_ABSENT;
    /* Most lines have the camera of the line before, which saves a look-up. */
    if (!pairs->count ||
        !text_equal(found->cells[CAMERA], string_at(&names->cameras.list, camera))) {
        if (!check_name(found->cells[CAMERA], "the camera", error) ||
            !string_set_intern(&names->cameras, found->cells[CAMERA], &camera, error))
            return false;
    }
    if (found->cells[ID].length && !check_name(found->cells[ID], "the id", error))
        return false;
    return pairs_add(pairs, camera, found->cells[ID], error);
}

/* Reads the cells of a line, whose text may then lie in the reader until its next use. */
typedef struct {
    bool quoted;
    char buffers[COLUMNS][NAME_SIZE + 1];
} cell_reader;

static bool read_cells(cell_reader *reader, fcull_text line, row *found, fcull_error *error)
{
    if (!split(line, found, error))
        return false;
    for (int column = 0; reader->quoted && column < COLUMNS; column++)
        unquote(&found->cells[column], reader->buffers[column]);
    return true;
}

bool pairs_from_tsv(pair_list *pairs, const char *source, fcull_text text,
                    const result_names *known, fcull_error *error)
{
    cell_reader reader = {.quoted = has_spreadsheet_quotes(text, known)};
    line_reader lines = lines_of(text);
    fcull_text header = {0};
    row found;
    for (fcull_text line; next_line(&lines, &line);) {
        if (!read_cells(&reader, line, &found, error))
            return fail_within(error, "%s:%zu", source, lines.number);
        const bool is_first = !pairs->count && !header.length;
        if (is_first && is_word(found.cells[CAMERA], "camera") && is_word(found.cells[ID], "id"))
            header = line;
        else if (!add_row(pairs, &found, error))
            return fail_within(error, "%s:%zu", source, lines.number);
    }
    if (!header.length || !read_cells(&reader, header, &found, error))
        return true;
    /* What looked like a header is not one if there is a camera of that name. */
    if (string_set_find(&pairs->names->cameras, found.cells[CAMERA]) == STRING_ABSENT)
        return true;
    return add_row(pairs, &found, error);
}
