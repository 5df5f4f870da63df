/* Times strategies side by side on one scene. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_MEASURE_H
#define FCULL_TOOL_COMMANDS_BENCH_MEASURE_H

#include "cull/strategy.h"
#include "tool/analysis/comparison.h"
#include "tool/commands/bench/samples.h"

typedef struct {
    const strategy *strategies[STRATEGY_COUNT];
    size_t strategy_count;
    const char *isa;
    unsigned threads;       /* for what is timed */
    unsigned other_threads; /* for verifying */
    double budget_ns;
    double moving_share; /* of the objects, each frame; 0 for none */
    progress progress;
} bench_options;

typedef struct {
    const strategy *strategy;
    const char *isa;
    samples build, cull, refit; /* `cull` is per camera */
    size_t index_bytes;
    size_t visible, nodes_visited, objects_tested; /* totals over all cameras */
    bool verified;
} bench_result;

typedef struct {
    size_t objects, cameras, cameras_timed, objects_moving;
    bench_result results[STRATEGY_COUNT];
    size_t count;
} bench_run;

/* `scene` is the selection's. It is changed if objects are to move. */
bool bench_measure(fcull_scene *scene, const selection *chosen, const bench_options *options,
                   bench_run *run, fcull_error *error);

/* NULL if the strategy was not run. */
const bench_result *bench_result_of(const bench_run *run, const strategy *wanted);

/* How many cameras it takes for `result`, build included, to beat `rival`; 0 if none do. */
size_t bench_cameras_to_repay(const bench_result *result, const bench_result *rival);

/* On one thread this is CPU time, which other processes do not add to. */
double bench_clock_ns(const bench_options *options);

/* Moves objects frame by frame, timing each index's refit. */
bool bench_moving(fcull_scene *scene, fcull_index *const *indexes, const bench_options *options,
                  bench_run *run, fcull_error *error);

/* The `i`-th of `count` distinct numbers below `total`, spread evenly but not regularly. */
size_t spread_sample(size_t i, size_t count, size_t total, uint64_t seed);

#endif
