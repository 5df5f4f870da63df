/* bench --occlusion. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_OCCLUSION_H
#define FCULL_TOOL_COMMANDS_BENCH_OCCLUSION_H

#include "tool/commands/bench/report.h"

typedef struct {
    const selection *chosen;
    const fcull_occlusion *occlusion;
    double round_ns;        /* it times every camera at least once, however long that takes */
    unsigned other_threads; /* for verifying; the timing is on one */
    fcull_progress progress;
} occlusion_bench;

/* Verifies the stage and times it. `result` must be all zeros. Its `objects_tested` becomes the
 * number that the frusta keep, and its `visible` the number that are left. */
bool bench_occlusion(const occlusion_bench *bench, bench_result *result, fcull_error *error);

#endif
