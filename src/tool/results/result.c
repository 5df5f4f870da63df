#include "tool/results/result.h"

#include "base/memory.h"
#include "text/json_cursor.h"
#include "tool/results/readers.h"

/* Whether the text is JSON that holds at least one record. */
static bool reads_as_json(fcull_text text)
{
    result_names names = {0};
    pair_list pairs = {.names = &names};
    fcull_error ignored;
    const bool has_records = pairs_from_json(&pairs, "", text, &ignored) && pairs.count > 0;
    pairs_free(&pairs);
    result_names_free(&names);
    return has_records;
}

static bool starts_with_a_bracket(fcull_text text)
{
    json_cursor cursor = json_open("", text, NULL);
    const int first = json_peek(&cursor);
    return first == '{' || first == '[';
}

/* A tsv too may start with a bracket, as the cameras "[main]" and "{GUID}" do. */
static bool is_json(fcull_text text, const result_names *known)
{
    fcull_text first_camera;
    if (!starts_with_a_bracket(text))
        return false;
    if (!has_tsv_shape(text, &first_camera))
        return true;
    if (string_set_find(&known->cameras, first_camera) != STRING_ABSENT)
        return false;
    return reads_as_json(text);
}

/* `known` holds names that the file is likely to use, which settle what is ambiguous in it. */
static bool read_knowing(saved_result *result, result_names *names, const result_names *known,
                         const input_file *input, fcull_error *error)
{
    enum { PAST_THE_FIRST_LINE = 1 << 14 };
    *result = (saved_result){.source = input->name};
    fcull_text text;
    if (!input_text(input, &text, error))
        return false;
    if (memchr(text.bytes, '\0', min_size(text.length, PAST_THE_FIRST_LINE)))
        return fail(error,
                    "%s: the file holds NUL bytes, like a binary scene or the output of "
                    "--format u32 or -0; " SAVE_AS_A_RESULT,
                    input->name);
    pair_list pairs = {.names = names};
    result->names_every_camera = is_json(text, known);
    bool ok = result->names_every_camera ? pairs_from_json(&pairs, input->name, text, error)
                                         : pairs_from_tsv(&pairs, input->name, text, known, error);
    if (ok)
        ok = pairs_group(&pairs, result, error);
    pairs_free(&pairs);
    return ok;
}

bool result_read(saved_result *result, result_names *names, const input_file *input,
                 fcull_error *error)
{
    return read_knowing(result, names, names, input, error);
}

static bool fetch_all(input_file *input, const result_names *names, fcull_error *error)
{
    input_prefetch(input, names->threads);
    return input_fetch_rest(input, error);
}

static bool open_all(input_file *input, const char *path, const result_names *names,
                     fcull_error *error)
{
    return input_open_lazily(input, path, error) && fetch_all(input, names, error);
}

bool result_load(saved_result *result, result_names *names, const char *path, fcull_error *error)
{
    *result = (saved_result){0};
    input_file input;
    const bool ok =
        open_all(&input, path, names, error) && result_read(result, names, &input, error);
    input_close(&input);
    return ok;
}

/* Whether knowing more names could change how the file is read: it is a tsv with quotes. */
static bool may_be_ambiguous(const input_file *input)
{
    fcull_text text, first_camera;
    fcull_error ignored;
    if (!input_text(input, &text, &ignored))
        return false;
    return memchr(text.bytes, '"', text.length) && has_tsv_shape(text, &first_camera);
}

/* Reads `input` with the help of the names in `other`. */
static bool read_beside(saved_result *result, result_names *names, const input_file *input,
                        const input_file *other, fcull_error *error)
{
    result_names known = {.threads = names->threads};
    saved_result unused = {0};
    bool ok = result_read(&unused, &known, other, error);
    result_free(&unused);
    if (ok)
        ok = read_knowing(result, names, &known, input, error);
    result_names_free(&known);
    return ok;
}

bool result_load_both(saved_result *first, saved_result *second, result_names *names,
                      const char *const paths[2], fcull_error *error)
{
    *first = *second = (saved_result){0};
    input_file inputs[2] = {0};
    bool ok = open_all(&inputs[0], paths[0], names, error) &&
              input_open_lazily(&inputs[1], paths[1], error);
    if (ok && may_be_ambiguous(&inputs[0]))
        ok = fetch_all(&inputs[1], names, error) &&
             read_beside(first, names, &inputs[0], &inputs[1], error);
    else if (ok)
        ok = result_read(first, names, &inputs[0], error);
    input_close(&inputs[0]);
    if (ok)
        ok = fetch_all(&inputs[1], names, error) && result_read(second, names, &inputs[1], error);
    input_close(&inputs[1]);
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
