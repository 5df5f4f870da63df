#include "report/bench/baseline.h"

#include "formats/json/cursor.h"

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static bool says(const cJSON *object, const char *key, const char *expected)
{
    return text_equal(text_of(cJSON_GetStringValue(member(object, key))), text_of(expected));
}

static bool read_figure(const cJSON *item, double *value)
{
    *value = cJSON_GetNumberValue(item);
    return *value >= 0 && *value < 1e18;
}

/* The median is the figure of record; the samples say how steady it was. */
static bool read_timing(const cJSON *result, const char *median_key, const char *samples_key,
                        samples *taken)
{
    double median;
    const cJSON *item, *list = member(result, samples_key);
    if (!read_figure(member(result, median_key), &median) || !cJSON_IsArray(list))
        return false;
    cJSON_ArrayForEach (item, list) {
        if (taken->count == MOST_SAMPLES || !read_figure(item, &taken->values[taken->count++]))
            return false;
    }
    const double of_samples = samples_median(taken);
    for (size_t i = 0; i < taken->count && of_samples > 0; i++)
        taken->values[i] *= median / of_samples;
    return true;
}

static bool read_result(const cJSON *item, bench_result *result)
{
    double nodes, tested;
    if (!read_timing(item, "build_ns", "build_samples_ns", &result->build) ||
        !read_timing(item, "cull_ns_per_camera", "cull_samples_ns", &result->cull) ||
        !read_figure(member(item, "nodes_visited"), &nodes) ||
        !read_figure(member(item, "objects_tested"), &tested))
        return false;
    result->nodes_visited = (size_t)nodes;
    result->objects_tested = (size_t)tested;
    return samples_median(&result->cull) > 0;
}

static bool read_report(baseline *old, const cJSON *root, const bench_report *current,
                        fcull_error *error)
{
    const cJSON *item, *results = member(root, "results"), *machine = member(root, "machine");
    const char *digest = cJSON_GetStringValue(member(root, "scene_digest"));
    if (!cJSON_IsArray(results) || !digest)
        return fail(error, "this is not the output of fcull bench --format json");
    if (strcmp(digest, current->scene_digest) != 0)
        return fail(error, "it is for a different scene or cameras (digest %.20s, not %s)", digest,
                    current->scene_digest);
    old->same_machine = says(machine, "cpu", current->cpu) && says(machine, "isa", current->isa);
    cJSON_ArrayForEach (item, results) {
        if (cJSON_GetNumberValue(member(item, "threads")) != current->threads)
            return fail(error, "it was measured with another number of threads");
        for (size_t i = 0; i < STRATEGY_COUNT; i++) {
            if (!says(item, "strategy", STRATEGIES[i]->name) ||
                bench_result_of(&old->run, STRATEGIES[i]))
                continue;
            bench_result *result = &old->run.results[old->run.count++];
            result->strategy = STRATEGIES[i];
            if (!read_result(item, result))
                return fail(error, "the figures for %s are missing or damaged",
                            STRATEGIES[i]->name);
        }
    }
    return bench_result_of(&old->run, &SCALAR_STRATEGY) ||
           fail(error, "it lacks scalar, which the other strategies are measured against");
}

bool baseline_read(baseline *old, const input_file *input, const bench_report *current,
                   fcull_error *error)
{
    *old = (baseline){0};
    fcull_text text;
    if (!input_text(input, &text, error))
        return false;
    json_cursor start = json_open(input->name, text, error), end = start;
    if (!json_skip(&end, NULL) || (json_peek(&end) >= 0 && !json_syntax_error(&end, end.at)))
        return false;
    cJSON *root = json_parse(&start);
    const bool ok = root && (read_report(old, root, current, error) ||
                             fail_within(error, "baseline %s", input->name));
    cJSON_Delete(root);
    return ok;
}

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

static gate_outcome judge_change(table *rows, change found, double allowed, bool is_trusted)
{
    table_cell(rows, "%+.0f%%", 100 * (found.ratio - 1));
    if (found.range.high <= 1 + allowed)
        return GATE_PASSED;
    return found.range.low > 1 + allowed && is_trusted ? GATE_FAILED : GATE_INCONCLUSIVE;
}

static gate_outcome worse(gate_outcome a, gate_outcome b)
{
    return a > b ? a : b;
}

static gate_outcome compare_strategy(table *rows, const baseline *old, const bench_run *current,
                                     const strategy *compared, double allowed)
{
    static const char *const words[] = {"ok", "inconclusive", "SLOWER"};
    const bench_result *now = bench_result_of(current, compared);
    const bench_result *then = bench_result_of(&old->run, compared);
    const samples *now_scalar = &bench_result_of(current, &SCALAR_STRATEGY)->cull;
    const samples *then_scalar = &bench_result_of(&old->run, &SCALAR_STRATEGY)->cull;
    const change changes[] = {
        timing_change(&now->cull, now_scalar, &then->cull, then_scalar),
        timing_change(&now->build, now_scalar, &then->build, then_scalar),
        count_change(now->nodes_visited, then->nodes_visited),
        count_change(now->objects_tested, then->objects_tested),
    };
    gate_outcome outcome = GATE_PASSED;
    table_cell(rows, "%s", compared->name);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const bool is_timing = i < 2;
        outcome = worse(outcome,
                        judge_change(rows, changes[i], allowed, old->same_machine || !is_timing));
        if (is_timing)
            table_cell(rows, "±%.0f%%", 50 * (changes[i].range.high - changes[i].range.low));
    }
    table_cell(rows, "%s", words[outcome]);
    return outcome;
}

bool baseline_compare(FILE *out, const baseline *old, const bench_run *current, double allowed,
                      const palette *colours, gate_outcome *outcome, fcull_error *error)
{
    table rows = {.alignment = "lrrrrrrl"};
    table_header(&rows, "strategy|cull|noise|build|noise|nodes|tested|result");
    size_t compared = 0;
    *outcome = GATE_PASSED;
    for (size_t i = 0; i < current->count; i++) {
        const strategy *each = current->results[i].strategy;
        if (each->build && bench_result_of(&old->run, each)) {
            *outcome = worse(*outcome, compare_strategy(&rows, old, current, each, allowed));
            compared++;
        }
    }
    if (!compared) {
        string_list_free(&rows.cells);
        return fail(error, "the baseline shares no strategy with this run, apart from scalar");
    }
    fputs("\nAgainst the baseline, with times taken relative to scalar:\n\n", out);
    if (!table_print(&rows, out, TABLE_ALIGNED, colours, error))
        return false;
    if (*outcome == GATE_INCONCLUSIVE)
        fprintf(out, "\nInconclusive: %s.\n",
                old->same_machine ? "too noisy to tell; a longer --time may settle it"
                                  : "the baseline is from another CPU or instruction set");
    else
        fprintf(out, "\n%s%s%s more than %g%% slower.\n",
                *outcome == GATE_FAILED ? colours->bad : colours->good,
                *outcome == GATE_FAILED ? "FAILED: a strategy is" : "Passed: no strategy is",
                colours->reset, 100 * allowed);
    return true;
}
