/* Times the occlusion stage alone: its build, and its work on what the frustum keeps. */
#include "tool/commands/bench/occlusion.h"

#include "base/clock.h"
#include "base/memory.h"
#include "tool/analysis/comparison.h"

typedef struct {
    fcull_occlusion_scratch *scratch;
    uint32_t *list; /* room for every object */
    size_t in_frustum;
    double total_ns;
} stage_timer;

static bool time_view(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    stage_timer *timer = context;
    const fcull_visible *kept = &result->visible;
    memcpy(timer->list, kept->objects, kept->count * sizeof *timer->list);
    const double start = cpu_clock_ns();
    fcull_occlusion_filter(timer->scratch, result->view, timer->list, kept->count);
    timer->total_ns += cpu_clock_ns() - start;
    timer->in_frustum += kept->count;
    return true;
}

/* Takes one sample of the build, and one of the time per camera. */
static bool take_samples(const selection *chosen, const fcull_culler *culler, stage_timer *timer,
                         bench_result *result, fcull_error *error)
{
    const double start = cpu_clock_ns();
    fcull_occlusion *rebuilt = fcull_occlusion_create(chosen->scene, 1, error);
    result->build.values[result->build.count++] = cpu_clock_ns() - start;
    if (!rebuilt)
        return false;
    fcull_occlusion_free(rebuilt);
    timer->total_ns = 0;
    timer->in_frustum = 0;
    const fcull_batch batch = {
        .count = chosen->count, .cameras = chosen->cameras, .visit = time_view, .context = timer};
    if (!fcull_batch_run(culler, &batch, error))
        return false;
    result->cull.values[result->cull.count++] = timer->total_ns / (double)chosen->count;
    result->objects_tested = timer->in_frustum;
    return true;
}

static bool time_stage(const occlusion_bench *bench, const fcull_culler *culler,
                       bench_result *result, fcull_error *error)
{
    const size_t objects = fcull_object_count(bench->chosen->scene);
    stage_timer timer = {.scratch = fcull_occlusion_scratch_create(bench->occlusion, error),
                         .list = allocate(objects, sizeof *timer.list)};
    bool ok = true;
    if (!timer.scratch || !timer.list)
        ok = fail_memory(error);
    const double deadline = clock_ns() + bench->round_ns;
    while (ok && result->cull.count < MAX_ROUND_SAMPLES) {
        ok = take_samples(bench->chosen, culler, &timer, result, error);
        if (clock_ns() > deadline)
            break;
    }
    release(timer.list);
    fcull_occlusion_scratch_free(timer.scratch);
    return ok;
}

bool bench_occlusion(const occlusion_bench *bench, bench_result *result, fcull_error *error)
{
    const selection *chosen = bench->chosen;
    fcull_culler *culler = fcull_culler_create(NULL, chosen->scene, NULL, error);
    if (!culler)
        return false;
    const comparison_job comparison = {.scene = chosen->scene,
                                       .chosen = chosen,
                                       .occlusion = bench->occlusion,
                                       .threads = bench->other_threads,
                                       .progress = bench->progress};
    contender checked = {.culler = culler};
    const bool ok = compare_with_reference(&comparison, &checked, 1, error) &&
                    time_stage(bench, culler, result, error);
    result->name = "occlusion";
    result->isa = "none";
    result->cameras_timed = chosen->count;
    result->visible = checked.visible;
    result->verified = contender_agrees(&checked);
    fcull_culler_free(culler);
    return ok;
}
