/* Culls for each camera, and keeps the worst of what is wrong. Each camera's findings are written
 * by one worker and depend on that camera alone. */
#include "tool/commands/check/check.h"

#include <float.h>
#include <pthread.h>
#include <stdalign.h>

#include "base/memory.h"
#include "geometry/frustum.h"
#include "tool/analysis/partition.h"
#include "tool/analysis/statistics.h"

/* One thread's working memory. */
typedef struct {
    alignas(CACHE_LINE) judge judge;
    mismatch *mismatches;
    size_t mismatch_capacity;

    bitset sorter;
    uint32_t *sorted; /* room for every object */
    double greatest_weight;
    asset_total *totals;
    size_t total_capacity;
    uint32_t *place_of_asset; /* its index in `totals`, plus 1; all zeros between cameras */
} worker;

typedef struct {
    check_report *report;
    const fcull_scene *scene;
    worker *workers;
    unsigned worker_count;
    bool sums_are_exact; /* weights add up to the same in any order */

    /* The assets are numbered when a camera is first over budget, since most runs have none.
     * In a scene without assets each object is its own, and needs no number. */
    bool has_assets;
    pthread_mutex_t assets_lock;
    partition assets;
    bool assets_are_numbered;
} checker;

/* A copy to release(), or NULL without memory. */
static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = allocate_bytes(count * size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

/* ---- Against another culler. These return false without memory. */

static bool list_mismatches(const checker *state, const fcull_batch_result *result, id_list objects,
                            mismatch_list *list)
{
    worker *own = &state->workers[result->worker];
    if (!objects.count)
        return true;
    if (!RESERVE(own->mismatches, own->mismatch_capacity, objects.count))
        return false;
    for (size_t i = 0; i < objects.count; i++)
        own->mismatches[i] = mismatch_of(state->scene, objects.ids[i], result->view);
    qsort(own->mismatches, objects.count, sizeof *own->mismatches, mismatch_compare);
    list->count = objects.count;
    list->kept = min_size(objects.count, state->report->options->limit);
    list->worst = copy_of(own->mismatches, list->kept, sizeof *list->worst);
    return list->worst != NULL;
}

static bool compare_lists(const checker *state, const fcull_batch_result *result,
                          camera_findings *found)
{
    const check_options *options = state->report->options;
    const id_list ours = {.ids = result->visible.objects, .count = result->visible.count};
    const id_list theirs =
        result_list(options->against, state->report->chosen->cameras[result->number]);
    judgement judged;
    if (!judge_answer(&state->workers[result->worker].judge, result->view, ours, theirs, &judged))
        return false;
    found->beside_corner = judged.beside_corner;
    found->forgiven = judged.forgiven;
    if (!list_mismatches(state, result, judged.dropped, &found->dropped))
        return false;
    if (options->allow_extra) {
        found->allowed_extra = judged.extra.count;
        return true;
    }
    return list_mismatches(state, result, judged.extra, &found->extra);
}

/* ---- The assets of a camera that is over budget */

static int heavier_first(const void *a, const void *b)
{
    const asset_total *first = a, *second = b;
    const int by_weight = compare_doubles(second->weight, first->weight);
    return by_weight ? by_weight : compare_sizes(first->first_object, second->first_object);
}

static int more_numerous_first(const void *a, const void *b)
{
    const asset_total *first = a, *second = b;
    const int by_count = compare_sizes(second->count, first->count);
    return by_count ? by_count : heavier_first(a, b);
}

static bool number_assets_once(checker *state, fcull_error *error)
{
    pthread_mutex_lock(&state->assets_lock);
    if (!state->assets_are_numbered) {
        partition_free(&state->assets); /* another worker may have failed halfway */
        state->assets_are_numbered = partition_assets(&state->assets, state->scene, error);
    }
    const bool ok = state->assets_are_numbered;
    pthread_mutex_unlock(&state->assets_lock);
    return ok;
}

static uint32_t asset_of(const checker *state, uint32_t object)
{
    return state->has_assets ? state->assets.class_of[object] : object;
}

/* Fills the worker's `totals` from an ascending list of objects, and returns how many there are. */
static size_t total_by_asset(const checker *state, worker *own, fcull_visible visible)
{
    uint32_t count = 0;
    for (size_t i = 0; i < visible.count; i++) {
        const uint32_t object = visible.objects[i];
        uint32_t *place = &own->place_of_asset[asset_of(state, object)];
        if (!*place) {
            own->totals[count++] = (asset_total){.first_object = object};
            *place = count;
        }
        asset_total *total = &own->totals[*place - 1];
        total->count++;
        total->weight += fcull_total_weight(state->scene, &object, 1);
    }
    for (size_t i = 0; i < count; i++)
        own->place_of_asset[asset_of(state, own->totals[i].first_object)] = 0;
    return count;
}

static bool list_assets(checker *state, worker *own, fcull_visible visible, camera_findings *found,
                        fcull_error *error)
{
    if (state->has_assets && !number_assets_once(state, error))
        return false;
    const size_t assets =
        state->has_assets ? state->assets.classes.list.count : fcull_object_count(state->scene);
    if (!own->place_of_asset)
        own->place_of_asset = allocate_zeroed(assets, sizeof *own->place_of_asset);
    if (!own->place_of_asset ||
        !RESERVE(own->totals, own->total_capacity, min_size(visible.count, assets)))
        return fail_memory(error);
    asset_list *list = &found->assets;
    list->count = total_by_asset(state, own, visible);
    list->kept = min_size(list->count, state->report->options->limit);
    qsort(own->totals, list->count, sizeof *own->totals,
          found->too_heavy ? heavier_first : more_numerous_first);
    list->worst = copy_of(own->totals, list->kept, sizeof *list->worst);
    if (!list->worst)
        return fail_memory(error);
    return true;
}

/* ---- Budgets. A camera's weight is the sum in scene order, so that it is the same for every
 * strategy. But sorting a list costs more than finding it, so it is done only where it matters. */

/* Whole numbers add up without rounding while their sum is below 2^53. */
static bool sums_are_exact(const fcull_scene *scene)
{
    if (!fcull_scene_describe(scene).has_weights)
        return true;
    double sum = 0;
    for (uint32_t i = 0, count = (uint32_t)fcull_object_count(scene); i < count; i++) {
        const double weight = fcull_total_weight(scene, &i, 1);
        if (weight != floor(weight))
            return false;
        sum += weight;
    }
    return sum < 0x1p53;
}

static fcull_visible in_scene_order(worker *own, fcull_visible visible)
{
    if (visible.sorted)
        return visible;
    bitset_add_all(&own->sorter, visible.objects, visible.count, NULL);
    return (fcull_visible){
        .objects = own->sorted, .count = bitset_drain(&own->sorter, own->sorted), .sorted = true};
}

static bool check_budgets(checker *state, const fcull_batch_result *result, camera_findings *found,
                          fcull_error *error)
{
    const check_options *options = state->report->options;
    worker *own = &state->workers[result->worker];
    fcull_visible visible = result->visible;
    const double allowed = options->max_weight * (1 + ROUNDING_ALLOWANCE); /* 0.1 + 0.2 fits 0.3 */
    found->too_many = visible.count > options->max_visible;

    double weight = fcull_total_weight(state->scene, visible.objects, visible.count);
    if (!state->sums_are_exact && !visible.sorted) {
        /* No weight is negative, so a sum of n is within n half-epsilons of the truth, in any
         * order. This allows for twice the difference between two orders. */
        const double at_most = weight * (1 + 2 * (double)visible.count * DBL_EPSILON);
        if (!found->too_many && at_most <= lesser(allowed, own->greatest_weight))
            return true; /* it passes and is not the heaviest, so its weight is never printed */
        visible = in_scene_order(own, visible);
        weight = fcull_total_weight(state->scene, visible.objects, visible.count);
    }
    own->greatest_weight = greater(weight, own->greatest_weight);
    found->too_heavy = weight > allowed;
    if (!findings_over_budget(found))
        return true;
    found->weight = weight;
    return list_assets(state, own, in_scene_order(own, visible), found, error);
}

/* ---- The whole run */

static bool check_camera(void *context, const fcull_batch_result *result, fcull_error *error)
{
    checker *state = context;
    const check_options *options = state->report->options;
    camera_findings *found = &state->report->cameras[result->number];
    found->visible = result->visible.count;
    if (options->against && !compare_lists(state, result, found))
        return fail_memory(error);
    if (check_has_budget(options))
        return check_budgets(state, result, found, error);
    return true;
}

/* Returns false without memory. */
static bool worker_create(worker *own, const fcull_scene *scene, const check_options *options)
{
    const size_t objects = fcull_object_count(scene);
    if (options->against && !judge_create(&own->judge, scene, options->tolerances))
        return false;
    if (!check_has_budget(options))
        return true;
    own->sorted = allocate(objects + BITSET_DRAIN_OVERRUN, sizeof *own->sorted);
    return own->sorted && bitset_create(&own->sorter, objects);
}

static void worker_free(worker *own)
{
    judge_free(&own->judge);
    release(own->mismatches);
    bitset_free(&own->sorter);
    release(own->sorted);
    release(own->totals);
    release(own->place_of_asset);
}

static void add_up_findings(const checker *state)
{
    check_report *report = state->report;
    for (size_t i = 0; i < report->chosen->count; i++) {
        const camera_findings *found = &report->cameras[i];
        report->disagreeing_cameras += findings_disagree(found);
        report->cameras_over_budget += findings_over_budget(found);
        report->failed_cameras += findings_disagree(found) || findings_over_budget(found);
    }
    for (unsigned i = 0; i < state->worker_count; i++)
        report->greatest_weight =
            greater(state->workers[i].greatest_weight, report->greatest_weight);
}

static bool check_cameras(checker *state, const fcull_culler *culler, fcull_error *error)
{
    check_report *report = state->report;
    const check_options *options = report->options;
    const fcull_batch batch = {.count = report->chosen->count,
                               .cameras = report->chosen->cameras,
                               .threads = options->threads,
                               .visit = check_camera,
                               .context = state,
                               .progress = options->progress};
    const unsigned worker_count = fcull_batch_workers(culler, &batch);
    report->cameras = allocate_zeroed(batch.count, sizeof *report->cameras);
    state->workers = allocate_zeroed(worker_count, sizeof *state->workers);
    if (!report->cameras || !state->workers)
        return fail_memory(error);
    state->worker_count = worker_count;
    for (unsigned i = 0; i < worker_count; i++) {
        if (!worker_create(&state->workers[i], state->scene, options))
            return fail_memory(error);
    }
    if (check_has_budget(options))
        state->sums_are_exact = sums_are_exact(state->scene);
    if (!fcull_batch_run(culler, &batch, error))
        return false;
    add_up_findings(state);
    return true;
}

bool check_run(check_report *report, const selection *chosen, const fcull_culler *culler,
               const check_options *options, fcull_error *error)
{
    *report = (check_report){.chosen = chosen, .options = options};
    checker state = {.report = report,
                     .scene = chosen->scene,
                     .has_assets = fcull_scene_describe(chosen->scene).has_assets,
                     .assets_lock = PTHREAD_MUTEX_INITIALIZER};
    const bool ok = check_cameras(&state, culler, error);
    for (unsigned i = 0; i < state.worker_count; i++)
        worker_free(&state.workers[i]);
    release(state.workers);
    partition_free(&state.assets);
    pthread_mutex_destroy(&state.assets_lock);
    return ok;
}

void check_report_free(check_report *report)
{
    for (size_t i = 0; report->cameras && i < report->chosen->count; i++) {
        release(report->cameras[i].dropped.worst);
        release(report->cameras[i].extra.worst);
        release(report->cameras[i].assets.worst);
    }
    release(report->cameras);
    *report = (check_report){0};
}
