/* Culls for each camera, and keeps the worst of what is wrong. */
#include "tool/commands/check/check.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "base/memory.h"
#include "cull/query.h"
#include "tool/analysis/partition.h"
#include "tool/commands/check/mismatch.h"

typedef struct {
    check_report *report;
    const object_table *objects;
    fcull_scratch *scratch;
    bitset seen;
    uint32_t *visible; /* ascending, so that weights add up alike under every strategy */
    partition assets;
    uint32_t *load_of_asset; /* counting from 1 within the camera; zeros between cameras */
    fcull_error *error;
} checker;

static bool add_dispute(checker *state, uint32_t object, const fcull_frustum *frustum)
{
    check_report *report = state->report;
    if (!RESERVE(report->disputes, report->dispute_capacity, report->dispute_count + 1))
        return fail_memory(state->error);
    report->disputes[report->dispute_count++] = dispute_of(state->objects, object, frustum);
    return true;
}

/* Sorts the disputes from `first` on, and lets go of those past the limit. */
static excerpt keep_worst_disputes(check_report *report, size_t first)
{
    const size_t count = report->dispute_count - first;
    const excerpt worst = {count, first, min_size(count, report->options->limit)};
    if (count)
        qsort(report->disputes + first, count, sizeof *report->disputes, dispute_compare);
    report->dispute_count = first + worst.kept;
    return worst;
}

static bool compare_lists(checker *state, id_list theirs, const fcull_frustum *frustum,
                          camera_findings *found)
{
    check_report *report = state->report;
    bitset_add_all(&state->seen, state->visible, found->visible, NULL);
    size_t first = report->dispute_count;
    for (size_t i = 0; i < theirs.count; i++) {
        if (bitset_has(&state->seen, theirs.ids[i]))
            bitset_remove(&state->seen, theirs.ids[i]);
        else if (report->options->allow_extra)
            found->allowed_extra++;
        else if (!add_dispute(state, theirs.ids[i], frustum))
            return false;
    }
    found->extra = keep_worst_disputes(report, first);

    uint32_t *dropped = state->scratch->visible;
    first = report->dispute_count;
    for (size_t i = 0, count = bitset_drain(&state->seen, dropped); i < count; i++) {
        if (drop_is_forgiven(state->objects, dropped[i], frustum, report->options))
            found->forgiven++;
        else if (!add_dispute(state, dropped[i], frustum))
            return false;
    }
    found->dropped = keep_worst_disputes(report, first);
    return true;
}

static int heavier_first(const void *a, const void *b)
{
    const asset_load *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return (first->first_object > second->first_object) -
           (first->first_object < second->first_object);
}

static int more_numerous_first(const void *a, const void *b)
{
    const asset_load *first = a, *second = b;
    return first->count == second->count ? heavier_first(a, b)
                                         : 1 - 2 * (first->count > second->count);
}

/* Done for the first camera over budget, since most runs have none. */
static bool number_assets(checker *state)
{
    if (!partition_assets(&state->assets, state->report->chosen->scene, state->error))
        return false;
    state->load_of_asset =
        allocate_zeroed(state->assets.classes.list.count, sizeof *state->load_of_asset);
    return state->load_of_asset || fail_memory(state->error);
}

static bool find_heaviest_assets(checker *state, camera_findings *found)
{
    check_report *report = state->report;
    if (!state->load_of_asset && !number_assets(state))
        return false;
    if (!RESERVE(report->loads, report->load_capacity, report->load_count + found->visible))
        return fail_memory(state->error);
    asset_load *loads = report->loads + report->load_count;
    uint32_t count = 0;
    for (size_t i = 0; i < found->visible; i++) {
        const uint32_t object = state->visible[i];
        uint32_t *load = &state->load_of_asset[state->assets.class_of[object]];
        if (!*load) {
            loads[count] = (asset_load){.first_object = object};
            *load = ++count;
        }
        loads[*load - 1].count++;
        loads[*load - 1].weight += object_weight(state->objects, object);
    }
    for (size_t i = 0; i < count; i++)
        state->load_of_asset[state->assets.class_of[loads[i].first_object]] = 0;
    qsort(loads, count, sizeof *loads, found->too_heavy ? heavier_first : more_numerous_first);
    found->assets = (excerpt){count, report->load_count, min_size(count, report->options->limit)};
    report->load_count += found->assets.kept;
    return true;
}

static bool weigh(checker *state, camera_findings *found)
{
    const check_options *options = state->report->options;
    for (size_t i = 0; i < found->visible; i++)
        found->weight += object_weight(state->objects, state->visible[i]);
    found->too_many = found->visible > options->max_visible;
    /* 0.1 and 0.2 fit a budget of 0.3. */
    found->too_heavy = found->weight > options->max_weight * (1 + ROUNDING_ALLOWANCE);
    return !findings_over_budget(found) || find_heaviest_assets(state, found);
}

static bool check_camera(checker *state, const fcull_index *index, size_t i)
{
    check_report *report = state->report;
    const saved_result *against = report->options->against;
    camera_findings *found = &report->cameras[i];
    fcull_frustum frustum;
    selection_frustum(report->chosen, i, &frustum);
    const fcull_visible kept = fcull_query(index, &frustum, state->scratch);
    bitset_add_all(&state->seen, kept.objects, kept.count, NULL);
    found->visible = bitset_drain(&state->seen, state->visible);
    if (!weigh(state, found) ||
        (against &&
         !compare_lists(state, result_list(against, report->chosen->cameras[i]), &frustum, found)))
        return false;
    report->disagreeing_cameras += findings_disagree(found);
    report->cameras_over_budget += findings_over_budget(found);
    report->failed_cameras += findings_disagree(found) || findings_over_budget(found);
    progress_report(report->options->progress, i + 1, report->chosen->count);
    return true;
}

bool check_run(check_report *report, const selection *chosen, const fcull_index *index,
               const check_options *options, fcull_error *error)
{
    const object_table *objects = &chosen->scene->objects;
    *report = (check_report){.chosen = chosen,
                             .options = options,
                             .cameras = allocate_zeroed(chosen->count, sizeof *report->cameras)};
    checker state = {
        .report = report,
        .objects = objects,
        .scratch = fcull_scratch_create(chosen->scene, error),
        .visible = allocate(objects->count + BITSET_DRAIN_OVERRUN, sizeof *state.visible),
        .error = error,
    };
    bool ok = (report->cameras && state.scratch && state.visible &&
               bitset_create(&state.seen, objects->count)) ||
              fail_memory(error);
    if (ok)
        state.scratch->threads = options->threads;
    for (size_t i = 0; ok && i < chosen->count; i++)
        ok = check_camera(&state, index, i);
    fcull_scratch_free(state.scratch);
    bitset_free(&state.seen);
    release(state.visible);
    partition_free(&state.assets);
    release(state.load_of_asset);
    return ok;
}

void check_report_free(check_report *report)
{
    release(report->cameras);
    release(report->disputes);
    release(report->loads);
    *report = (check_report){0};
}
