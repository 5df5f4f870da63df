#include "tool/commands/diff/diff.h"

#include <stdlib.h>

#include "base/memory.h"
#include "text/escape.h"

typedef struct {
    FILE *out;
    const result_pair *pair;
    const diff_options *options;
    bool *marks;       /* for each id; all false between uses */
    uint32_t *changed; /* room for every id */
    size_t cameras_changed, added, removed;
} comparison;

/* Writes the ids that `list` has and `other` lacks to `only`. */
static id_list subtract(id_list list, id_list other, bool *marks, uint32_t *only)
{
    size_t count = 0;
    for (size_t i = 0; i < other.count; i++)
        marks[other.ids[i]] = true;
    for (size_t i = 0; i < list.count; i++) {
        if (!marks[list.ids[i]])
            only[count++] = list.ids[i];
    }
    for (size_t i = 0; i < other.count; i++)
        marks[other.ids[i]] = false;
    return (id_list){only, count};
}

static void write_json_ids(const comparison *state, const char *key, id_list list)
{
    fprintf(state->out, ",\"%s\":[", key);
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            fputc(',', state->out);
        write_escaped(state->out, escape_json,
                      string_at(&state->pair->names.ids.list, list.ids[i]));
    }
    fputc(']', state->out);
}

static void write_json_camera(const comparison *state, size_t camera, id_list added,
                              id_list removed)
{
    const result_pair *pair = state->pair;
    fprintf(state->out, "%s\n{\"camera\":", state->cameras_changed ? "," : "");
    write_escaped(state->out, escape_json, string_at(&pair->names.cameras.list, camera));
    fprintf(state->out, ",\"old_count\":%zu,\"new_count\":%zu",
            result_list(&pair->old, camera).count, result_list(&pair->new, camera).count);
    write_json_ids(state, "added", added);
    write_json_ids(state, "removed", removed);
    fputc('}', state->out);
}

static void print_ids(const comparison *state, id_list list, char sign, const char *colour)
{
    const size_t shown = min_size(list.count, state->options->limit);
    for (size_t i = 0; i < shown; i++) {
        const fcull_text id = string_at(&state->pair->names.ids.list, list.ids[i]);
        fprintf(state->out, "  %s%c %.*s%s\n", colour, sign, TEXT_ARGS(id),
                state->options->colours->reset);
    }
    if (shown < list.count)
        fprintf(state->out, "  ... and %s more %s (--limit 0 lists all)\n",
                count_text(list.count - shown).text, sign == '+' ? "added" : "removed");
}

static bool lacks_camera(const saved_result *result, size_t camera)
{
    return result->names_every_camera && !result_names_camera(result, camera);
}

static void print_camera(const comparison *state, size_t camera, id_list added, id_list removed)
{
    const result_pair *pair = state->pair;
    const palette *colours = state->options->colours;
    const fcull_text name = string_at(&pair->names.cameras.list, camera);
    fprintf(state->out, "%s%.*s%s: %s added, %s removed (%s -> %s visible%s)\n", colours->strong,
            TEXT_ARGS(name), colours->reset, count_text(added.count).text,
            count_text(removed.count).text, count_text(result_list(&pair->old, camera).count).text,
            count_text(result_list(&pair->new, camera).count).text,
            lacks_camera(&pair->old, camera)   ? "; the camera is new"
            : lacks_camera(&pair->new, camera) ? "; the camera is gone"
                                               : "");
    print_ids(state, added, '+', colours->good);
    print_ids(state, removed, '-', colours->bad);
}

static void compare_camera(comparison *state, size_t camera)
{
    const id_list old = result_list(&state->pair->old, camera),
                  new = result_list(&state->pair->new, camera);
    const id_list added = subtract(new, old, state->marks, state->changed);
    const id_list removed = subtract(old, new, state->marks, state->changed + added.count);
    if (!added.count && !removed.count)
        return;
    (state->options->json ? write_json_camera : print_camera)(state, camera, added, removed);
    state->cameras_changed++;
    state->added += added.count;
    state->removed += removed.count;
}

static void compare_all(comparison *state)
{
    const size_t cameras = state->pair->names.cameras.list.count;
    if (state->options->json)
        fputs("{\"results\":[", state->out);
    for (size_t camera = 0; camera < cameras; camera++)
        compare_camera(state, camera);
    if (state->options->json)
        fprintf(state->out, "\n],\"cameras\":%zu,\"changed\":%zu,\"added\":%zu,\"removed\":%zu}\n",
                cameras, state->cameras_changed, state->added, state->removed);
    else if (state->cameras_changed)
        fprintf(state->out, "\n%s of %s camera%s changed: %s added, %s removed.\n",
                count_text(state->cameras_changed).text, count_text(cameras).text, plural(cameras),
                count_text(state->added).text, count_text(state->removed).text);
    else
        fprintf(state->out, "No difference in %s camera%s.\n", count_text(cameras).text,
                plural(cameras));
}

bool diff_write(FILE *out, const result_pair *pair, const diff_options *options, bool *differs,
                fcull_error *error)
{
    const size_t ids = pair->names.ids.list.count;
    comparison state = {.out = out,
                        .pair = pair,
                        .options = options,
                        .marks = allocate_zeroed(ids, sizeof *state.marks),
                        .changed = allocate(ids, sizeof *state.changed)};
    const bool ok = state.marks && state.changed;
    if (ok)
        compare_all(&state);
    *differs = state.cameras_changed > 0;
    release(state.marks);
    release(state.changed);
    return ok || fail_memory(error);
}
