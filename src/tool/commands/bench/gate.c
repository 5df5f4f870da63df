#include "tool/commands/bench/baseline.h"

/* A ratio of new to old, and the range that noise leaves it in. */
typedef struct {
    double ratio;
    interval range;
} change;

/* The four drifts are taken to be independent. A busy neighbour on the core can slow vector code
 * more than scalar for most of a run, with little drift; so the fastest samples must agree too. */
static change timing_change(const samples *now, const samples *now_scalar, const samples *then,
                            const samples *then_scalar)
{
    const samples *const all[] = {now, now_scalar, then, then_scalar};
    double variance = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        const interval drift = samples_drift(all[i]);
        variance += pow(log(drift.high / drift.low) / 2, 2);
    }
    const double noise = exp(sqrt(variance));
    const double ratio = samples_median(now) / samples_median(now_scalar) /
                         (samples_median(then) / samples_median(then_scalar));
    const double at_best = samples_least(now) / samples_least(now_scalar) /
                           (samples_least(then) / samples_least(then_scalar));
    return (change){ratio, {lesser(at_best, ratio / noise), greater(at_best, ratio * noise)}};
}

static change count_change(size_t now, size_t then)
{
    const double ratio = now == then ? 1 : (double)now / (double)max_size(then, 1);
    return (change){ratio, {ratio, ratio}};
}

enum { TIMINGS = 2, CHANGES = 4 };

/* The changes in cull time, build time, nodes and objects. False if there is nothing to compare. */
static bool find_changes(const baseline *old, const bench_run *current, size_t result,
                         change found[CHANGES])
{
    const bench_result *now = &current->results[result];
    const bench_result *then = bench_result_of(&old->run, now->strategy);
    if (!then || !now->strategy->build)
        return false;
    const samples *now_scalar = &bench_result_of(current, &SCALAR_STRATEGY)->cull;
    const samples *then_scalar = &bench_result_of(&old->run, &SCALAR_STRATEGY)->cull;
    found[0] = timing_change(&now->cull, now_scalar, &then->cull, then_scalar);
    found[1] = timing_change(&now->build, now_scalar, &then->build, then_scalar);
    found[2] = count_change(now->nodes_visited, then->nodes_visited);
    found[3] = count_change(now->objects_tested, then->objects_tested);
    return true;
}

static gate_outcome judge_changes(const change found[CHANGES], const baseline *old, double allowed)
{
    gate_outcome outcome = GATE_PASSED;
    for (size_t i = 0; i < CHANGES; i++) {
        if (found[i].range.low > 1 + allowed && (i >= TIMINGS || !old->doubt))
            return GATE_FAILED;
        if (!(found[i].range.high <= 1 + allowed))
            outcome = GATE_INCONCLUSIVE;
    }
    return outcome;
}

gate_outcome baseline_judge(const baseline *old, const bench_run *current, double allowed)
{
    gate_outcome worst = GATE_PASSED;
    for (size_t i = 0; i < current->count; i++) {
        change found[CHANGES];
        const gate_outcome outcome =
            find_changes(old, current, i, found) ? judge_changes(found, old, allowed) : GATE_PASSED;
        worst = outcome > worst ? outcome : worst;
    }
    return worst;
}

bool baseline_print(FILE *out, const baseline *old, const bench_run *current, double allowed,
                    const palette *colours, fcull_error *error)
{
    static const char *const words[] = {"ok", "inconclusive", "SLOWER"};
    table rows = {.alignment = "lrrrrrrl"};
    for (size_t result = 0; result < current->count; result++) {
        change found[CHANGES];
        if (!find_changes(old, current, result, found))
            continue;
        if (!rows.cells.count)
            table_header(&rows, "strategy|cull|noise|build|noise|nodes|tested|result");
        table_cell(&rows, "%s", current->results[result].strategy->name);
        for (size_t i = 0; i < CHANGES; i++) {
            table_cell(&rows, "%+.0f%%", 100 * (found[i].ratio - 1));
            if (i < TIMINGS)
                table_cell(&rows, "±%.0f%%", 50 * (found[i].range.high - found[i].range.low));
        }
        table_cell(&rows, "%s", words[judge_changes(found, old, allowed)]);
    }
    if (!rows.cells.count && !rows.failed)
        return fail(error, "the baseline shares no strategy with this run, apart from scalar");
    fputs("\nAgainst the baseline, with times taken relative to scalar:\n\n", out);
    if (!table_print(&rows, out, TABLE_ALIGNED, colours, error))
        return false;
    const gate_outcome outcome = baseline_judge(old, current, allowed);
    if (outcome == GATE_INCONCLUSIVE)
        fprintf(out, "\nInconclusive: %s.\n",
                old->doubt ? old->doubt : "too noisy to tell; a longer --time may settle it");
    else
        fprintf(out, "\n%s%s%s more than %g%% slower.\n",
                outcome == GATE_FAILED ? colours->bad : colours->good,
                outcome == GATE_FAILED ? "FAILED: a strategy is" : "Passed: no strategy is",
                colours->reset, 100 * allowed);
    return true;
}
