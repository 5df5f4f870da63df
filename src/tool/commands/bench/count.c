/* The figures that have no noise: what each culler finds and how much work that takes, and whether
 * it agrees with the reference. */
#include "base/memory.h"
#include "base/parallel.h"
#include "tool/analysis/comparison.h"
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

static bool count_all(const session *s, fcull_batch batch)
{
    bench_run *run = s->run;
    run->cameras = batch.count;
    /* The reference would take the longest by far, and its totals are known without it: it tests
     * every object, and finds what any verified culler does. */
    const bool skips_reference = run->count > 1 && is_reference_result(&run->results[0]);
    for (size_t i = skips_reference; i < run->count; i++) {
        if (!count_one(s, i, batch))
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
    return count_all(s, (fcull_batch){.count = s->timed.count, .views = s->views});
}

static bool totals_agree(const bench_run *run)
{
    for (size_t i = 1; i < run->count; i++) {
        if (run->results[i].visible != run->results[0].visible)
            return false;
    }
    return true;
}

bool session_count_and_verify(session *s, const selection *chosen)
{
    if (!count_all(s, (fcull_batch){.count = chosen->count, .cameras = chosen->cameras}))
        return false;
    /* If the totals differ, the camera at fault need not be among those that are timed. */
    return session_verify(s, totals_agree(s->run) ? &s->timed : chosen);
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
                                .threads = s->options->other_threads,
                                .progress = s->options->progress};
    const bool ok = compare_with_reference(&job, contenders, run->count, s->error);
    for (size_t i = 0; i < run->count; i++)
        run->results[i].verified &= contender_agrees(&contenders[i]);
    release(contenders);
    return ok;
}
