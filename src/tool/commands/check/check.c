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
    cause_tally drops, extras;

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
    bool has_weights;
    uint64_t *whole_weights; /* if it has, and they add up to the same in any order */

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

/* How many of a list's entries the report keeps. */
static size_t kept_of(const checker *state, size_t count)
{
    const check_options *options = state->report->options;
    return options->complete ? count : min_size(count, options->limit);
}

/* ---- Against another culler. These return false without memory. */

/* Leaves all of them in the worker's `mismatches`, and the worst in the list. */
static bool list_mismatches(const checker *state, const fcull_batch_result *result, id_list objects,
                            mismatch_list *list)
{
    worker *own = &state->workers[result->worker];
    if (!RESERVE(own->mismatches, own->mismatch_capacity, objects.count))
        return false;
    for (size_t i = 0; i < objects.count; i++)
        own->mismatches[i] = mismatch_of(state->scene, objects.ids[i], result->view);
    qsort(own->mismatches, objects.count, sizeof *own->mismatches, mismatch_compare);
    list->count = objects.count;
    list->kept = kept_of(state, objects.count);
    list->worst = copy_of(own->mismatches, list->kept, sizeof *list->worst);
    return list->worst != NULL;
}

static bool compare_lists(const checker *state, const fcull_batch_result *result,
                          camera_findings *found)
{
    const engine_result *engine = state->report->options->against;
    const size_t camera = state->report->chosen->cameras[result->number];
    worker *own = &state->workers[result->worker];
    judgement judged;
    if (!engine_judge(engine, camera, result, &own->judge, &judged))
        return false;
    found->counts = (mistake_counts){.dropped = judged.dropped.count,
                                     .known = judged.known,
                                     .forgiven = judged.forgiven,
                                     .beside_corner = judged.beside_corner,
                                     .extra = judged.extra.count,
                                     .no_longer_dropped =
                                         result_list(&engine->known, camera).count - judged.known};
    if (judged.dropped.count) {
        if (!list_mismatches(state, result, judged.dropped, &found->dropped))
            return false;
        tally_drops(&own->drops, state->scene, result->view, own->mismatches, judged.dropped.count,
                    result_list(&engine->kept, camera));
    }
    if (!rules_allow_extra(&engine->options.rules, judged.extra.count, found->visible)) {
        if (!list_mismatches(state, result, judged.extra, &found->extra))
            return false;
        tally_extras(&own->extras, own->mismatches, judged.extra.count);
    }
    return true;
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
    list->kept = kept_of(state, list->count);
    qsort(own->totals, list->count, sizeof *own->totals,
          found->too_heavy ? heavier_first : more_numerous_first);
    list->worst = copy_of(own->totals, list->kept, sizeof *list->worst);
    if (!list->worst)
        return fail_memory(error);
    return true;
}

/* ---- Budgets. A camera's weight is the sum in scene order, so that it is the same for every
 * strategy. But sorting a list costs more than finding it, so it is done only where it matters. */

static bool needs_weights(const check_options *options)
{
    return check_has_budget(options) || options->complete;
}

/* Whole weights add up without rounding while their sum is below 2^53. The batch can then sum them,
 * and a tree does that for a whole subtree at once. Returns false without memory. */
static bool find_whole_weights(checker *state)
{
    const uint32_t count = (uint32_t)fcull_object_count(state->scene);
    if (!state->has_weights)
        return true;
    state->whole_weights = allocate(count, sizeof *state->whole_weights);
    if (!state->whole_weights)
        return false;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double weight = fcull_total_weight(state->scene, &i, 1);
        sum += weight;
        if (weight != floor(weight) || sum >= 0x1p53) {
            release(state->whole_weights);
            state->whole_weights = NULL;
            break;
        }
        state->whole_weights[i] = (uint64_t)weight;
    }
    return true;
}

/* Whether a sum of the weights depends on their order. */
static bool order_matters(const checker *state)
{
    return state->has_weights && !state->whole_weights;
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

    if (order_matters(state))
        found->weight = fcull_total_weight(state->scene, visible.objects, visible.count);
    else
        found->weight = state->has_weights ? (double)result->sum : (double)visible.count;
    if (order_matters(state) && !visible.sorted) {
        /* No weight is negative, so a sum of n is within n half-epsilons of the truth, in any
         * order. This allows for twice the difference between two orders. */
        const double at_most = found->weight * (1 + 2 * (double)visible.count * DBL_EPSILON);
        const bool is_printed = options->complete || found->too_many;
        if (!is_printed && at_most <= lesser(allowed, own->greatest_weight))
            return true; /* it passes and is not the heaviest */
        visible = in_scene_order(own, visible);
        found->weight = fcull_total_weight(state->scene, visible.objects, visible.count);
    }
    own->greatest_weight = greater(found->weight, own->greatest_weight);
    found->too_heavy = found->weight > allowed;
    if (!findings_over_budget(found))
        return true;
    if (!visible.objects)
        visible = fcull_batch_list(result);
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
    if (needs_weights(options))
        return check_budgets(state, result, found, error);
    return true;
}

/* Returns false without memory. */
static bool worker_create(worker *own, const fcull_scene *scene, const check_options *options)
{
    const size_t objects = fcull_object_count(scene);
    if (options->against &&
        !judge_create(&own->judge, scene, options->against->options.rules.tolerances))
        return false;
    if (!needs_weights(options))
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

static void add_counts(mistake_counts *sum, const mistake_counts *part)
{
    sum->dropped += part->dropped;
    sum->known += part->known;
    sum->forgiven += part->forgiven;
    sum->beside_corner += part->beside_corner;
    sum->extra += part->extra;
    sum->no_longer_dropped += part->no_longer_dropped;
}

static bool culls_nothing(const check_report *report, size_t camera)
{
    if (!report->cameras[camera].counts.extra)
        return false;
    const id_list kept =
        result_list(&report->options->against->kept, report->chosen->cameras[camera]);
    return kept.count == fcull_object_count(report->chosen->scene);
}

/* Extra objects for each visible one. It is infinite if there are some, and none is visible. */
static double extra_share(const camera_findings *found)
{
    return found->counts.extra ? (double)found->counts.extra / (double)found->visible : 0;
}

static void add_up_findings(const checker *state)
{
    check_report *report = state->report;
    const camera_findings *cameras = report->cameras;
    for (size_t i = 0; i < report->chosen->count; i++) {
        add_counts(&report->counts, &cameras[i].counts);
        report->failed_cameras +=
            findings_disagree(&cameras[i]) || findings_over_budget(&cameras[i]);
        report->culling_nothing += culls_nothing(report, i);
        if (cameras[i].visible > cameras[report->fullest].visible)
            report->fullest = i;
        if (cameras[i].weight > cameras[report->heaviest].weight)
            report->heaviest = i;
        if (extra_share(&cameras[i]) > extra_share(&cameras[report->loosest]))
            report->loosest = i;
    }
    for (unsigned i = 0; i < state->worker_count; i++) {
        tally_add(&report->drops, &state->workers[i].drops);
        tally_add(&report->extras, &state->workers[i].extras);
    }
}

static int worst_first(const void *a, const void *b)
{
    const failed_camera *first = a, *second = b;
    if (first->badness != second->badness)
        return compare_doubles(second->badness, first->badness);
    if (first->tie_break != second->tie_break)
        return compare_doubles(second->tie_break, first->tie_break);
    return compare_sizes(first->camera, second->camera);
}

/* The badness is how many times over the camera fills a budget. */
static failed_camera budget_failure(const check_report *report, size_t camera)
{
    const camera_findings *found = &report->cameras[camera];
    const double visible = (double)found->visible;
    const double by_count = found->too_many ? visible / (double)report->options->max_visible : 0;
    const double by_weight = found->too_heavy ? found->weight / report->options->max_weight : 0;
    return (failed_camera){.camera = camera,
                           .badness = greater(by_count, by_weight),
                           .tie_break = found->too_heavy ? found->weight : visible};
}

/* Returns false without memory. */
static bool rank_failures(check_report *report)
{
    failure_list *disagreeing = &report->disagreeing, *over_budget = &report->over_budget;
    disagreeing->worst = allocate(report->failed_cameras, sizeof *disagreeing->worst);
    over_budget->worst = allocate(report->failed_cameras, sizeof *over_budget->worst);
    if (!disagreeing->worst || !over_budget->worst)
        return false;
    for (size_t i = 0; i < report->chosen->count; i++) {
        const camera_findings *found = &report->cameras[i];
        if (findings_disagree(found))
            disagreeing->worst[disagreeing->count++] =
                (failed_camera){.camera = i,
                                .badness = (double)found->dropped.count,
                                .tie_break = (double)found->extra.count};
        if (findings_over_budget(found))
            over_budget->worst[over_budget->count++] = budget_failure(report, i);
    }
    qsort(disagreeing->worst, disagreeing->count, sizeof(failed_camera), worst_first);
    qsort(over_budget->worst, over_budget->count, sizeof(failed_camera), worst_first);
    return true;
}

static bool check_cameras(checker *state, const fcull_culler *culler, fcull_error *error)
{
    check_report *report = state->report;
    const check_options *options = report->options;
    if (needs_weights(options) && !find_whole_weights(state))
        return fail_memory(error);
    const fcull_batch batch = {.count = report->chosen->count,
                               .cameras = report->chosen->cameras,
                               .summands = state->whole_weights,
                               .lists_on_demand = !options->against && !order_matters(state),
                               .threads = options->threads,
                               .visit = check_camera,
                               .context = state,
                               .progress = options->progress,
                               .occlusion = options->occlusion};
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
    if (!fcull_batch_run(culler, &batch, error))
        return false;
    add_up_findings(state);
    if (!rank_failures(report))
        return fail_memory(error);
    return true;
}

bool check_run(check_report *report, const selection *chosen, const fcull_culler *culler,
               const check_options *options, fcull_error *error)
{
    *report = (check_report){.chosen = chosen, .options = options};
    const fcull_scene_info info = fcull_scene_describe(chosen->scene);
    checker state = {.report = report,
                     .scene = chosen->scene,
                     .has_weights = info.has_weights,
                     .has_assets = info.has_assets,
                     .assets_lock = PTHREAD_MUTEX_INITIALIZER};
    const bool ok = check_cameras(&state, culler, error);
    for (unsigned i = 0; i < state.worker_count; i++)
        worker_free(&state.workers[i]);
    release(state.workers);
    release(state.whole_weights);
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
    release(report->disagreeing.worst);
    release(report->over_budget.worst);
    *report = (check_report){0};
}
