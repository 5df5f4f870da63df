/* Lines of CAMERA<tab>ID. Spaces and quotes may be part of a name, so they are taken as they are.
 */
#include <strings.h>

#include "tool/results/pairs.h"

/* Ends at LF, CRLF or CR. */
static fcull_text take_line(const char **at, const char *end)
{
    const char *begin = *at, *stop = begin;
    while (stop < end && *stop != '\n' && *stop != '\r')
        stop++;
    *at = stop + (stop < end) + (end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n');
    return (fcull_text){begin, (size_t)(stop - begin)};
}

static bool is_blank(fcull_text line)
{
    for (size_t i = 0; i < line.length; i++) {
        if (line.bytes[i] != ' ' && line.bytes[i] != '\t')
            return false;
    }
    return true;
}

static bool is_word(fcull_text text, const char *word)
{
    return text.length == strlen(word) && !strncasecmp(text.bytes, word, text.length);
}

typedef struct {
    fcull_text camera, id;
} row;

static bool split(fcull_text line, row *cells, fcull_error *error)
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
    *cells = (row){{line.bytes, (size_t)(tab - line.bytes)}, {tab + 1, (size_t)(end - tab - 1)}};
    return !memchr(cells->id.bytes, '\t', cells->id.length) ||
           fail(error, "more than the two columns CAMERA<tab>ID; if this is the output of "
                       "--format summary, which has no ids, " SAVE_AS_A_RESULT);
}

static bool add_row(sightings *seen, row cells, fcull_error *error)
{
    result_names *names = seen->names;
    sighting one = {seen->count ? seen->items[seen->count - 1].camera : 0, STRING_ABSENT};
    const bool same_camera =
        seen->count && text_equal(cells.camera, string_at(&names->cameras.list, one.camera));
    return (same_camera ||
            sightings_name(&names->cameras, cells.camera, "the camera", &one.camera, error)) &&
           (!cells.id.length || sightings_name(&names->ids, cells.id, "the id", &one.id, error)) &&
           sightings_add(seen, one, error);
}

bool sightings_from_tsv(sightings *seen, const char *source, fcull_text text, fcull_error *error)
{
    const char *at = text.bytes, *const end = at + text.length;
    row header = {0};
    for (size_t number = 1; at < end; number++) {
        at += mark_length(at, end);
        const fcull_text line = take_line(&at, end);
        if (is_blank(line))
            continue;
        row cells;
        if (!split(line, &cells, error))
            return fail_within(error, "%s:%zu", source, number);
        if (!seen->count && !header.camera.length && is_word(cells.camera, "camera") &&
            is_word(cells.id, "id"))
            header = cells;
        else if (!add_row(seen, cells, error))
            return fail_within(error, "%s:%zu", source, number);
    }
    /* What looked like a header is not one if there is a camera of that name. */
    return !header.camera.length ||
           string_set_find(&seen->names->cameras, header.camera) == STRING_ABSENT ||
           add_row(seen, header, error);
}
