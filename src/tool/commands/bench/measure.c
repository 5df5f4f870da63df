#include "tool/commands/bench/measure.h"

#include <math.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tool/analysis/statistics.h"
#include "tool/commands/bench/stopwatch.h"

/* A sample passes once or more over the timed cameras. A pass is limited, in tests of one object
 * against one camera, so that a large scene still gets enough samples. Each test needs this much of
 * the time, since the reference verifies it once, and a plug-in as slow may make it four times. */
enum { NS_PER_PASS_TEST = 40, NS_PER_PASS_TEST_WITH_PLUGINS = 120, MAX_PASS_TESTS = 1 << 26 };
enum { MIN_TIMED_CAMERAS = 8, MAX_TIMED_CAMERAS = 1024 };

/* The reference is slow, and takes about as long for any camera. Its pass is this many times
 * shorter, though it keeps a share of the timed cameras. */
enum { REFERENCE_TESTS_DIVISOR = 16, REFERENCE_CAMERAS_DIVISOR = 8, MIN_REFERENCE_CAMERAS = 2 };

/* The totals take one pass of each strategy but the reference, so they can afford more cameras. */
enum { MAX_COUNTED_TESTS = 1 << 28, MAX_COUNTED_CAMERAS = 1 << 14 };

/* Every speed-up and every ratio of the gate divides by the reference's time, so it gets as much of
 * the round as this many other tasks. */
enum { REFERENCE_WEIGHT = 3 };

/* Other tasks leave the caches and the allocator cold. A run this long hardly notices that, and a
 * shorter one is warmed up first. A tree's pass notices for longer, as it cannot be prefetched. */
static const double LONG_RUN_NS = 2e7, LONG_PASS_NS = 8e7;

/* One culler's build, or its pass over the cameras. */
typedef struct timed_task {
    size_t culler;
    bool is_build;
    samples *taken;
    double weight;        /* of its share of the round */
    double run_ns;        /* how long one run took last time; 0 before the first */
    double spent_ns;      /* in this round */
    size_t round_samples; /* likewise */
} timed_task;

unsigned threads_for(const bench_options *options, const fcull_culler_type *type)
{
    const fcull_plugin *plugin = fcull_plugin_describe(type);
    return plugin && !plugin->thread_safe ? 1 : options->threads;
}

static bool build(session *s, size_t i)
{
    if (s->plugin_views[i])
        return fcull_plugin_rebuild(s->cullers[i], s->error);
    const fcull_index_options options = {
        .isa = s->options->isa, .threads = s->options->threads, .device = s->options->device};
    fcull_culler_free(s->cullers[i]);
    s->cullers[i] = fcull_culler_create(&s->options->types[i], s->scene, &options, s->error);
    return s->cullers[i];
}

typedef struct {
    const session *s;
    const fcull_culler *culler;
    const fcull_view *views;
    const fcull_plugin_view *plugin_views; /* NULL for a strategy */
    size_t view_count;
    atomic_bool failed;
} culling;

static void discard(void *context, size_t view, const fcull_visible *visible)
{
    (void)context, (void)view, (void)visible;
}

static bool cull_views(const culling *job, size_t first, size_t count, fcull_scratch *scratch,
                       fcull_error *error)
{
    if (!job->plugin_views) {
        const fcull_request request = {.views = job->views + first,
                                       .view_count = count,
                                       .scratch = scratch,
                                       .deliver = discard};
        return fcull_culler_query(job->culler, &request, error);
    }
    for (size_t i = first; i < first + count; i++) {
        if (!fcull_plugin_cull(job->culler, &job->views[i], &job->plugin_views[i], scratch, error))
            return false;
    }
    return true;
}

/* Query i is of view i modulo their count. Cycling keeps the branch predictor from learning one. */
static void cull_range(void *context, unsigned worker, size_t begin, size_t end)
{
    culling *job = context;
    for (size_t at = begin; at < end;) {
        const size_t first = at % job->view_count;
        const size_t count = min_size(job->view_count - first, end - at);
        fcull_error error;
        if (!cull_views(job, first, count, job->s->scratches[worker], &error)) {
            if (!atomic_exchange(&job->failed, true))
                *job->s->error = error;
            return;
        }
        at += count;
    }
}

static bool cull(const session *s, size_t i, size_t passes)
{
    const bench_result *result = &s->run->results[i];
    culling job = {.s = s,
                   .culler = s->cullers[i],
                   .views = is_reference_result(result) ? s->reference_views : s->views,
                   .plugin_views = s->plugin_views[i],
                   .view_count = result->cameras_timed};
    const size_t queries = passes * job.view_count;
    const unsigned threads = result->threads;
    parallel_for_workers(threads, queries, divide_up(queries, threads), cull_range, &job);
    return !job.failed;
}

/* Runs the task `repeats` times, and notes how long that took. */
static bool run_task(session *s, timed_task *task, size_t repeats)
{
    const stopwatch watch = stopwatch_start(s->run->results[task->culler].threads);
    if (task->is_build) {
        for (size_t i = 0; i < repeats; i++) {
            if (!build(s, task->culler))
                return false;
        }
    } else if (!cull(s, task->culler, repeats)) {
        return false;
    }
    const double taken_ns = fmax(stopwatch_ns(&watch), 1);
    task->run_ns = taken_ns / (double)repeats;
    task->spent_ns += taken_ns;
    return true;
}

static void record_sample(const session *s, timed_task *task)
{
    const size_t units = task->is_build ? 1 : s->run->results[task->culler].cameras_timed;
    task->taken->values[task->taken->count++] = task->run_ns / (double)units;
    task->round_samples++;
}

/* Repeats the task for about `sample_ns`, after a run to warm up unless one run is long. */
static bool take_sample(session *s, timed_task *task, double sample_ns)
{
    if (!run_task(s, task, 1))
        return false;
    const bool may_walk_a_tree =
        !task->is_build && !is_reference_result(&s->run->results[task->culler]);
    const bool is_long = task->run_ns >= (may_walk_a_tree ? LONG_PASS_NS : LONG_RUN_NS);
    if (!is_long && !run_task(s, task, (size_t)(sample_ns / task->run_ns) + 1))
        return false;
    record_sample(s, task);
    return true;
}

/* Picks the task that has had the least of its share, which interleaves them all, so that a change
 * in the machine's speed touches each alike. `done` is the share of the round that has passed.
 * Returns NULL when the round is over. */
static timed_task *next_task(const session *s, double done)
{
    /* A slow task's few samples are spread through the round, and not left to its end. */
    const size_t samples_due = (size_t)fmin(MIN_ROUND_SAMPLES * done + 0.5, MIN_ROUND_SAMPLES);
    timed_task *next = NULL;
    for (timed_task *task = s->tasks; task < s->tasks + s->task_count; task++) {
        if (task->round_samples < samples_due)
            return task;
        if (done >= 1 || task->round_samples == MAX_ROUND_SAMPLES)
            continue;
        if (!next || task->spent_ns / task->weight < next->spent_ns / next->weight)
            next = task;
    }
    return next;
}

/* No task counts for more than half of the round, so that a very slow one leaves the others time.
 */
static double share_of_round_done(const session *s, double round_ns)
{
    const double most = s->task_count > 2 ? 0.5 : 1;
    double done = 0;
    for (size_t i = 0; i < s->task_count; i++)
        done += fmin(s->tasks[i].spent_ns / round_ns, most);
    return done;
}

bool session_time(session *s)
{
    /* Creating, counting and verifying come out of the first round, up to half of it. */
    double round_ns = s->options->round_ns;
    if (s->run->rounds == 0)
        round_ns -= fmin(clock_ns() - s->opened_ns, round_ns / 2);
    /* Samples are long enough that the round ends before a task has filled its room for them. */
    const double sample_ns = 2 * round_ns / (double)(s->task_count * MAX_ROUND_SAMPLES);
    for (;;) {
        const double done = share_of_round_done(s, round_ns);
        timed_task *next = next_task(s, done);
        if (!next)
            break;
        progress_report(s->options->progress, (size_t)fmin(100 * done, 99), 100);
        if (!take_sample(s, next, sample_ns))
            return false;
    }
    progress_report(s->options->progress, 100, 100);
    for (timed_task *task = s->tasks; task < s->tasks + s->task_count; task++) {
        task->spent_ns = 0;
        task->round_samples = 0;
    }
    s->run->rounds++;
    return true;
}

static size_t cameras_within(size_t tests, size_t objects, size_t least, size_t most)
{
    return min_size(max_size(tests / objects, least), most);
}

size_t affordable_tests(const bench_options *options, double time_ns)
{
    const bool has_plugins = fcull_plugin_describe(&options->types[options->type_count - 1]);
    const double ns_per_test = has_plugins ? NS_PER_PASS_TEST_WITH_PLUGINS : NS_PER_PASS_TEST;
    return (size_t)fmin(time_ns / ns_per_test, MAX_PASS_TESTS);
}

camera_counts choose_camera_counts(size_t objects, size_t tests)
{
    const size_t timed = cameras_within(tests, objects, MIN_TIMED_CAMERAS, MAX_TIMED_CAMERAS);
    const size_t least_for_reference = (size_t)clamp((double)timed / REFERENCE_CAMERAS_DIVISOR,
                                                     MIN_REFERENCE_CAMERAS, MIN_TIMED_CAMERAS);
    return (camera_counts){
        .timed = timed,
        .reference =
            cameras_within(tests / REFERENCE_TESTS_DIVISOR, objects, least_for_reference, timed),
        .counted =
            cameras_within(MAX_COUNTED_TESTS, objects, MIN_TIMED_CAMERAS, MAX_COUNTED_CAMERAS),
    };
}

static uint32_t sampled_camera(const selection *chosen, size_t i, size_t count)
{
    return chosen->cameras[stratified_sample(i, count, chosen->count, 1)];
}

bool sample_cameras(selection *sample, const selection *chosen, size_t count, fcull_error *error)
{
    *sample = (selection){
        .scene = chosen->scene, .cameras = allocate(count, sizeof(uint32_t)), .count = count};
    if (!sample->cameras)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        sample->cameras[i] = sampled_camera(chosen, i, count);
    return true;
}

static bool sample_views(const selection *chosen, size_t count, fcull_view *views,
                         fcull_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!fcull_camera_view(chosen->scene, sampled_camera(chosen, i, count), &views[i], error))
            return false;
    }
    return true;
}

static bool convert_views(session *s, size_t culler)
{
    fcull_plugin_view *converted = allocate(s->timed.count, sizeof *converted);
    if (!converted)
        return fail_memory(s->error);
    for (size_t i = 0; i < s->timed.count; i++)
        fcull_plugin_convert_view(s->cullers[culler], &s->views[i], &converted[i]);
    s->plugin_views[culler] = converted;
    return true;
}

/* Creates culler `i`, starts its result and adds its tasks. */
static bool add_culler(session *s, size_t i, size_t reference_cameras)
{
    const fcull_culler_type *type = &s->options->types[i];
    bench_result *result = &s->run->results[i];
    result->name = type->name;
    result->isa = "none";
    result->prunes = type->prunes;
    result->is_plugin = fcull_plugin_describe(type);
    result->threads = threads_for(s->options, type);
    result->verified = true;
    const bool reference = is_reference_result(result);
    result->cameras_timed = reference ? reference_cameras : s->timed.count;
    s->tasks[s->task_count++] = (timed_task){
        .culler = i, .taken = &result->cull, .weight = reference ? REFERENCE_WEIGHT : 1};

    timed_task building = {.culler = i, .is_build = true, .taken = &result->build, .weight = 1};
    if (!run_task(s, &building, 1))
        return false;
    if (result->is_plugin && !convert_views(s, i))
        return false;
    if (type->builds) {
        /* A plug-in's first build is no sample, as it includes converting the objects. */
        if (building.run_ns >= LONG_RUN_NS && !result->is_plugin)
            record_sample(s, &building);
        s->tasks[s->task_count++] = building;
    }
    const fcull_index *index = fcull_culler_describe(s->cullers[i]).index;
    if (index) {
        const fcull_index_info info = fcull_index_describe(index);
        result->isa = info.isa;
        result->index_bytes = info.bytes;
    }
    fcull_gpu_info gpu;
    if (fcull_gpu_describe(s->cullers[i], &gpu))
        result->index_bytes = gpu.bytes;
    return true;
}

bool session_open(session *s, fcull_scene *scene, const selection *chosen,
                  const bench_options *options, bench_run *run, fcull_error *error)
{
    const size_t objects = fcull_object_count(scene), count = options->type_count;
    const size_t timed = min_size(options->cameras.timed, chosen->count);
    const size_t reference_cameras = min_size(options->cameras.reference, timed);
    *run = (bench_run){.objects = objects,
                       .cameras_timed = timed,
                       .results = allocate_zeroed(count, sizeof *run->results),
                       .count = count};
    *s = (session){
        .options = options,
        .scene = scene,
        .run = run,
        .cullers = allocate_zeroed(count, sizeof *s->cullers),
        .views = allocate(timed, sizeof *s->views),
        .reference_views = allocate(reference_cameras, sizeof *s->views),
        .plugin_views = allocate_zeroed(count, sizeof *s->plugin_views),
        .scratches = allocate_zeroed(options->threads, sizeof *s->scratches),
        .tasks = allocate(2 * count, sizeof *s->tasks),
        .opened_ns = clock_ns(),
        .error = error,
    };
    if (!run->results || !s->cullers || !s->views || !s->reference_views || !s->plugin_views ||
        !s->scratches || !s->tasks)
        return fail_memory(error);
    if (!sample_cameras(&s->timed, chosen, timed, error) ||
        !sample_views(chosen, timed, s->views, error) ||
        !sample_views(chosen, reference_cameras, s->reference_views, error))
        return false;
    for (size_t i = 0; i < options->threads; i++) {
        s->scratches[i] = fcull_scratch_create(scene, error);
        if (!s->scratches[i])
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_culler(s, i, reference_cameras))
            return false;
    }
    return true;
}

void session_close(session *s)
{
    for (size_t i = 0; s->cullers && i < s->options->type_count; i++)
        fcull_culler_free(s->cullers[i]);
    for (size_t i = 0; s->scratches && i < s->options->threads; i++)
        fcull_scratch_free(s->scratches[i]);
    for (size_t i = 0; s->plugin_views && i < s->options->type_count; i++)
        release(s->plugin_views[i]);
    release(s->plugin_views);
    release(s->cullers);
    selection_free(&s->timed);
    release(s->views);
    release(s->reference_views);
    release(s->scratches);
    release(s->tasks);
}
