/* Figures that are worked out from the measured ones. */
#include "tool/commands/bench/report.h"

#include "geometry/vector.h"

const bench_result *bench_result_of(const bench_run *run, const char *name)
{
    for (size_t i = 0; i < run->count; i++) {
        if (strcmp(run->results[i].name, name) == 0)
            return &run->results[i];
    }
    return NULL;
}

double bench_visible_share(const bench_run *run)
{
    return (double)run->results[0].visible / (double)run->cameras / (double)run->objects;
}

static size_t cameras_to_repay(double spent_once, double saved_each)
{
    return saved_each > 0 ? (size_t)clamp(ceil(spent_once / saved_each), 1, 1e15) : 0;
}

size_t bench_cameras_to_repay(const bench_result *result, const bench_result *rival)
{
    if (!rival)
        return 0;
    return cameras_to_repay(samples_median(&result->build) - samples_median(&rival->build),
                            samples_median(&rival->cull) - samples_median(&result->cull));
}

size_t bench_cameras_to_repay_gpu(const gpu_figures *gpu)
{
    const double setting_up = gpu->spent.startup_ns + gpu->spent.build_ns + gpu->spent.upload_ns;
    return cameras_to_repay(setting_up - gpu->rival_build_ns,
                            gpu->rival_sorted_ns - gpu->sorted_ns);
}

size_t bench_overtakes_simd_at(const bench_report *report, const char *name)
{
    size_t size = 0;
    for (size_t i = report->run_count; i-- > 0;) {
        const bench_run *run = &report->runs[i];
        const bench_result *flat = bench_result_of(run, FLAT), *rival = bench_result_of(run, name);
        if (!flat || samples_median(&rival->cull) >= samples_median(&flat->cull))
            break;
        size = run->objects;
    }
    return size;
}
