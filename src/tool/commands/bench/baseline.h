/* Reads a report that was saved with `bench --format json`, for the gate. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_BASELINE_H
#define FCULL_TOOL_COMMANDS_BENCH_BASELINE_H

#include "tool/commands/bench/measure.h"

typedef struct {
    bench_run run;      /* the samples and counts of those cullers that are being run again */
    bool other_machine; /* it is from another CPU or instruction set */
} baseline;

/* Refuses a baseline for another scene, set of cameras or number of threads than `current`
 * describes, and one that leaves nothing to compare. Release its results whatever this returns. */
bool baseline_load(baseline *old, const char *path, const bench_report *current,
                   const bench_options *options, fcull_error *error);

#endif
