#include "tool/cli/job.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tool/cli/file_guard.h"
#include "tool/cli/terminal.h"

static const char *strategy_choice(size_t i)
{
    if (i == 0)
        return "auto";
    return i <= fcull_strategy_count() ? fcull_strategy(i - 1).name : NULL;
}

static const char *isa_choice(size_t i)
{
    return i == 0 ? "auto" : fcull_isa_name(i - 1);
}

const option_spec OPTION_DEPTH_RANGE = {
    .name = "depth-range",
    .value = "N,F",
    .help = "NDC depth at the near and far plane, where a file gives none"};
const option_spec OPTION_ASPECT = {
    .name = "aspect",
    .value = "A",
    .help = "width over height, as 1.5 or 16:9, where a file gives none"};
const option_spec OPTION_PAD = {
    .name = "pad", .value = "D", .help = "add this distance to every object's padding"};
const option_spec OPTION_LIGHTS = {.name = "lights",
                                   .help = "add a camera for each glTF light's shadow volume"};
const option_spec OPTION_STRICT = {.name = "strict", .help = "make a warning an error"};
const option_spec OPTION_THREADS = {.name = "threads", .value = "N", .help = "threads to use"};
const option_spec OPTION_CAMERA = {
    .name = "camera", .value = "NAME", .help = "only this camera, or glob; may be repeated"};
const option_spec OPTION_SHARD = {
    .name = "shard", .value = "K/N", .help = "only the K-th of N consecutive runs of cameras"};
const option_spec OPTION_STRATEGY = {
    .name = "strategy", .value = "NAME", .help = "how to cull", .choice = strategy_choice};
const option_spec OPTION_STRATEGIES = {.name = "strategy",
                                       .value = "LIST",
                                       .help = "only these, separated by commas",
                                       .choice = strategy_choice};
const option_spec OPTION_ISA = {
    .name = "isa", .value = "NAME", .help = "instruction set", .choice = isa_choice};

/* Returns how many of two finite numbers the text is, or 0 if it is anything else. */
static int parse_pair(const char *text, const char *separators, double pair[2])
{
    for (int i = 0; i < 2; i++) {
        char *end;
        pair[i] = strtod(text, &end);
        if (end == text || !isfinite(pair[i]) || (*end && !strchr(separators, *end)))
            return 0;
        if (!*end)
            return i + 1;
        text = end + 1;
    }
    return 0;
}

static bool read_load_options(const invocation *call, fcull_load_options *options)
{
    const char *depth = option_text(call, &OPTION_DEPTH_RANGE);
    double *range = options->depth_range;
    if (depth && (parse_pair(depth, ",", range) != 2 || range[0] == range[1]))
        return fail(call->error, "--depth-range needs two different numbers, such as -1,1 or 0,1");
    const char *aspect = option_text(call, &OPTION_ASPECT);
    double sides[2] = {0, 1};
    if (aspect && !(parse_pair(aspect, ":/", sides) && sides[0] > 0 && sides[1] > 0))
        return fail(call->error, "--aspect needs a positive number or ratio, such as 1.5 or 16:9");
    options->aspect = sides[0] / sides[1];
    options->lights = option_text(call, &OPTION_LIGHTS);
    size_t threads = usable_cores();
    const bool ok = option_number(call, &OPTION_PAD, 0, HUGE_VAL, &options->padding) &&
                    option_count(call, &OPTION_THREADS, 1, MAX_THREADS, &threads);
    options->threads = (unsigned)threads;
    return ok;
}

static bool read_shard(const invocation *call, double shard[2])
{
    const char *text = option_text(call, &OPTION_SHARD);
    shard[0] = shard[1] = 1;
    return !text ||
           (parse_pair(text, "/", shard) == 2 && shard[0] >= 1 && shard[0] <= shard[1] &&
            shard[1] <= UINT32_MAX && shard[0] == floor(shard[0]) && shard[1] == floor(shard[1])) ||
           fail(call->error, "--shard needs K/N with K from 1 to N, such as 2/8");
}

static void count_warning(void *context, const char *message)
{
    ++*(size_t *)context;
    print_warning(message);
}

static bool load(const invocation *call, scene_job *job)
{
    size_t warnings = 0, ignored;
    fcull_load_options options = {.warn = count_warning,
                                  .warn_context = &warnings,
                                  .check_file = guard_loaded_file,
                                  .check_file_context = (void *)call};
    if (!read_load_options(call, &options) || !option_choice(call, &OPTION_STRATEGY, &ignored) ||
        !fcull_isa_find(option_text(call, &OPTION_ISA), call->error))
        return false;
    if (!call->operand_count)
        return fail(call->error,
                    "%s needs a scene file, or - for standard input; see fcull %s --help",
                    call->command->name, call->command->name);
    job->threads = options.threads;
    job->scene = fcull_scene_load(call->operands, call->operand_count, &options, call->error);
    return job->scene && (!warnings || !option_text(call, &OPTION_STRICT) ||
                          fail(call->error, "--strict makes a warning an error"));
}

static bool select_cameras(const invocation *call, scene_job *job)
{
    const char **patterns = allocate_zeroed(call->given_count + 1, sizeof *patterns);
    if (!patterns)
        return fail_memory(call->error);
    size_t count = 0;
    for (size_t i = 0; i < call->given_count; i++) {
        if (call->given[i].option == &OPTION_CAMERA)
            patterns[count++] = call->given[i].value;
    }
    const bool ok = selection_make(&job->cameras, job->scene, patterns, count, call->error);
    release(patterns);
    return ok;
}

static bool prepare(const invocation *call, unsigned needs, scene_job *job)
{
    double shard[2];
    if (!read_shard(call, shard) || !load(call, job))
        return false;
    job->shard = (size_t)shard[0];
    if (needs & NEED_CAMERAS) {
        if (!select_cameras(call, job))
            return false;
        selection_shard(&job->cameras, job->shard, (size_t)shard[1]);
    }
    if (needs & NEED_OBJECTS && !fcull_object_count(job->scene))
        return fail(call->error, "the scene has no objects, so %s would prove nothing",
                    call->command->name);
    if (!(needs & NEED_CULLER))
        return true;
    const fcull_index_options options = {option_text(call, &OPTION_STRATEGY),
                                         option_text(call, &OPTION_ISA),
                                         max_size(job->cameras.count, 1), job->threads};
    job->culler = fcull_culler_create(NULL, job->scene, &options, call->error);
    return job->culler;
}

outcome with_scene(invocation *call, unsigned needs,
                   outcome (*work)(invocation *call, scene_job *job, void *settings),
                   void *settings)
{
    scene_job job = {0};
    const outcome result = prepare(call, needs, &job) ? work(call, &job, settings) : TROUBLE;
    const int write_failure = errno; /* output_close reports it */
    fcull_culler_free(job.culler);
    selection_free(&job.cameras);
    fcull_scene_free(job.scene);
    errno = write_failure;
    return result;
}

/* Fills in `types[i]` for each strategy i in a list of names that commas separate. */
static bool mark_strategies(const char *list, const scene_job *job, fcull_culler_type *types,
                            fcull_error *error)
{
    for (const char *rest = list;; rest++) {
        rest += strspn(rest, " ");
        const size_t length = strcspn(rest, ",");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        const fcull_index_options named = {.strategy = name, .queries = job->cameras.count};
        size_t found;
        if (!fcull_strategy_find(job->scene, &named, &found, error))
            return false;
        types[found] = fcull_strategy(found);
        rest += length;
        if (!*rest)
            return true;
    }
}

fcull_culler_type *job_strategies(const invocation *call, const scene_job *job, size_t *count)
{
    const char *list = option_text(call, &OPTION_STRATEGIES);
    fcull_culler_type *types = allocate_zeroed(fcull_strategy_count(), sizeof *types);
    if (!types) {
        (void)fail_memory(call->error);
        return NULL;
    }
    if (list && !mark_strategies(list, job, types, call->error)) {
        release(types);
        return NULL;
    }
    *count = 0;
    for (size_t i = 0; i < fcull_strategy_count(); i++) {
        if (!list || types[i].name)
            types[(*count)++] = fcull_strategy(i);
    }
    return types;
}
