/* The sweep: the same cameras on ever larger subsets of the objects. */
#include "base/memory.h"
#include "tool/analysis/statistics.h"
#include "tool/commands/bench/measure.h"

/* 100, 300, 1,000, 3,000 and so on. */
static size_t sweep_size(size_t step)
{
    size_t size = step % 2 ? 300 : 100;
    for (size_t decade = 0; decade < step / 2; decade++)
        size *= 10;
    return size;
}

size_t sweep_size_count(size_t objects)
{
    /* A size above two thirds of the whole would add little to the whole scene's own run. */
    size_t count = 0;
    while (count + 1 < MAX_SWEEP_SIZES && sweep_size(count) * 3 / 2 <= objects)
        count++;
    return count;
}

static fcull_scene *random_subset(const fcull_scene *scene, size_t count, fcull_error *error)
{
    uint32_t *objects = allocate(count, sizeof *objects);
    if (!objects) {
        (void)fail_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        objects[i] = (uint32_t)stratified_sample(i, count, fcull_object_count(scene), 0);
    fcull_scene *subset = fcull_scene_subset(scene, objects, count, error);
    release(objects);
    return subset;
}

bool bench_sweep(bench_report *report, const selection *chosen, const bench_options *options,
                 fcull_error *error)
{
    const size_t steps = sweep_size_count(fcull_object_count(chosen->scene));
    for (size_t step = 0; step < steps; step++) {
        fcull_scene *subset = random_subset(chosen->scene, sweep_size(step), error);
        if (!subset)
            return false;
        /* Each size gets the cameras that its share of the time allows, or the whole scene's. */
        bench_options sized = *options;
        sized.cameras =
            choose_camera_counts(sweep_size(step), affordable_tests(options, options->round_ns));
        sized.cameras.timed = max_size(sized.cameras.timed, options->cameras.timed);
        session s;
        bench_run *run = &report->runs[report->run_count++];
        const bool ok = session_open(&s, subset, chosen, &sized, run, error) &&
                        session_count_timed(&s) && session_time(&s);
        session_close(&s);
        fcull_scene_free(subset);
        if (!ok)
            return false;
    }
    return true;
}
