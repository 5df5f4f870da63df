#include "tool/analysis/comparison.h"

#include "base/bitset.h"
#include "cull/isa.h"
#include "cull/strategy.h"

const char *index_isa_name(const fcull_index *index)
{
    return index->strategy->build ? index->isa->name : "none";
}

typedef struct {
    const selection *chosen;
    size_t camera;
    FILE *out;
    fcull_visible reference;
    bitset expected;
    fcull_scratch *scratch;
} comparison;

static void report_difference(const comparison *state, const contender *checked, const char *kind,
                              uint32_t object)
{
    if (!state->out)
        return;
    const fcull_scene *scene = state->chosen->scene;
    const fcull_text camera = selection_name(state->chosen, state->camera);
    const fcull_text id = object < scene->objects.count ? fcull_object_id(scene, object)
                                                        : text_of("(no such object)");
    fprintf(state->out, "%.*s\t%s/%s\t%s\t%.*s\n", TEXT_ARGS(camera), checked->index.strategy->name,
            index_isa_name(&checked->index), kind, TEXT_ARGS(id));
}

static void compare(comparison *state, contender *checked, fcull_visible found)
{
    checked->visible += found.count;
    checked->nodes_visited += found.nodes_visited;
    checked->objects_tested += found.objects_tested;
    bitset_add_all(&state->expected, state->reference.objects, state->reference.count, NULL);
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t object = found.objects[i];
        if (object < state->expected.size && bitset_has(&state->expected, object)) {
            bitset_remove(&state->expected, object);
        } else {
            checked->extra++;
            report_difference(state, checked, "extra", object);
        }
    }
    uint32_t *missing = state->scratch->visible;
    const size_t missing_count = bitset_drain(&state->expected, missing);
    checked->missing += missing_count;
    for (size_t i = 0; i < missing_count; i++)
        report_difference(state, checked, "missing", missing[i]);
}

bool verify_contenders(const selection *chosen, contender *contenders, size_t count,
                       const verify_options *options, fcull_error *error)
{
    const fcull_scene *scene = chosen->scene;
    const fcull_index reference = {.objects = &scene->objects, .strategy = &SCALAR_STRATEGY};
    fcull_scratch *reference_scratch = fcull_scratch_create(scene, error);
    comparison state = {.chosen = chosen,
                        .out = options->differences,
                        .scratch = fcull_scratch_create(scene, error)};
    const bool ok = (reference_scratch && state.scratch &&
                     bitset_create(&state.expected, scene->objects.count)) ||
                    fail_memory(error);
    for (; ok && state.camera < chosen->count; state.camera++) {
        fcull_frustum frustum;
        selection_frustum(chosen, state.camera, &frustum);
        reference_scratch->threads = options->threads;
        state.reference = fcull_query(&reference, &frustum, reference_scratch);
        for (contender *checked = contenders; checked < contenders + count; checked++)
            compare(&state, checked,
                    checked->index.strategy == reference.strategy
                        ? state.reference
                        : fcull_query(&checked->index, &frustum, state.scratch));
        progress_report(options->progress, state.camera + 1, chosen->count);
    }
    bitset_free(&state.expected);
    fcull_scratch_free(state.scratch);
    fcull_scratch_free(reference_scratch);
    return ok;
}

bool verify_print(FILE *out, const selection *chosen, const contender *contenders, size_t count,
                  const palette *colours, fcull_error *error)
{
    table rows = {.alignment = "llrl"};
    table_header(&rows, "strategy|instruction sets|visible|result");
    size_t wrong = 0;
    for (const contender *row = contenders, *next; row < contenders + count; row = next) {
        /* Instruction sets that agree share a row. */
        char isas[64] = "";
        for (next = row; next == row || (next < contenders + count &&
                                         next->index.strategy == row->index.strategy &&
                                         contender_agrees(row) && contender_agrees(next));
             next++)
            snprintf(isas + strlen(isas), sizeof isas - strlen(isas), "%s%s", *isas ? " " : "",
                     index_isa_name(&next->index));
        table_cell(&rows, "%s", row->index.strategy->name);
        table_cell(&rows, "%s", isas);
        table_cell(&rows, "%s", count_text(row->visible).text);
        if (contender_agrees(row))
            table_cell(&rows, "%s", row->index.strategy->build ? "same" : "reference");
        else
            table_cell(&rows, "%zu missing, %zu extra", row->missing, row->extra);
        wrong += !contender_agrees(row);
    }
    if (wrong)
        fputc('\n', out);
    if (!table_print(&rows, out, TABLE_ALIGNED, colours, error))
        return false;
    const size_t objects = chosen->scene->objects.count;
    fprintf(out, "\n%s%s%s on %s object%s and %s camera%s.\n", wrong ? colours->bad : colours->good,
            wrong ? "Results DIFFER" : "All agree", colours->reset, count_text(objects).text,
            plural(objects), count_text(chosen->count).text, plural(chosen->count));
    return true;
}
