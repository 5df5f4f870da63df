#include "tool/commands/bench/baseline.h"

#include "base/input.h"
#include "base/memory.h"
#include "text/json_values.h"

/* The largest count that a double holds exactly. */
static const uint64_t MAX_COUNT = (uint64_t)1 << 53;

static bool read_time(const cJSON *item, const char *what, double *ns, fcull_error *error)
{
    if (!json_as_number(item, what, FINITE, ns, error))
        return false;
    return *ns > 0 || fail(error, "%s must be positive", what);
}

/* The median is the figure of record, which a user may have edited. The samples are scaled to it,
 * and say how steady it was. */
static bool read_timing(const cJSON *result, const char *median_key, const char *samples_key,
                        samples *taken, fcull_error *error)
{
    const cJSON *item, *list = json_get(result, samples_key);
    double median;
    if (!read_time(json_get(result, median_key), median_key, &median, error) ||
        !json_as_list(list, samples_key, error))
        return false;
    cJSON_ArrayForEach (item, list) {
        if (taken->count == MAX_SAMPLES)
            return fail(error, "%s has more than %d samples", samples_key, MAX_SAMPLES);
        if (!read_time(item, samples_key, &taken->values[taken->count++], error))
            return false;
    }
    if (!taken->count)
        return fail(error, "%s is empty", samples_key);
    const double scale = median / samples_median(taken);
    for (size_t i = 0; i < taken->count; i++)
        taken->values[i] *= scale;
    return true;
}

static bool read_result(const cJSON *item, const fcull_culler_type *type, unsigned threads,
                        bench_result *result, fcull_error *error)
{
    const bool has_counts = !fcull_plugin_describe(type);
    uint64_t its_threads, nodes = 0, tested = 0;
    uint64_t cameras_timed = MAX_COUNT; /* if it does not say, all that the others were timed on */
    if (!json_as_count(json_get(item, "threads"), "threads", MAX_COUNT, &its_threads, error) ||
        !json_get_count(item, "cameras_timed", MAX_COUNT, &cameras_timed, error))
        return false;
    if (has_counts && (!json_as_count(json_get(item, "nodes_visited"), "nodes_visited", MAX_COUNT,
                                      &nodes, error) ||
                       !json_as_count(json_get(item, "objects_tested"), "objects_tested", MAX_COUNT,
                                      &tested, error)))
        return false;
    if (its_threads != threads)
        return fail(error, "it was measured with another number of threads");
    result->name = type->name;
    result->nodes_visited = (size_t)nodes;
    result->objects_tested = (size_t)tested;
    result->cameras_timed = (size_t)cameras_timed;
    if (type->builds && !read_timing(item, "build_ns", "build_samples_ns", &result->build, error))
        return false;
    return read_timing(item, "cull_ns_per_camera", "cull_samples_ns", &result->cull, error);
}

static bool says(const cJSON *object, const char *key, const char *expected)
{
    const char *found = cJSON_GetStringValue(json_get(object, key));
    return found && strcmp(found, expected) == 0;
}

static const cJSON *find_result(const cJSON *results, const char *name)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, results) {
        if (says(item, "strategy", name))
            return item;
    }
    return NULL;
}

/* A report that does not say how many cameras it counted has counted them all. */
static bool read_camera_counts(baseline *old, const cJSON *root, const bench_options *options,
                               fcull_error *error)
{
    uint64_t timed = options->cameras.timed, counted = FCULL_MAX_CAMERAS;
    if (!json_get_count(root, "cameras_timed", FCULL_MAX_CAMERAS, &timed, error) ||
        !json_get_count(root, "cameras_counted", FCULL_MAX_CAMERAS, &counted, error))
        return false;
    const size_t reference = bench_result_of(&old->run, REFERENCE)->cameras_timed;
    if (!timed || !counted || !reference)
        return fail(error, "cameras_timed and cameras_counted must be positive");
    old->cameras =
        (camera_counts){.timed = (size_t)timed, .reference = reference, .counted = (size_t)counted};
    return true;
}

static bool read_report(baseline *old, const cJSON *root, const bench_report *current,
                        const bench_options *options, fcull_error *error)
{
    const cJSON *results = json_get(root, "results"), *machine = json_get(root, "machine");
    const char *digest = NULL;
    if (!json_get_string(root, "scene_digest", &digest, error))
        return false;
    if (!cJSON_IsArray(results) || !digest)
        return fail(error, "this is not the output of fcull bench --format json");
    if (strcmp(digest, current->scene_digest) != 0)
        return fail(error, "it is for a different scene or cameras (digest %.20s, not %s)", digest,
                    current->scene_digest);
    old->other_machine = !says(machine, "cpu", current->cpu) || !says(machine, "isa", current->isa);
    old->run.results = allocate_zeroed(options->type_count, sizeof *old->run.results);
    if (!old->run.results)
        return fail_memory(error);
    for (size_t i = 0; i < options->type_count; i++) {
        const fcull_culler_type *type = &options->types[i];
        const cJSON *item = find_result(results, type->name);
        if (!item)
            continue;
        if (!read_result(item, type, threads_for(options, type),
                         &old->run.results[old->run.count++], error))
            return fail_within(error, "%s", type->name);
    }
    if (!bench_result_of(&old->run, REFERENCE))
        return fail(error,
                    "it lacks " REFERENCE ", which the other strategies are measured against");
    if (old->run.count < 2)
        return fail(error, "it shares no strategy or plug-in with this run, apart from " REFERENCE);
    return read_camera_counts(old, root, options, error);
}

/* Returns NULL on failure. */
static cJSON *parse_file(const input_file *input, fcull_error *error)
{
    fcull_text text;
    if (!input_text(input, &text, error))
        return NULL;
    json_cursor cursor = json_open(input->name, text, error);
    cJSON *root = json_check_and_parse(&cursor);
    if (!root || json_peek(&cursor) < 0)
        return root;
    json_syntax_error(&cursor, cursor.at);
    cJSON_Delete(root);
    return NULL;
}

bool baseline_load(baseline *old, const char *path, const bench_report *current,
                   const bench_options *options, fcull_error *error)
{
    *old = (baseline){0};
    input_file input;
    if (!input_open(&input, path, error))
        return false;
    cJSON *root = parse_file(&input, error);
    input_close(&input);
    if (!root)
        return false;
    const bool ok = read_report(old, root, current, options, error);
    cJSON_Delete(root);
    return ok || fail_within(error, "baseline %s", input.name);
}
