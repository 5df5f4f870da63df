#include "tool/commands/plot/highlights.h"

#include "base/memory.h"
#include "tool/analysis/statistics.h"

static int most_important_first(const void *a, const void *b)
{
    const highlight *first = a, *second = b;
    const int by_kind = compare_sizes(first->kind, second->kind);
    return by_kind ? by_kind : mismatch_compare(&first->measure, &second->measure);
}

static void sort(highlight_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, most_important_first);
}

/* Returns false without memory. */
static bool append(highlight_list *list, highlight item)
{
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = item;
    list->of_kind[item.kind]++;
    return true;
}

typedef struct {
    highlight_list *list;
    const selection *chosen;
    const engine_result *engine;
    judge judge;
    bool *fails; /* for each selected camera */
    /* For each object, the index in the list of its highlight as dropped and as extra, plus 1. */
    uint32_t *dropped_place, *extra_place;
} collector;

/* Returns false without memory. */
static bool collect(collector *state, const fcull_batch_result *result, id_list objects,
                    highlight_kind kind)
{
    highlight_list *list = state->list;
    uint32_t *places = kind == HIGHLIGHT_DROPPED ? state->dropped_place : state->extra_place;
    for (size_t i = 0; i < objects.count; i++) {
        const uint32_t object = objects.ids[i];
        highlight item = {.kind = kind,
                          .camera = state->chosen->cameras[result->number],
                          .measure = mismatch_of(state->chosen->scene, object, result->view)};
        /* Only occlusion makes an extra of an object that the frustum keeps. */
        item.is_hidden = kind == HIGHLIGHT_EXTRA && item.measure.verdict.visible;
        state->fails[result->number] = true;
        if (!places[object]) {
            if (!append(list, item))
                return false;
            places[object] = (uint32_t)list->count;
        } else if (most_important_first(&item, &list->items[places[object] - 1]) < 0) {
            list->items[places[object] - 1] = item;
        }
    }
    return true;
}

static bool collect_camera(void *context, const fcull_batch_result *result, fcull_error *error)
{
    collector *state = context;
    const size_t camera = state->chosen->cameras[result->number];
    judgement judged;
    if (!engine_judge(state->engine, camera, result, &state->judge, &judged) ||
        !collect(state, result, judged.dropped, HIGHLIGHT_DROPPED))
        return fail_memory(error);
    if (rules_allow_extra(&state->engine->options.rules, judged.extra.count, result->visible.count))
        return true;
    if (!collect(state, result, judged.extra, HIGHLIGHT_EXTRA))
        return fail_memory(error);
    return true;
}

/* The batch has one thread, since all cameras add to one list. */
static bool collect_all(collector *state, const fcull_culler *culler,
                        const fcull_occlusion *occlusion, fcull_error *error)
{
    const selection *chosen = state->chosen;
    const size_t objects = fcull_object_count(chosen->scene);
    state->fails = allocate_zeroed(chosen->count, sizeof *state->fails);
    state->dropped_place = allocate_zeroed(objects, sizeof *state->dropped_place);
    state->extra_place = allocate_zeroed(objects, sizeof *state->extra_place);
    if (!state->fails || !state->dropped_place || !state->extra_place ||
        !judge_create(&state->judge, chosen->scene, state->engine->options.rules.tolerances))
        return fail_memory(error);
    const fcull_batch batch = {.count = chosen->count,
                               .cameras = chosen->cameras,
                               .visit = collect_camera,
                               .occlusion = occlusion,
                               .context = state};
    return fcull_batch_run(culler, &batch, error);
}

static void keep_failing_cameras(highlight_list *list, selection *chosen, const bool *fails)
{
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        if (fails[i])
            chosen->cameras[kept++] = chosen->cameras[i];
    }
    if (!kept)
        return;
    list->cameras_left_out = chosen->count - kept;
    chosen->count = kept;
}

bool highlight_mistakes(highlight_list *list, selection *chosen, const fcull_culler *culler,
                        const fcull_occlusion *occlusion, const engine_result *engine,
                        fcull_error *error)
{
    collector state = {.list = list, .chosen = chosen, .engine = engine};
    list->has_comparison = true;
    const bool ok = collect_all(&state, culler, occlusion, error);
    if (ok) {
        keep_failing_cameras(list, chosen, state.fails);
        sort(list);
    }
    judge_free(&state.judge);
    release(state.fails);
    release(state.dropped_place);
    release(state.extra_place);
    return ok;
}

/* Whether `a` shows a named object better than `b` does. */
static bool shows_better(const highlight *a, const highlight *b)
{
    const fcull_verdict *first = &a->measure.verdict, *second = &b->measure.verdict;
    if (first->visible != second->visible)
        return first->visible;
    if (a->is_hidden != b->is_hidden)
        return b->is_hidden;
    if (first->visible)
        return fabs(first->margin) > fabs(second->margin);
    return fabs(first->margin) < fabs(second->margin);
}

bool highlight_named(highlight_list *list, const selection *chosen,
                     fcull_occlusion_scratch *sightings, uint32_t object, fcull_error *error)
{
    for (size_t i = 0; i < list->of_kind[HIGHLIGHT_NAMED]; i++) {
        if (list->items[i].measure.object == object)
            return true;
    }
    highlight best = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        fcull_view view;
        if (!fcull_camera_view(chosen->scene, chosen->cameras[i], &view, error))
            return false;
        highlight item = {.kind = HIGHLIGHT_NAMED,
                          .camera = chosen->cameras[i],
                          .measure = mismatch_of(chosen->scene, object, &view)};
        item.is_hidden =
            !selection_sighting(chosen, i, sightings, object, item.measure.verdict).visible;
        if (i == 0 || shows_better(&item, &best))
            best = item;
    }
    if (!append(list, best))
        return fail_memory(error);
    sort(list);
    return true;
}

void highlights_free(highlight_list *list)
{
    release(list->items);
    *list = (highlight_list){0};
}
