/* Judges a run against a saved one. Times from different runs are never compared: only each
 * strategy's time as a share of the reference's in its own run, and the counts, which have no
 * noise. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_GATE_H
#define FCULL_TOOL_COMMANDS_BENCH_GATE_H

#include "tool/commands/bench/report.h"

enum {
    /* A machine can run vector code slowly for seconds on end, with no noise to show for it. So a
     * time fails only if it is still too slow after this many rounds. */
    ROUNDS_TO_FAIL = 3,
    /* CPUs differ in how far their vector code outruns scalar code. Against another CPU's
     * baseline, a time may be this many times what is otherwise allowed. */
    OTHER_MACHINE_FACTOR = 2,
};

/* Both runs include the reference. */
typedef struct {
    const bench_run *baseline, *current;
    double allowed;     /* a share: 0.15 lets a strategy be 15% slower */
    bool other_machine; /* the baseline is from another CPU or instruction set */
} gate;

/* From best to worst. */
typedef enum { GATE_PASSED, GATE_UNDECIDED, GATE_FAILED } gate_outcome;

/* The worst outcome of the strategies that are in both runs. More rounds may decide it. */
gate_outcome gate_judge(const gate *rules);

/* Shows what gate_judge goes by, and names the strategies that the baseline lacks. */
bool gate_print(FILE *out, const gate *rules, const palette *colours, fcull_error *error);

#endif
