#include "tool/results/result.h"

#include <stdlib.h>

#include "base/memory.h"
#include "text/json_cursor.h"
#include "tool/results/pairs.h"

/* A tsv too may start with a bracket, as the cameras "[main]" and "{GUID}" do. */
static bool is_json(fcull_text text)
{
    json_cursor cursor = json_open("", text, NULL);
    const int first = json_peek(&cursor);
    if (first != '{' && first != '[')
        return false;
    const char *at = ++cursor.at;
    while (at < cursor.end && *at != '\t' && *at != '\n')
        at++;
    const int second = json_peek(&cursor);
    return at == cursor.end || *at == '\n' || second == (first == '{' ? '"' : '{');
}

static bool read_text(sightings *seen, saved_result *result, fcull_text text, fcull_error *error)
{
    enum { PAST_THE_FIRST_LINE = 1 << 14 };
    if (memchr(text.bytes, '\0', min_size(text.length, PAST_THE_FIRST_LINE)))
        return fail(error,
                    "%s: the file holds NUL bytes, like a binary scene or the output of "
                    "--format u32 or -0; " SAVE_AS_A_RESULT,
                    result->source);
    result->names_every_camera = is_json(text);
    return result->names_every_camera ? sightings_from_json(seen, result->source, text, error)
                                      : sightings_from_tsv(seen, result->source, text, error);
}

bool result_read(saved_result *result, result_names *names, const input_file *input,
                 fcull_error *error)
{
    *result = (saved_result){.source = input->name};
    sightings seen = {.names = names};
    fcull_text text;
    const bool ok = input_text(input, &text, error) && read_text(&seen, result, text, error) &&
                    sightings_sort(&seen, result, error);
    release(seen.items);
    return ok;
}

bool result_load(saved_result *result, result_names *names, const char *path, fcull_error *error)
{
    *result = (saved_result){0};
    input_file input;
    if (!input_open(&input, path, error))
        return false;
    const bool ok = result_read(result, names, &input, error);
    input_close(&input);
    return ok;
}

void result_free(saved_result *result)
{
    release(result->named);
    release(result->starts);
    release(result->ids);
    *result = (saved_result){0};
}

void result_names_free(result_names *names)
{
    string_set_free(&names->cameras);
    string_set_free(&names->ids);
}
