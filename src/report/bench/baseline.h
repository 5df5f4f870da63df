/* Gates a run against a saved one. Times from different runs are never compared: only each
 * strategy's time as a share of scalar's in its own run, and the counts, which have no noise. */
#ifndef FCULL_REPORT_BENCH_BASELINE_H
#define FCULL_REPORT_BENCH_BASELINE_H

#include "base/input.h"
#include "report/bench/report.h"

typedef struct {
    bench_run run;     /* its strategies, samples and counts */
    bool same_machine; /* the CPU and the instruction set */
} baseline;

/* Reads the output of `bench --format json`. Refuses one for another scene, set of cameras or
 * number of threads than `current` describes. */
bool baseline_read(baseline *old, const input_file *input, const bench_report *current,
                   fcull_error *error);

typedef enum { GATE_PASSED, GATE_INCONCLUSIVE, GATE_FAILED } gate_outcome;

/* `allowed` is a share: 0.1 lets a strategy be 10% slower. */
bool baseline_compare(FILE *out, const baseline *old, const bench_run *current, double allowed,
                      const palette *colours, gate_outcome *outcome, fcull_error *error);

#endif
