/* Where the GPU's time goes, and when it pays. The GPU sorts its lists as it makes them, so its
 * rival here is the BVH with the sort included, on the same threads. */
#include "base/clock.h"
#include "base/memory.h"
#include "tool/commands/bench/measure.h"

/* The share of the round that each of the two is timed for. */
static const double ROUND_SHARE = 0.15;

static bool discard(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)context, (void)result, (void)error;
    return true;
}

/* The median wall time per camera. */
static bool time_batch(const fcull_culler *culler, const fcull_batch *batch, double allowed_ns,
                       double *ns, fcull_error *error)
{
    samples taken = {0};
    const double deadline = clock_ns() + allowed_ns;
    do {
        const double begun = clock_ns();
        if (!fcull_batch_run(culler, batch, error))
            return false;
        taken.values[taken.count++] = (clock_ns() - begun) / (double)batch->count;
    } while (taken.count < MAX_ROUND_SAMPLES && clock_ns() < deadline);
    *ns = samples_median(&taken);
    return true;
}

static bool time_gpu(gpu_figures *figures, const fcull_culler *gpu, const fcull_batch *batch,
                     double allowed_ns, fcull_error *error)
{
    /* The first run makes each thread's buffers, which count as start-up. */
    fcull_gpu_info before, after;
    if (!fcull_batch_run(gpu, batch, error) || !fcull_gpu_describe(gpu, &before) ||
        !time_batch(gpu, batch, allowed_ns, &figures->sorted_ns, error) ||
        !fcull_gpu_describe(gpu, &after))
        return false;
    const size_t views = after.views - before.views;
    snprintf(figures->device, sizeof figures->device, "%s", after.device);
    figures->spent = after;
    figures->spent.device = figures->device;
    figures->spent.unsure = (after.unsure - before.unsure) / views;
    figures->spent.device_ns = (after.device_ns - before.device_ns) / (double)views;
    figures->spent.judge_ns = (after.judge_ns - before.judge_ns) / (double)views;
    figures->spent.readback_ns = (after.readback_ns - before.readback_ns) / (double)views;
    return true;
}

static bool time_both(gpu_figures *figures, const fcull_culler_type *type, const fcull_scene *scene,
                      const fcull_batch *batch, const bench_options *options, fcull_error *error)
{
    const double allowed_ns = ROUND_SHARE * options->round_ns;
    const fcull_index_options how = {.strategy = "bvh",
                                     .isa = options->isa,
                                     .threads = options->threads,
                                     .device = options->device};
    fcull_culler *gpu = fcull_culler_create(type, scene, &how, error);
    bool ok = gpu && time_gpu(figures, gpu, batch, allowed_ns, error);
    fcull_culler_free(gpu);
    if (!ok)
        return false;
    const double begun = clock_ns();
    fcull_culler *rival = fcull_culler_create(NULL, scene, &how, error);
    figures->rival_build_ns = clock_ns() - begun;
    ok = rival && time_batch(rival, batch, allowed_ns, &figures->rival_sorted_ns, error);
    fcull_culler_free(rival);
    return ok;
}

bool bench_gpu(bench_report *report, const selection *chosen, const bench_options *options,
               fcull_error *error)
{
    const fcull_culler_type *type = NULL;
    for (size_t i = 0; i < options->type_count; i++) {
        if (options->types[i].on_device)
            type = &options->types[i];
    }
    if (!type)
        return true;
    /* Two full requests for each thread, spread over the cameras, which repeat if they are few. */
    const size_t count = 2 * max_size(type->views_at_once, 1) * options->threads;
    uint32_t *cameras = allocate(count, sizeof *cameras);
    if (!cameras)
        return fail_memory(error);
    const size_t distinct = min_size(count, chosen->count);
    for (size_t i = 0; i < count; i++)
        cameras[i] = chosen->cameras[i % distinct * chosen->count / distinct];
    const fcull_batch batch = {.count = count,
                               .cameras = cameras,
                               .sorted = true,
                               .threads = options->threads,
                               .visit = discard};
    const bool ok = time_both(&report->gpu, type, chosen->scene, &batch, options, error);
    release(cameras);
    return ok;
}
