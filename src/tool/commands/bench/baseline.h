/* Gates a run against a saved one. Times from different runs are never compared: only each
 * strategy's time as a share of scalar's in its own run, and the counts, which have no noise. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_BASELINE_H
#define FCULL_TOOL_COMMANDS_BENCH_BASELINE_H

#include "base/input.h"
#include "tool/commands/bench/report.h"

typedef struct {
    bench_run run;     /* its strategies, samples and counts */
    const char *doubt; /* why a slower time would prove nothing; NULL if it would */
} baseline;

/* Reads the output of `bench --format json`. Refuses one for another scene, set of cameras or
 * number of threads than `current` describes. */
bool baseline_read(baseline *old, const input_file *input, const bench_report *current,
                   fcull_error *error);

typedef enum { GATE_PASSED, GATE_INCONCLUSIVE, GATE_FAILED } gate_outcome;

/* `allowed` is a share: 0.1 lets a strategy be 10% slower. */
gate_outcome baseline_judge(const baseline *old, const bench_run *current, double allowed);

/* Shows what baseline_judge goes by. Fails if the two runs have nothing to compare. */
bool baseline_print(FILE *out, const baseline *old, const bench_run *current, double allowed,
                    const palette *colours, fcull_error *error);

#endif
