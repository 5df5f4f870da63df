/* The figures that have no noise: what each culler finds and how much work that takes, and whether
 * it agrees with the reference. */
#include <math.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tool/commands/bench/measure.h"

typedef struct {
    size_t visible, nodes_visited, objects_tested;
} totals;

static bool add_to_totals(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    totals *sum = (totals *)context + result->worker;
    sum->visible += result->visible.count;
    sum->nodes_visited += result->visible.nodes_visited;
    sum->objects_tested += result->visible.objects_tested;
    return true;
}

/* Runs culler `i` on the batch's views, and keeps the totals. */
static bool count_one(const session *s, size_t i, fcull_batch batch)
{
    totals sums[MAX_THREADS] = {0};
    batch.threads = s->options->other_threads;
    batch.visit = add_to_totals;
    batch.context = sums;
    if (!fcull_batch_run(s->cullers[i], &batch, s->error))
        return false;
    bench_result *result = &s->run->results[i];
    for (size_t worker = 0; worker < MAX_THREADS; worker++) {
        result->visible += sums[worker].visible;
        result->nodes_visited += sums[worker].nodes_visited;
        result->objects_tested += sums[worker].objects_tested;
    }
    return true;
}

/* The reference would take the longest by far. Beside another strategy its totals are known without
 * it: it tests every object, and finds what any verified strategy does. */
static bool can_skip_reference(const bench_run *run)
{
    return run->count > 1 && is_reference_result(&run->results[0]) && !run->results[1].is_plugin;
}

static bool count_strategies(const session *s, fcull_batch batch)
{
    bench_run *run = s->run;
    run->cameras = run->cameras_counted = batch.count;
    const bool skips_reference = can_skip_reference(run);
    for (size_t i = skips_reference; i < run->count; i++) {
        if (!run->results[i].is_plugin && !count_one(s, i, batch))
            return false;
    }
    if (skips_reference) {
        run->results[0].visible = run->results[1].visible;
        run->results[0].objects_tested = run->objects * run->cameras;
    }
    return true;
}

bool session_count_timed(session *s)
{
    const fcull_batch batch = {.count = s->timed.count, .views = s->views};
    for (size_t i = 0; i < s->run->count; i++) {
        if (s->run->results[i].is_plugin && !count_one(s, i, batch))
            return false;
    }
    return count_strategies(s, batch);
}

static bool strategies_agree(const bench_run *run)
{
    for (size_t i = 1; i < run->count; i++) {
        if (!run->results[i].is_plugin && run->results[i].visible != run->results[0].visible)
            return false;
    }
    return true;
}

static size_t scale_total(size_t total, size_t from_cameras, size_t to_cameras)
{
    return (size_t)llround((double)total * ((double)to_cameras / (double)from_cameras));
}

/* Makes the totals stand for that many cameras. A plug-in may be slow, so it was not counted, and
 * its total is a strategy's with the difference that verifying found. */
static void scale_totals(bench_run *run, size_t cameras)
{
    run->cameras = cameras;
    for (bench_result *result = run->results; result < run->results + run->count; result++) {
        result->visible = scale_total(result->visible, run->cameras_counted, cameras);
        result->nodes_visited = scale_total(result->nodes_visited, run->cameras_counted, cameras);
        result->objects_tested = scale_total(result->objects_tested, run->cameras_counted, cameras);
        if (!result->is_plugin)
            continue;
        const size_t more = scale_total(result->extra, run->cameras_verified, cameras);
        const size_t left_out = result->dropped + result->beside_corner + result->forgiven;
        const size_t fewer = scale_total(left_out, run->cameras_verified, cameras);
        result->visible = max_size(run->results[0].visible + more, fewer) - fewer;
    }
}

bool session_count_and_verify(session *s, const selection *chosen)
{
    bench_run *run = s->run;
    size_t count = min_size(s->options->cameras.counted, chosen->count);
    if (is_reference_result(&run->results[0]) && !can_skip_reference(run))
        count = s->timed.count;
    selection counted;
    bool ok = sample_cameras(&counted, chosen, count, s->error) &&
              count_strategies(s, (fcull_batch){.count = count, .cameras = counted.cameras});
    /* If the totals differ, the camera at fault need not be among those that are timed. */
    ok = ok && session_verify(s, strategies_agree(run) ? &s->timed : &counted);
    if (ok)
        scale_totals(run, chosen->count);
    selection_free(&counted);
    return ok;
}

bool session_verify(session *s, const selection *cameras)
{
    bench_run *run = s->run;
    contender *contenders = allocate_zeroed(run->count, sizeof *contenders);
    if (!contenders)
        return fail_memory(s->error);
    for (size_t i = 0; i < run->count; i++)
        contenders[i].culler = s->cullers[i];
    const comparison_job job = {.scene = s->scene,
                                .chosen = cameras,
                                .rules = s->options->rules,
                                .threads = s->options->other_threads,
                                .progress = s->options->progress};
    const bool ok = compare_with_reference(&job, contenders, run->count, s->error);
    for (size_t i = 0; i < run->count; i++) {
        bench_result *result = &run->results[i];
        result->verified &= contender_agrees(&contenders[i]);
        result->dropped += contenders[i].missing;
        result->beside_corner += contenders[i].beside_corner;
        result->forgiven += contenders[i].forgiven;
        result->extra += contenders[i].extra;
    }
    run->cameras_verified += cameras->count;
    release(contenders);
    return ok;
}
