/* Lines of CAMERA<tab>ID. fcull writes names as they are, spaces and quotes included, whereas a
 * spreadsheet may put a cell in quotes and double those inside it. */
#include <stdalign.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parallel.h"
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

/* ---- Threads each read a piece of the text, and the pieces are then joined in order. */

/* A round's pieces stay in the cache until they are joined, and outweigh starting the threads. */
enum { PIECE_SIZE = 1 << 16, PIECES_PER_ROUND = 16 };

/* Whole lines, and what they hold. A run is consecutive rows with one camera. */
typedef struct {
    alignas(CACHE_LINE) line_reader lines; /* their numbers start again in each piece */
    bool quoted;
    string_list ids;     /* of each row */
    string_list cameras; /* of each run */
    size_t *run_starts, run_capacity;
    bool failed;
    fcull_error error;
} piece;

static bool add_row(piece *part, const row *found)
{
    const size_t runs = part->cameras.count;
    if (!runs || !text_equal(found->cells[CAMERA], string_at(&part->cameras, runs - 1))) {
        if (!RESERVE(part->run_starts, part->run_capacity, runs + 1))
            return fail_memory(&part->error);
        part->run_starts[runs] = part->ids.count;
        if (!check_name(found->cells[CAMERA], "the camera", &part->error) ||
            !string_list_add(&part->cameras, found->cells[CAMERA], &part->error))
            return false;
    }
    if (found->cells[ID].length && !check_name(found->cells[ID], "the id", &part->error))
        return false;
    return string_list_add(&part->ids, found->cells[ID], &part->error);
}

/* Adds the lines that follow `previous` for as long as they have its camera and a plain id, as
 * most do. */
static bool add_plain_rows(piece *part, fcull_text previous)
{
    line_reader *lines = &part->lines;
    const char *tab = memchr(previous.bytes, '\t', previous.length), *end = lines->end;
    const size_t start = (size_t)(tab + 1 - previous.bytes);
    while ((size_t)(end - lines->at) > start && memcmp(lines->at, previous.bytes, start) == 0) {
        const fcull_text id = plain_text_at(lines->at + start, end);
        const char *stop = id.bytes + id.length;
        if (stop < end && *stop == '\r')
            stop++;
        if (is_blank(id) || stop == end || *stop != '\n')
            break;
        if (!string_list_add(&part->ids, id, &part->error))
            return false;
        lines->at = stop + 1;
        lines->number++;
    }
    return true;
}

static bool read_piece(piece *part)
{
    cell_reader reader = {.quoted = part->quoted};
    part->ids.count = part->cameras.count = 0;
    for (fcull_text line; next_line(&part->lines, &line);) {
        const size_t runs = part->cameras.count;
        row found;
        if (!read_cells(&reader, line, &found, &part->error) || !add_row(part, &found))
            return false;
        const bool repeats_camera = part->cameras.count == runs;
        if (repeats_camera && !add_plain_rows(part, line))
            return false;
    }
    return true;
}

static void read_pieces(void *context, size_t begin, size_t end)
{
    piece *pieces = context;
    for (size_t i = begin; i < end; i++)
        pieces[i].failed = !read_piece(&pieces[i]);
}

static bool join_piece(pair_list *pairs, const piece *part, fcull_error *error)
{
    const size_t first = pairs->count, runs = part->cameras.count;
    if (!pairs_add_all(pairs, &part->ids, error))
        return false;
    for (size_t run = 0; run < runs; run++) {
        uint32_t camera;
        if (!string_set_intern(&pairs->names->cameras, string_at(&part->cameras, run), &camera,
                               error))
            return false;
        const size_t end = run + 1 < runs ? part->run_starts[run + 1] : part->ids.count;
        for (size_t i = part->run_starts[run]; i < end; i++)
            pairs->cameras[first + i] = camera;
    }
    return true;
}

/* Takes the next piece's lines from `rest`, without counting them. */
static line_reader cut_piece(line_reader *rest)
{
    line_reader past = {.at = rest->at + min_size(PIECE_SIZE, (size_t)(rest->end - rest->at)),
                        .end = rest->end};
    fcull_text unused;
    next_line(&past, &unused);
    const line_reader lines = {.at = rest->at, .end = past.at};
    rest->at = past.at;
    return lines;
}

/* `pieces` is working memory for a round. */
static bool read_rounds(pair_list *pairs, const char *source, line_reader rest, bool quoted,
                        piece *pieces, fcull_error *error)
{
    while (rest.at < rest.end) {
        size_t count = 0;
        for (; count < PIECES_PER_ROUND && rest.at < rest.end; count++) {
            pieces[count].lines = cut_piece(&rest);
            pieces[count].quoted = quoted;
        }
        parallel_for(pairs->names->threads, count, 1, read_pieces, pieces);
        for (const piece *part = pieces; part < pieces + count; part++) {
            rest.number += part->lines.number;
            if (part->failed) {
                *error = part->error;
                return fail_within(error, "%s:%zu", source, rest.number);
            }
            if (!join_piece(pairs, part, error))
                return false;
        }
    }
    return true;
}

static bool read_lines(pair_list *pairs, const char *source, line_reader lines, bool quoted,
                       fcull_error *error)
{
    piece *pieces = allocate_zeroed(PIECES_PER_ROUND, sizeof *pieces);
    if (!pieces)
        return fail_memory(error);
    const bool ok = read_rounds(pairs, source, lines, quoted, pieces, error);
    for (piece *part = pieces; part < pieces + PIECES_PER_ROUND; part++) {
        string_list_free(&part->ids);
        string_list_free(&part->cameras);
        release(part->run_starts);
    }
    release(pieces);
    return ok;
}

static bool is_header(const row *found)
{
    return is_word(found->cells[CAMERA], "camera") && is_word(found->cells[ID], "id");
}

bool pairs_from_tsv(pair_list *pairs, const char *source, fcull_text text,
                    const result_names *known, fcull_error *error)
{
    cell_reader reader = {.quoted = has_spreadsheet_quotes(text, known)};
    line_reader rest = lines_of(text);
    fcull_text first_line;
    row first;
    if (!next_line(&rest, &first_line))
        return true;
    if (!read_cells(&reader, first_line, &first, error) || !is_header(&first))
        return read_lines(pairs, source, lines_of(text), reader.quoted, error);
    if (!read_lines(pairs, source, rest, reader.quoted, error))
        return false;
    /* What looked like a header is not one if there is a camera of that name. */
    const uint32_t camera = string_set_find(&pairs->names->cameras, first.cells[CAMERA]);
    return camera == STRING_ABSENT || pairs_add(pairs, camera, first.cells[ID], error);
}
