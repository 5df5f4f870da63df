#include "tool/commands/bench/measure.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"

double bench_clock_ns(const bench_options *options)
{
    return options->threads > 1 ? clock_ns() : cpu_clock_ns();
}

size_t spread_sample(size_t i, size_t count, size_t total, uint64_t seed)
{
    const size_t begin = (size_t)((uint64_t)i * total / count);
    random_source random = {seed << 32 ^ i};
    return begin + random_below(&random, (size_t)((uint64_t)(i + 1) * total / count) - begin);
}

typedef struct {
    const selection *chosen;
    const bench_options *options;
    bench_run *run;
    fcull_error *error;
    fcull_index *indexes[STRATEGY_COUNT];
    fcull_frustum *frusta; /* of the timed cameras */
    fcull_scratch *scratches[MAX_THREADS];
} session;

static bool build(session *s, size_t i)
{
    const fcull_index_options options = {s->options->strategies[i]->name, s->options->isa, 0,
                                         s->options->threads};
    fcull_index_free(s->indexes[i]);
    s->indexes[i] = fcull_index_build(s->chosen->scene, &options, s->error);
    return s->indexes[i];
}

/* Cycling through the cameras keeps the branch predictor from learning one of them. */
typedef struct {
    const session *s;
    const fcull_index *index;
    size_t queries;
    atomic_uint next_worker;
} culling;

static void cull_share(void *context)
{
    culling *job = context;
    const session *s = job->s;
    const size_t threads = s->options->threads, cameras = s->run->cameras_timed;
    for (size_t worker; (worker = job->next_worker++) < threads;) {
        const size_t begin = job->queries * worker / threads;
        for (size_t i = begin, camera = begin % cameras; i < job->queries * (worker + 1) / threads;
             i++) {
            fcull_query(job->index, &s->frusta[camera], s->scratches[worker]);
            camera = camera + 1 < cameras ? camera + 1 : 0;
        }
    }
}

/* One strategy's build or cull, which is sampled whenever it has had the least time so far. That
 * interleaves them all, so that a change in the machine's speed touches each alike. */
typedef struct {
    size_t strategy;
    bool is_build;
    samples *taken;
    size_t repeats; /* in one sample */
    double run_ns, spent_ns;
} timed_task;

static bool run_task(session *s, const timed_task *task, size_t repeats)
{
    for (size_t i = 0; task->is_build && i < repeats; i++) {
        if (!build(s, task->strategy))
            return false;
    }
    if (!task->is_build)
        parallel_run(s->options->threads, cull_share,
                     &(culling){s, s->indexes[task->strategy], repeats * s->run->cameras_timed, 0});
    return true;
}

static bool take_sample(session *s, timed_task *task, double sample_ns)
{
    /* The other tasks have emptied the caches and the allocator. A long run hardly notices. */
    const double long_run_ns = 15e7;
    const bool is_short = task->run_ns < long_run_ns;
    const double begun = bench_clock_ns(s->options);
    if (is_short && !run_task(s, task, 1))
        return false;
    const double warmed = bench_clock_ns(s->options);
    if (!task->repeats)
        task->repeats = (size_t)(sample_ns / (warmed - begun + 1)) + 1;
    /* A first run that was long enough needed no warming, and is the sample. */
    const bool done = !task->taken->count && warmed - begun > long_run_ns;
    if (!done && !run_task(s, task, task->repeats))
        return false;
    const double ended = bench_clock_ns(s->options);
    const size_t units = task->repeats * (task->is_build ? 1 : s->run->cameras_timed);
    const double sampled_ns = ended - (done ? begun : warmed);
    task->taken->values[task->taken->count++] = sampled_ns / (double)units;
    task->run_ns = sampled_ns / (double)task->repeats;
    task->spent_ns += ended - begun;
    return true;
}

static bool take_samples(session *s, double budget_ns)
{
    timed_task tasks[2 * STRATEGY_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < s->run->count; i++) {
        tasks[count++] = (timed_task){i, false, &s->run->results[i].cull, 0, 0, 0};
        if (s->options->strategies[i]->build)
            tasks[count++] = (timed_task){i, true, &s->run->results[i].build, 0, 0, 0};
    }
    const double sample_ns = 2 * budget_ns / (double)(count * MOST_SAMPLES);
    for (;;) {
        /* Scalar's few samples of a large scene must not use up the others' time. */
        double elapsed = 0;
        for (size_t i = 0; i < count; i++)
            elapsed += lesser(tasks[i].spent_ns, count > 2 ? budget_ns / 2 : budget_ns);
        timed_task *next = NULL;
        for (timed_task *task = tasks; task < tasks + count; task++) {
            /* A slow task's few samples are spread through the run, not left to its end. */
            const double owed = lesser(LEAST_SAMPLES * elapsed / budget_ns + 0.5, LEAST_SAMPLES);
            if ((double)task->taken->count + 1 <= owed) {
                next = task;
                break;
            }
            if (elapsed < budget_ns && task->taken->count < MOST_SAMPLES &&
                (!next || task->spent_ns < next->spent_ns))
                next = task;
        }
        progress_report(s->options->progress,
                        next ? (size_t)lesser(100 * elapsed / budget_ns, 99) : 100, 100);
        if (!next)
            return true;
        if (!take_sample(s, next, sample_ns))
            return false;
    }
}

static bool prepare(session *s)
{
    enum { TESTS_PER_PASS = 1 << 26, FEWEST_TIMED = 8, MOST_TIMED = 1024 };
    const selection *chosen = s->chosen;
    const size_t affordable = max_size(TESTS_PER_PASS / s->run->objects, FEWEST_TIMED);
    const size_t timed = s->run->cameras_timed =
        min_size(min_size(affordable, MOST_TIMED), chosen->count);
    s->frusta = allocate(timed, sizeof *s->frusta);
    if (!s->frusta)
        return fail_memory(s->error);
    for (size_t i = 0; i < timed; i++)
        selection_frustum(chosen, spread_sample(i, timed, chosen->count, 1), &s->frusta[i]);
    for (size_t i = 0; i < s->options->threads; i++) {
        s->scratches[i] = fcull_scratch_create(chosen->scene, s->error);
        if (!s->scratches[i])
            return false;
    }
    for (size_t i = 0; i < s->run->count; i++) {
        if (!build(s, i))
            return false;
    }
    return true;
}

static bool verify(const session *s, contender *contenders)
{
    for (size_t i = 0; i < s->run->count; i++)
        contenders[i] = (contender){.index = *s->indexes[i]};
    const verify_options options = {NULL, s->options->other_threads, s->options->progress};
    return verify_contenders(s->chosen, contenders, s->run->count, &options, s->error);
}

static bool count_work(const session *s)
{
    contender checked[STRATEGY_COUNT];
    if (!verify(s, checked))
        return false;
    for (size_t i = 0; i < s->run->count; i++)
        s->run->results[i] = (bench_result){.strategy = s->options->strategies[i],
                                            .isa = index_isa_name(s->indexes[i]),
                                            .index_bytes = index_size(s->indexes[i]),
                                            .visible = checked[i].visible,
                                            .nodes_visited = checked[i].nodes_visited,
                                            .objects_tested = checked[i].objects_tested,
                                            .verified = contender_agrees(&checked[i])};
    return true;
}

static bool move_and_verify(const session *s, fcull_scene *scene)
{
    contender checked[STRATEGY_COUNT];
    if (!bench_moving(scene, s->indexes, s->options, s->run, s->error) || !verify(s, checked))
        return false;
    for (size_t i = 0; i < s->run->count; i++)
        s->run->results[i].verified &= contender_agrees(&checked[i]);
    return true;
}

bool bench_measure(fcull_scene *scene, const selection *chosen, const bench_options *options,
                   bench_run *run, fcull_error *error)
{
    *run = (bench_run){.objects = scene->objects.count,
                       .cameras = chosen->count,
                       .count = options->strategy_count};
    session s = {.chosen = chosen, .options = options, .run = run, .error = error};
    const bool moving = options->moving_share > 0;
    const bool ok = prepare(&s) && count_work(&s) &&
                    take_samples(&s, options->budget_ns / (moving ? 2 : 1)) &&
                    (!moving || move_and_verify(&s, scene));
    for (size_t i = 0; i < run->count; i++)
        fcull_index_free(s.indexes[i]);
    for (size_t i = 0; i < options->threads; i++)
        fcull_scratch_free(s.scratches[i]);
    release(s.frusta);
    return ok;
}

const bench_result *bench_result_of(const bench_run *run, const strategy *wanted)
{
    for (size_t i = 0; i < run->count; i++) {
        if (run->results[i].strategy == wanted)
            return &run->results[i];
    }
    return NULL;
}

size_t bench_cameras_to_repay(const bench_result *result, const bench_result *rival)
{
    const double saved = rival ? samples_median(&rival->cull) - samples_median(&result->cull) : 0;
    if (saved <= 0)
        return 0;
    const double spent = samples_median(&result->build) - samples_median(&rival->build);
    return (size_t)clamp(ceil(spent / saved), 1, 1e15);
}
