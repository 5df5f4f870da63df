#include "tool/commands/bench/baseline.h"

#include "text/json_cursor.h"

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
    if (!says(machine, "cpu", current->cpu) || !says(machine, "isa", current->isa))
        old->doubt = "the baseline is from another CPU or instruction set";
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
