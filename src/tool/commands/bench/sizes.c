#include "tool/commands/bench/report.h"

/* 100, 300, 1,000, 3,000 and so on. */
static size_t sweep_size(size_t step)
{
    return step < 2 ? (step ? 300 : 100) : 10 * sweep_size(step - 2);
}

static bool take_subset(const object_table *all, size_t count, object_table *subset,
                        fcull_error *error)
{
    *subset = (object_table){.extra_padding = all->extra_padding};
    bool ok = objects_reserve(subset, count, error);
    for (size_t i = 0; ok && i < count; i++) {
        object_record object;
        objects_get(all, spread_sample(i, count, all->count, 0), &object);
        object.id = object.asset = text_of("");
        ok = objects_add(subset, &object, error);
    }
    return ok;
}

bool bench_sweep(bench_report *report, const selection *chosen, bench_options *options,
                 fcull_error *error)
{
    const object_table *all = &chosen->scene->objects;
    size_t steps = 0;
    while (steps + 1 < MOST_SWEEP_SIZES && sweep_size(steps) * 3 / 2 <= all->count)
        steps++;
    options->budget_ns /= (double)(steps + 1);
    bool ok = true;
    for (size_t step = 0; ok && step < steps; step++) {
        /* It borrows the cameras, and has no ids, which timing does not need. */
        fcull_scene smaller = {.views = chosen->scene->views};
        const selection cameras = {&smaller, chosen->cameras, chosen->count};
        ok = take_subset(all, sweep_size(step), &smaller.objects, error) &&
             bench_measure(&smaller, &cameras, options, &report->runs[report->run_count++], error);
        objects_free(&smaller.objects);
    }
    return ok;
}

size_t bench_overtakes_simd_at(const bench_report *report, const strategy *tree)
{
    size_t size = 0;
    for (size_t i = report->run_count; i-- > 0;) {
        const bench_run *run = &report->runs[i];
        const bench_result *flat = bench_result_of(run, &SIMD_STRATEGY);
        if (!flat ||
            samples_median(&bench_result_of(run, tree)->cull) >= samples_median(&flat->cull))
            break;
        size = run->objects;
    }
    return size;
}
