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

size_t bench_cameras_to_repay(const bench_result *result, const bench_result *rival)
{
    if (!rival)
        return 0;
    const double saved = samples_median(&rival->cull) - samples_median(&result->cull);
    if (saved <= 0)
        return 0;
    const double spent = samples_median(&result->build) - samples_median(&rival->build);
    return (size_t)clamp(ceil(spent / saved), 1, 1e15);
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
