/* Everything that `bench` finds, and the forms that it is shown in. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_REPORT_H
#define FCULL_TOOL_COMMANDS_BENCH_REPORT_H

#include "tool/commands/bench/measure.h"

enum { MOST_SWEEP_SIZES = 16, MACHINE_TEXT_SIZE = 128, DIGEST_TEXT_SIZE = 17 };

typedef struct {
    char cpu[MACHINE_TEXT_SIZE], system[MACHINE_TEXT_SIZE];
    const char *compiler, *isa;
    unsigned cores, threads;
    char scene_digest[DIGEST_TEXT_SIZE]; /* of the bounds, rules and chosen cameras */
    bench_run runs[MOST_SWEEP_SIZES];    /* by size; the last is the whole scene */
    size_t run_count;
} bench_report;

static inline const bench_run *bench_whole_run(const bench_report *report)
{
    return &report->runs[report->run_count - 1];
}

/* Fills in all but the runs. */
void bench_describe(bench_report *report, const selection *chosen, const bench_options *options);

/* Adds runs on random subsets of the objects, about threefold apart, short of the whole scene. It
 * divides the options' budget between those runs and the one that is still to come. */
bool bench_sweep(bench_report *report, const selection *chosen, bench_options *options,
                 fcull_error *error);

/* The smallest size from which a strategy culls faster than flat SIMD at every size; else 0. */
size_t bench_overtakes_simd_at(const bench_report *report, const strategy *tree);

bool bench_print_text(FILE *out, const bench_report *report, table_style style,
                      const palette *colours, fcull_error *error);
bool bench_print_csv(FILE *out, const bench_report *report, fcull_error *error);
void bench_print_json(FILE *out, const bench_report *report);

/* An SVG of time per camera against size. */
void bench_draw_chart(FILE *out, const bench_report *report);

#endif
