#include "tool/cli/job.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "cull/isa.h"
#include "tool/cli/terminal.h"

static const char *strategy_choice(size_t i)
{
    return i == 0 ? "auto" : i <= STRATEGY_COUNT ? STRATEGIES[i - 1]->name : NULL;
}

static const char *isa_choice(size_t i)
{
    return i == 0 ? "auto" : i <= ISA_COUNT ? ISAS[i - 1].name : NULL;
}

const option_spec OPTION_DEPTH_RANGE = {
    "depth-range", "N,F", "NDC depth at the near and far plane, where a file gives none", NULL, 0};
const option_spec OPTION_ASPECT = {
    "aspect", "A", "width over height, as 1.5 or 16:9, where a file gives none", NULL, 0};
const option_spec OPTION_PAD = {"pad", "D", "add this distance to every object's padding", NULL, 0};
const option_spec OPTION_LIGHTS = {"lights", NULL,
                                   "add a camera for each glTF light's shadow volume", NULL, 0};
const option_spec OPTION_STRICT = {"strict", NULL, "make a warning an error", NULL, 0};
const option_spec OPTION_THREADS = {"threads", "N", "threads to use", NULL, 0};
const option_spec OPTION_CAMERA = {"camera", "NAME", "only this camera, or glob; may be repeated",
                                   NULL, 0};
const option_spec OPTION_SHARD = {"shard", "K/N", "only the K-th of N consecutive runs of cameras",
                                  NULL, 0};
const option_spec OPTION_STRATEGY = {"strategy", "NAME", "how to cull", strategy_choice, 0};
const option_spec OPTION_STRATEGIES = {"strategy", "LIST", "only these, separated by commas",
                                       strategy_choice, 0};
const option_spec OPTION_ISA = {"isa", "NAME", "instruction set", isa_choice, 0};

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
    fcull_load_options options = {.warn = count_warning, .warn_context = &warnings};
    if (!read_load_options(call, &options) || !option_choice(call, &OPTION_STRATEGY, &ignored) ||
        !isa_named(option_text(call, &OPTION_ISA), call->error))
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
    if (needs & NEED_OBJECTS && !job->scene->objects.count)
        return fail(call->error, "the scene has no objects, so %s would prove nothing",
                    call->command->name);
    if (!(needs & NEED_INDEX))
        return true;
    const fcull_index_options options = {option_text(call, &OPTION_STRATEGY),
                                         option_text(call, &OPTION_ISA),
                                         max_size(job->cameras.count, 1), job->threads};
    job->index = fcull_index_build(job->scene, &options, call->error);
    return job->index;
}

outcome with_scene(invocation *call, unsigned needs,
                   outcome (*work)(invocation *call, scene_job *job, void *settings),
                   void *settings)
{
    scene_job job = {0};
    const outcome result = prepare(call, needs, &job) ? work(call, &job, settings) : TROUBLE;
    const int write_failure = errno; /* output_close reports it */
    fcull_index_free(job.index);
    selection_free(&job.cameras);
    fcull_scene_free(job.scene);
    errno = write_failure;
    return result;
}

size_t job_strategies(const invocation *call, const scene_job *job,
                      const strategy *chosen[STRATEGY_COUNT])
{
    const char *list = option_text(call, &OPTION_STRATEGIES);
    bool wanted[STRATEGY_COUNT] = {false};
    for (const char *rest = list; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        char name[64];
        rest += strspn(rest, " ");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(rest, ","), rest);
        const strategy *named = strcasecmp(name, "auto") == 0
                                    ? strategy_for(&job->scene->objects, job->cameras.count)
                                    : strategy_named(name, call->error);
        if (!named)
            return 0;
        for (size_t i = 0; i < STRATEGY_COUNT; i++)
            wanted[i] |= STRATEGIES[i] == named;
    }
    size_t count = 0;
    for (size_t i = 0; i < STRATEGY_COUNT; i++) {
        if (wanted[i] || !list)
            chosen[count++] = STRATEGIES[i];
    }
    return count;
}
