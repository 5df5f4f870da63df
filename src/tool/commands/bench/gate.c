#include "tool/commands/bench/gate.h"

#include <math.h>

/* How many standard errors a ratio must be from the limit for the gate to decide. */
static const double STANDARD_ERRORS = 2;

/* However many samples it has, a time differs between runs by about this share. */
static const double RUN_TO_RUN_ERROR = 0.01;

typedef struct {
    double time;
    double error; /* the standard error of its logarithm, which is near that share of the time */
} estimate;

/* Interference only ever adds time, so the estimate is the lower quartile, and its error comes
 * from the scatter of the faster half. The constants are those of a normal distribution. */
static estimate estimate_time(const samples *taken)
{
    const double deviations_below_median = 1.28; /* of the tenth percentile */
    const double quartile_error = 1.36;          /* in deviations, times the root of the count */
    const double deviation =
        log(samples_median(taken) / samples_quantile(taken, 0.1)) / deviations_below_median;
    const double error = quartile_error * deviation / sqrt((double)taken->count);
    return (estimate){.time = samples_quantile(taken, 0.25),
                      .error = hypot(error, RUN_TO_RUN_ERROR)};
}

/* The errors of the two are taken to be independent. */
static estimate divide(estimate a, estimate b)
{
    return (estimate){.time = a.time / b.time, .error = hypot(a.error, b.error)};
}

static estimate relative_time(const samples *taken, const bench_run *run)
{
    return divide(estimate_time(taken), estimate_time(&bench_result_of(run, REFERENCE)->cull));
}

typedef struct {
    double ratio; /* of now to the baseline */
    double noise; /* the true ratio may be this many times more or less; 1 for a count */
    gate_outcome outcome;
} change;

static double allowed_time_ratio(const gate *rules)
{
    return (1 + rules->allowed) * (rules->other_machine ? OTHER_MACHINE_FACTOR : 1);
}

static change time_change(const gate *rules, const samples *now, const samples *then)
{
    if (!now->count && !then->count) /* the strategy builds nothing */
        return (change){.ratio = 1, .noise = 1, .outcome = GATE_PASSED};
    const estimate ratio =
        divide(relative_time(now, rules->current), relative_time(then, rules->baseline));
    change found = {.ratio = ratio.time,
                    .noise = exp(STANDARD_ERRORS * ratio.error),
                    .outcome = GATE_UNDECIDED};
    const double limit = allowed_time_ratio(rules);
    if (found.ratio * found.noise <= limit)
        found.outcome = GATE_PASSED;
    else if (found.ratio / found.noise > limit && rules->current->rounds >= ROUNDS_TO_FAIL)
        found.outcome = GATE_FAILED;
    return found;
}

static change count_change(const gate *rules, size_t now, size_t then)
{
    const double ratio = fmax((double)now, 1) / fmax((double)then, 1);
    return (change){.ratio = ratio,
                    .noise = 1,
                    .outcome = ratio > 1 + rules->allowed ? GATE_FAILED : GATE_PASSED};
}

static gate_outcome worse_of(gate_outcome a, gate_outcome b)
{
    return a > b ? a : b;
}

typedef struct {
    change cull, build, nodes, tested;
    gate_outcome outcome;
} changes;

static changes compare(const gate *rules, const bench_result *now, const bench_result *then)
{
    changes found = {
        .cull = time_change(rules, &now->cull, &then->cull),
        .build = time_change(rules, &now->build, &then->build),
        .nodes = count_change(rules, now->nodes_visited, then->nodes_visited),
        .tested = count_change(rules, now->objects_tested, then->objects_tested),
    };
    /* A plug-in may build next to nothing, and the time of that is all noise. */
    if (now->is_plugin && samples_median(&now->build) < samples_median(&now->cull))
        found.build.outcome = GATE_PASSED;
    found.outcome = worse_of(worse_of(found.cull.outcome, found.build.outcome),
                             worse_of(found.nodes.outcome, found.tested.outcome));
    return found;
}

gate_outcome gate_judge(const gate *rules)
{
    gate_outcome worst = GATE_PASSED;
    for (size_t i = 0; i < rules->current->count; i++) {
        const bench_result *now = &rules->current->results[i];
        const bench_result *then = bench_result_of(rules->baseline, now->name);
        if (then && !is_reference_result(now))
            worst = worse_of(worst, compare(rules, now, then).outcome);
    }
    return worst;
}

static void ratio_cell(table *rows, const change *found)
{
    table_cell(rows, "%+.0f%%", 100 * (found->ratio - 1));
}

static void time_cells(table *rows, const change *found)
{
    ratio_cell(rows, found);
    table_cell(rows, "±%.0f%%", 100 * found->ratio * (found->noise - 1 / found->noise) / 2);
}

static bool print_changes(FILE *out, const gate *rules, const palette *colours, fcull_error *error)
{
    static const char *const words[] = {
        [GATE_PASSED] = "ok", [GATE_UNDECIDED] = "undecided", [GATE_FAILED] = "SLOWER"};
    table rows = {.alignment = "lrrrrrrl"};
    table_cells(&rows, "strategy|cull|noise|build|noise|nodes|tested|result");
    for (size_t i = 0; i < rules->current->count; i++) {
        const bench_result *now = &rules->current->results[i];
        const bench_result *then = bench_result_of(rules->baseline, now->name);
        if (is_reference_result(now))
            continue;
        table_cell(&rows, "%s", now->name);
        if (!then) {
            table_cells(&rows, "-|-|-|-|-|-|not in the baseline");
            continue;
        }
        const changes found = compare(rules, now, then);
        time_cells(&rows, &found.cull);
        time_cells(&rows, &found.build);
        if (now->is_plugin) {
            table_cells(&rows, "-|-");
        } else {
            ratio_cell(&rows, &found.nodes);
            ratio_cell(&rows, &found.tested);
        }
        table_cell(&rows, "%s", words[found.outcome]);
    }
    return table_print(&rows, out, TABLE_ALIGNED, colours, error);
}

bool gate_print(FILE *out, const gate *rules, const palette *colours, fcull_error *error)
{
    const unsigned rounds = rules->current->rounds;
    fprintf(out,
            "\nAgainst the baseline, after %u round%s, with times taken relative to " REFERENCE
            ":\n\n",
            rounds, plural(rounds));
    if (!print_changes(out, rules, colours, error))
        return false;
    fputc('\n', out);
    const double percent = 100 * (allowed_time_ratio(rules) - 1);
    if (rules->other_machine)
        fprintf(out,
                "The baseline is from another CPU or instruction set, so times may grow by %g%%.\n",
                percent);
    if (rules->current->objects_moving)
        fputs("The times of --moving are not compared.\n", out);
    switch (gate_judge(rules)) {
    case GATE_PASSED:
        fprintf(out, "%sPassed:%s no culler in the baseline is more than %g%% slower.\n",
                colours->good, colours->reset, percent);
        break;
    case GATE_UNDECIDED:
        fprintf(out, "%sUndecided:%s a time is within its noise of %g%% slower.\n", colours->bad,
                colours->reset, percent);
        break;
    case GATE_FAILED:
        fprintf(out,
                "%sFAILED:%s a culler is slower, or does more work, by more than is allowed.\n",
                colours->bad, colours->reset);
        break;
    }
    return true;
}
