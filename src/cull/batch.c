/* The batch runner. Results are cut into pieces that are worth handing to a thread, and each piece
 * takes its views through the same stages: cull, refine, merge or sort, and visit. */
#include "base/bitset.h"
#include "base/error.h"
#include "base/parallel.h"
#include "cull/index.h"
#include "cull/ordered.h"
#include "cull/query.h"
#include "cull/spans.h"
#include "scene/scene.h"

typedef struct runner runner;

/* One thread's working memory. */
typedef struct {
    alignas(CACHE_LINE) const runner *run;
    unsigned number;
    fcull_scratch *scratch;
    fcull_occlusion_scratch *occlusion;
    fcull_view *views;       /* of one request */
    uint32_t *list;          /* room for every object */
    bitset seen;             /* what the group has seen so far; also used to sort */
    span_list spans;         /* of the latest query; empty unless the runner has a `tree` */
    uint8_t *seen_positions; /* the spans that the group has seen so far */
    fcull_visible listed;    /* the rest of the result that is being visited */

    /* The request in progress. */
    const fcull_view *requested;
    size_t first_view;
    fcull_output *output;
    fcull_error *error;
    bool visit_failed;
} worker;

struct runner {
    const fcull_batch *batch;
    const fcull_culler *culler;
    const fcull_scene *scene;
    size_t views_per_request, views_per_piece, groups_per_piece;
    worker *workers;
    unsigned worker_count;
    bool workers_share_groups; /* there are too few groups to give each worker its own */
    const segment *tree;       /* the one whose spans are used, if any */
    uint8_t *mover_positions;  /* movers are listed, since each must be judged in its view's time */
    uint64_t *running_totals;  /* for spans_sum */
};

/* ---- The stages that follow the culler */

static bool has_refining_stage(const fcull_batch *batch)
{
    return batch->occlusion || batch->refine;
}

/* A group need not ask again about an object that it has already seen. */
static fcull_visible refine(worker *own, const fcull_view *view, fcull_visible found)
{
    const fcull_batch *batch = own->run->batch;
    if (!has_refining_stage(batch))
        return found;
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (!batch->group_starts || !bitset_has(&own->seen, found.objects[i]))
            own->list[count++] = found.objects[i];
    }
    found.objects = own->list;
    if (batch->occlusion)
        count = fcull_occlusion_filter(own->occlusion, view, own->list, count);
    if (batch->refine)
        count = batch->refine(batch->context, own->number, view, own->list, count);
    found.count = count;
    found.sorted = false;
    return found;
}

/* Empties the worker's sets into its list. */
static fcull_visible list_seen(worker *own, fcull_visible visible)
{
    if (own->seen_positions)
        position_set_drain(own->run->tree, own->seen_positions, &own->seen);
    visible.objects = own->list;
    visible.count = bitset_drain(&own->seen, own->list);
    visible.sorted = true;
    return visible;
}

static bool visit(worker *own, fcull_batch_result *result, fcull_error *error)
{
    const fcull_batch *batch = own->run->batch;
    for (size_t i = 0; batch->summands && i < result->visible.count; i++)
        result->sum += batch->summands[result->visible.objects[i]];
    if (own->run->running_totals)
        result->sum += spans_sum(&own->spans, own->run->running_totals);
    own->listed = result->visible;
    result->state = own;
    result->visible.count += own->spans.objects;
    if (batch->lists_on_demand)
        result->visible.objects = NULL;
    return batch->visit(batch->context, result, error);
}

fcull_visible fcull_batch_list(const fcull_batch_result *result)
{
    const worker *own = result->state;
    fcull_visible whole = own->listed;
    if (!own->spans.count)
        return whole;
    memcpy(own->list, whole.objects, whole.count * sizeof *own->list);
    spans_list(&own->spans, own->run->tree, own->list + whole.count);
    whole.objects = own->list;
    whole.count += own->spans.objects;
    return whole;
}

static void take_answer(void *context, size_t i, const fcull_visible *answer)
{
    worker *own = context;
    const fcull_batch *batch = own->run->batch;
    if (own->visit_failed)
        return;
    fcull_batch_result result = {.number = own->first_view + i,
                                 .view = &own->requested[i],
                                 .visible = refine(own, &own->requested[i], *answer),
                                 .worker = own->number,
                                 .output = own->output};
    if (batch->group_starts) {
        bitset_add_all(&own->seen, result.visible.objects, result.visible.count, NULL);
        if (own->seen_positions)
            spans_unite(&own->spans, own->seen_positions);
    } else {
        if (batch->sorted && !result.visible.sorted) {
            bitset_add_all(&own->seen, result.visible.objects, result.visible.count, NULL);
            result.visible = list_seen(own, result.visible);
        }
        own->visit_failed = !visit(own, &result, own->error);
    }
    own->spans.count = own->spans.objects = 0;
}

/* ---- Asking the culler */

static bool fetch_views(worker *own, size_t first, size_t count, fcull_error *error)
{
    const fcull_batch *batch = own->run->batch;
    own->first_view = first;
    if (batch->views) {
        own->requested = batch->views + first;
        return true;
    }
    own->requested = own->views;
    const fcull_scene *scene = batch->camera_scene ? batch->camera_scene : own->run->scene;
    for (size_t i = 0; i < count; i++) {
        const size_t camera = batch->cameras ? batch->cameras[first + i] : first + i;
        if (!fcull_camera_view(scene, camera, &own->views[i], error))
            return false;
    }
    return true;
}

/* Visits each of these views, or adds what they see to the worker's set if there are groups. */
static bool cull_views(worker *own, size_t begin, size_t end, fcull_output *output,
                       fcull_error *error)
{
    const runner *run = own->run;
    own->output = output;
    own->error = error;
    for (size_t first = begin; first < end; first += run->views_per_request) {
        const size_t count = min_size(end - first, run->views_per_request);
        if (!fetch_views(own, first, count, error))
            return false;
        /* An index is asked about one view at a time. The parts of a view are merged as lists. */
        own->scratch->spans = run->tree && !own->requested->part_count ? &own->spans : NULL;
        const fcull_request request = {.views = own->requested,
                                       .view_count = count,
                                       .scratch = own->scratch,
                                       .deliver = take_answer,
                                       .context = own};
        if (!fcull_culler_query(run->culler, &request, error) || own->visit_failed)
            return false;
    }
    return true;
}

static void report_progress(const runner *run, size_t views_done)
{
    const fcull_batch *batch = run->batch;
    if (batch->progress.report)
        batch->progress.report(batch->progress.context, views_done, batch->count);
}

/* ---- A range of views, spread over the workers */

typedef struct {
    const runner *run;
    size_t begin, end;
} view_range;

static size_t piece_start(const view_range *range, size_t piece)
{
    return min_size(range->begin + piece * range->run->views_per_piece, range->end);
}

static bool produce_views(void *context, unsigned by, size_t piece, fcull_output *output,
                          fcull_error *error)
{
    const view_range *range = context;
    return cull_views(&range->run->workers[by], piece_start(range, piece),
                      piece_start(range, piece + 1), output, error);
}

static void views_advanced(void *context, size_t pieces_done)
{
    const view_range *range = context;
    report_progress(range->run, piece_start(range, pieces_done));
}

static bool run_views(const runner *run, size_t begin, size_t end, fcull_writer writer,
                      fcull_error *error)
{
    const ordered_job job = {.threads = run->worker_count,
                             .pieces = divide_up(end - begin, run->views_per_piece),
                             .produce = produce_views,
                             .advanced = views_advanced,
                             .context = &(view_range){run, begin, end},
                             .writer = writer};
    return ordered_run(&job, error);
}

/* ---- Groups */

/* Leaves what the group sees in the set of `own`. */
static bool cull_group(worker *own, size_t group, fcull_error *error)
{
    const runner *run = own->run;
    const size_t begin = run->batch->group_starts[group], end = run->batch->group_starts[group + 1];
    if (!run->workers_share_groups)
        return cull_views(own, begin, end, NULL, error);
    if (!run_views(run, begin, end, (fcull_writer){0}, error))
        return false;
    for (unsigned i = 0; i < run->worker_count; i++) {
        worker *other = &run->workers[i];
        if (other == own)
            continue;
        const fcull_visible theirs = list_seen(other, (fcull_visible){0});
        bitset_add_all(&own->seen, theirs.objects, theirs.count, NULL);
    }
    return true;
}

static size_t first_group_of(const runner *run, size_t piece)
{
    return min_size(piece * run->groups_per_piece, run->batch->group_count);
}

static bool produce_groups(void *context, unsigned by, size_t piece, fcull_output *output,
                           fcull_error *error)
{
    const runner *run = context;
    worker *own = &run->workers[by];
    for (size_t g = first_group_of(run, piece); g < first_group_of(run, piece + 1); g++) {
        if (!cull_group(own, g, error))
            return false;
        fcull_batch_result result = {.number = g, .worker = by, .output = output};
        result.visible = list_seen(own, result.visible);
        if (!visit(own, &result, error))
            return false;
    }
    return true;
}

static void groups_advanced(void *context, size_t pieces_done)
{
    const runner *run = context;
    if (!run->workers_share_groups) /* else each group's views have reported theirs */
        report_progress(run, run->batch->group_starts[first_group_of(run, pieces_done)]);
}

static bool run_groups(runner *run, fcull_error *error)
{
    const fcull_batch *batch = run->batch;
    run->groups_per_piece = run->views_per_piece * batch->group_count / (batch->count + 1) + 1;
    run->workers_share_groups =
        batch->group_count < batch->count && batch->group_count < 2 * (size_t)run->worker_count;
    const ordered_job job = {.threads = run->workers_share_groups ? 1 : run->worker_count,
                             .pieces = divide_up(batch->group_count, run->groups_per_piece),
                             .produce = produce_groups,
                             .advanced = groups_advanced,
                             .context = run,
                             .writer = batch->writer};
    return ordered_run(&job, error);
}

/* ---- The whole run */

/* The tree whose spans can be used and would repay setting them up, or NULL. */
static const segment *tree_for_spans(const fcull_culler_info *info, const fcull_batch *batch)
{
    enum { VIEWS_TO_REPAY = 32 };
    if (!info->index || !info->type.prunes || has_refining_stage(batch))
        return NULL;
    if (!batch->group_starts && (batch->sorted || !batch->lists_on_demand))
        return NULL;
    if (batch->count < VIEWS_TO_REPAY * (batch->group_starts ? batch->group_count : 1))
        return NULL;
    return info->index->segments[0].filtered ? &info->index->segments[0] : NULL;
}

static runner plan_run(const fcull_culler *culler, const fcull_batch *batch)
{
    /* A piece is about this many flat tests, or a tenth of a millisecond. Each view also has a
     * fixed cost. What a refining stage costs is not known, so it may be all the work. */
    enum { TESTS_PER_PIECE = 1 << 18, TESTS_PER_VIEW = 1 << 10 };
    const fcull_culler_info info = fcull_culler_describe(culler);
    const size_t worth_a_thread =
        has_refining_stage(batch)
            ? 1
            : TESTS_PER_PIECE / (fcull_object_count(info.scene) + TESTS_PER_VIEW) + 1;
    runner run = {.batch = batch, .culler = culler, .scene = info.scene};
    run.tree = tree_for_spans(&info, batch);
    run.views_per_request = max_size(info.type.views_at_once, 1);
    run.views_per_piece = max_size(worth_a_thread, run.views_per_request);
    run.worker_count = parallel_workers(batch->threads, batch->count / run.views_per_piece, 1);
    return run;
}

unsigned fcull_batch_workers(const fcull_culler *culler, const fcull_batch *batch)
{
    return plan_run(culler, batch).worker_count;
}

static bool make_spans(worker *own)
{
    const runner *run = own->run;
    own->spans = (span_list){.of = allocate(run->tree->block_count + 1, sizeof(span)),
                             .always_listed = run->mover_positions};
    if (!run->batch->group_starts)
        return own->spans.of;
    own->seen_positions = position_set_create(run->tree);
    return own->spans.of && own->seen_positions;
}

static bool worker_create(worker *own, const runner *run, unsigned number, fcull_error *error)
{
    const fcull_batch *batch = run->batch;
    *own = (worker){.run = run, .number = number};
    own->scratch = fcull_scratch_create(run->scene, error);
    if (!own->scratch)
        return false;
    /* With fewer views than threads, the reference can spread one view's objects over the rest. */
    own->scratch->threads = batch->threads / run->worker_count;
    own->views = allocate(run->views_per_request, sizeof *own->views);
    if (!own->views || (run->tree && !make_spans(own)))
        return fail_memory(error);
    if (batch->occlusion) {
        own->occlusion = fcull_occlusion_scratch_create(batch->occlusion, error);
        if (!own->occlusion)
            return false;
    }
    if (!batch->sorted && !batch->group_starts && !has_refining_stage(batch) && !run->tree)
        return true;
    const size_t objects = fcull_object_count(run->scene);
    own->list = allocate(objects + BITSET_DRAIN_OVERRUN, sizeof *own->list);
    if (!own->list || !bitset_create(&own->seen, objects))
        return fail_memory(error);
    return true;
}

static void worker_free(worker *own)
{
    fcull_scratch_free(own->scratch);
    fcull_occlusion_scratch_free(own->occlusion);
    release(own->views);
    release(own->list);
    release(own->spans.of);
    release(own->seen_positions);
    bitset_free(&own->seen);
}

/* Makes what the workers' spans share. False without memory. */
static bool prepare_for_spans(runner *run)
{
    if (run->scene->movers.count) {
        run->mover_positions = position_set_of_movers(run->tree, &run->scene->movers);
        if (!run->mover_positions)
            return false;
    }
    if (!run->batch->summands || run->batch->group_starts)
        return true;
    run->running_totals = running_totals_create(run->tree, run->batch->summands);
    return run->running_totals;
}

static bool run_batch(runner *run, fcull_error *error)
{
    const fcull_batch *batch = run->batch;
    if (run->tree && !prepare_for_spans(run))
        return fail_memory(error);
    for (unsigned i = 0; i < run->worker_count; i++) {
        if (!worker_create(&run->workers[i], run, i, error))
            return false;
    }
    if (batch->group_starts)
        return run_groups(run, error);
    return run_views(run, 0, batch->count, batch->writer, error);
}

bool fcull_batch_run(const fcull_culler *culler, const fcull_batch *batch, fcull_error *error)
{
    runner run = plan_run(culler, batch);
    run.workers = allocate_zeroed(run.worker_count, sizeof *run.workers);
    if (!run.workers)
        return fail_memory(error);
    const bool ok = run_batch(&run, error);
    for (unsigned i = 0; i < run.worker_count; i++)
        worker_free(&run.workers[i]);
    release(run.workers);
    release(run.mover_positions);
    release(run.running_totals);
    return ok;
}
