#include "tool/commands/diff/diff.h"

#include "base/memory.h"
#include "text/json_writer.h"
#include "tool/analysis/difference.h"

typedef struct {
    FILE *out;
    json_writer json;
    const result_pair *pair;
    const diff_options *options;
    /* Ids are listed in their file's order, which a difference keeps only for its extras. So the
     * added ids are the extras of one difference, and the removed ids those of its reverse. */
    set_difference old_to_new, new_to_old;
    size_t cameras_changed, added, removed;
} diff_state;

static void write_json_ids(diff_state *state, const char *key, id_list list)
{
    json_begin_list(&state->json, key);
    for (size_t i = 0; i < list.count; i++)
        json_write_text(&state->json, NULL, string_at(&state->pair->names.ids.list, list.ids[i]));
    json_end_list(&state->json);
}

static void write_json_camera(diff_state *state, size_t camera, id_list added, id_list removed)
{
    const result_pair *pair = state->pair;
    json_writer *json = &state->json;
    json_break_line(json);
    json_begin_object(json, NULL);
    json_write_text(json, "camera", string_at(&pair->names.cameras.list, camera));
    json_write_count(json, "old_count", result_list(&pair->old, camera).count);
    json_write_count(json, "new_count", result_list(&pair->new, camera).count);
    write_json_ids(state, "added", added);
    write_json_ids(state, "removed", removed);
    json_end_object(json);
}

static void print_ids(const diff_state *state, id_list list, char sign, const char *colour)
{
    const size_t shown = min_size(list.count, state->options->limit);
    for (size_t i = 0; i < shown; i++) {
        const fcull_text id = string_at(&state->pair->names.ids.list, list.ids[i]);
        fprintf(state->out, "  %s%c %.*s%s\n", colour, sign, TEXT_ARGS(id),
                state->options->colours->reset);
    }
    if (shown < list.count)
        fprintf(state->out, "  %s\n",
                omitted_text(list.count - shown, sign == '+' ? "added" : "removed").text);
}

/* A tsv leaves out cameras that see nothing, so only JSON can tell that one is absent. */
static bool lacks_camera(const saved_result *result, size_t camera)
{
    return result->names_every_camera && !result_names_camera(result, camera);
}

static const char *camera_remark(const result_pair *pair, size_t camera)
{
    if (lacks_camera(&pair->old, camera))
        return "; the camera is new";
    if (lacks_camera(&pair->new, camera))
        return "; the camera is gone";
    return "";
}

static void print_camera(const diff_state *state, size_t camera, id_list added, id_list removed)
{
    const result_pair *pair = state->pair;
    const palette *colours = state->options->colours;
    const fcull_text name = string_at(&pair->names.cameras.list, camera);
    fprintf(state->out, "%s%.*s%s: %s added, %s removed (%s -> %s visible%s)\n", colours->strong,
            TEXT_ARGS(name), colours->reset, count_text(added.count).text,
            count_text(removed.count).text, count_text(result_list(&pair->old, camera).count).text,
            count_text(result_list(&pair->new, camera).count).text, camera_remark(pair, camera));
    print_ids(state, added, '+', colours->good);
    print_ids(state, removed, '-', colours->bad);
}

/* Returns false without memory. */
static bool compare_camera(diff_state *state, size_t camera)
{
    const id_list old = result_list(&state->pair->old, camera);
    const id_list new = result_list(&state->pair->new, camera);
    if (!difference_find(&state->old_to_new, old.ids, old.count, new.ids, new.count))
        return false;
    const id_list added = {state->old_to_new.extra, state->old_to_new.extra_count};
    id_list removed = {0};
    if (state->old_to_new.missing_count) {
        if (!difference_find(&state->new_to_old, new.ids, new.count, old.ids, old.count))
            return false;
        removed = (id_list){state->new_to_old.extra, state->new_to_old.extra_count};
    }
    if (!added.count && !removed.count)
        return true;
    if (state->options->json)
        write_json_camera(state, camera, added, removed);
    else
        print_camera(state, camera, added, removed);
    state->cameras_changed++;
    state->added += added.count;
    state->removed += removed.count;
    return true;
}

static void write_json_totals(diff_state *state, size_t cameras)
{
    json_writer *json = &state->json;
    json_break_line(json);
    json_end_list(json);
    json_write_count(json, "cameras", cameras);
    json_write_count(json, "changed", state->cameras_changed);
    json_write_count(json, "added", state->added);
    json_write_count(json, "removed", state->removed);
    json_end_document(json);
}

static void print_totals(const diff_state *state, size_t cameras)
{
    if (state->cameras_changed)
        fprintf(state->out, "\n%s of %s camera%s changed: %s added, %s removed.\n",
                count_text(state->cameras_changed).text, count_text(cameras).text, plural(cameras),
                count_text(state->added).text, count_text(state->removed).text);
    else
        fprintf(state->out, "No difference in %s camera%s.\n", count_text(cameras).text,
                plural(cameras));
}

/* Returns false without memory. */
static bool compare_all(diff_state *state)
{
    const size_t cameras = state->pair->names.cameras.list.count;
    const size_t ids = state->pair->names.ids.list.count;
    if (!difference_create(&state->old_to_new, ids) || !difference_create(&state->new_to_old, ids))
        return false;
    if (state->options->json) {
        json_begin_object(&state->json, NULL);
        json_begin_list(&state->json, "results");
    }
    for (size_t camera = 0; camera < cameras; camera++) {
        if (!compare_camera(state, camera))
            return false;
    }
    if (state->options->json)
        write_json_totals(state, cameras);
    else
        print_totals(state, cameras);
    return true;
}

bool diff_write(FILE *out, const result_pair *pair, const diff_options *options, bool *differs,
                fcull_error *error)
{
    diff_state state = {.out = out, .json = {.out = out}, .pair = pair, .options = options};
    const bool ok = compare_all(&state);
    *differs = state.cameras_changed > 0;
    difference_free(&state.old_to_new);
    difference_free(&state.new_to_old);
    if (!ok)
        return fail_memory(error);
    return true;
}
