/* Reads a report that was saved with `bench --format json`, for the gate. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_BASELINE_H
#define FCULL_TOOL_COMMANDS_BENCH_BASELINE_H

#include "tool/commands/bench/measure.h"

typedef struct {
    bench_run run;         /* the samples and counts of those cullers that are being run again */
    camera_counts cameras; /* how many it used, which the run must use too */
    bool other_machine;    /* it is from another CPU or instruction set */
} baseline;

/* Refuses a baseline for another scene or set of cameras than `current` describes, or another
 * number of threads than the options give, and one that leaves nothing to compare. Release its
 * results whatever this returns. */
bool baseline_load(baseline *old, const char *path, const bench_report *current,
                   const bench_options *options, fcull_error *error);

#endif
