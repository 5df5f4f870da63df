#include "tool/cli/job.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "tool/cli/file_guard.h"
#include "tool/cli/terminal.h"
#include "tool/print/phrases.h"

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
const option_spec OPTION_PRIMITIVES = {.name = "primitives",
                                       .help = "make an object of each primitive of a glTF mesh"};
const option_spec OPTION_ROOT = {.name = "root",
                                 .value = "DIR",
                                 .help = "the folder that glTF buffers may be read from",
                                 .role = NAMES_FOLDER};
const option_spec OPTION_STRICT = {.name = "strict", .help = "make a warning an error"};
const option_spec OPTION_THREADS = {.name = "threads", .value = "N", .help = "threads to use"};
const option_spec OPTION_CAMERA = {
    .name = "camera", .value = "NAME", .help = "only this camera, path, group or glob; repeatable"};
const option_spec OPTION_SHARD = {
    .name = "shard", .value = "K/N", .help = "only the K-th of N consecutive runs of cameras"};
const option_spec OPTION_STRATEGY = {
    .name = "strategy", .value = "NAME", .help = "how to cull", .choice = strategy_choice};
const option_spec OPTION_STRATEGIES = {.name = "strategy",
                                       .value = "LIST",
                                       .help = "only these, separated by commas",
                                       .choice = strategy_choice};
const option_spec OPTION_DEVICE = {
    .name = "device", .value = "NAME", .help = "for gpu: a device's number, or part of its name"};
const option_spec OPTION_ISA = {
    .name = "isa", .value = "NAME", .help = "instruction set", .choice = isa_choice};
const option_spec OPTION_OCCLUSION = {.name = "occlusion",
                                      .help = "also cull what opaque surfaces provably hide"};

/* Reads one finite number, or two with a separator between. Returns how many there were, or 0 if
 * the text is anything else. */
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

static bool read_depth_range(const invocation *call, double range[2])
{
    const char *text = option_text(call, &OPTION_DEPTH_RANGE);
    if (text && (parse_pair(text, ",", range) != 2 || range[0] == range[1]))
        return fail(call->error, "--depth-range needs two different numbers, such as -1,1 or 0,1");
    return true;
}

static bool read_aspect(const invocation *call, double *aspect)
{
    const char *text = option_text(call, &OPTION_ASPECT);
    if (!text)
        return true;
    double sides[2] = {0, 1};
    if (!parse_pair(text, ":/", sides) || sides[0] <= 0 || sides[1] <= 0)
        return fail(call->error, "--aspect needs a positive number or ratio, such as 1.5 or 16:9");
    *aspect = sides[0] / sides[1];
    return true;
}

static bool read_load_options(const invocation *call, fcull_load_options *options)
{
    size_t threads = usable_cores();
    if (!option_count(call, &OPTION_THREADS, 1, MAX_THREADS, &threads))
        return false;
    options->threads = (unsigned)threads;
    options->lights = option_text(call, &OPTION_LIGHTS);
    options->triangles = option_text(call, &OPTION_OCCLUSION);
    options->primitives = option_text(call, &OPTION_PRIMITIVES);
    options->root = option_text(call, &OPTION_ROOT);
    return read_depth_range(call, options->depth_range) && read_aspect(call, &options->aspect) &&
           option_number(call, &OPTION_PAD, 0, HUGE_VAL, &options->padding);
}

static bool is_whole_up_to(double number, double most)
{
    return number >= 1 && number <= most && number == floor(number);
}

static bool read_shard(const invocation *call, size_t *shard, size_t *shard_count)
{
    const char *text = option_text(call, &OPTION_SHARD);
    double pair[2] = {1, 1};
    const bool is_pair = !text || parse_pair(text, "/", pair) == 2;
    if (!is_pair || !is_whole_up_to(pair[1], UINT32_MAX) || !is_whole_up_to(pair[0], pair[1]))
        return fail(call->error, "--shard needs K/N with K from 1 to N, such as 2/8");
    *shard = (size_t)pair[0];
    *shard_count = (size_t)pair[1];
    return true;
}

static void count_warning(void *context, const char *message)
{
    ++*(size_t *)context;
    print_warning(message);
}

bool job_check_strictness(const invocation *call, size_t warnings)
{
    if (warnings && option_text(call, &OPTION_STRICT))
        return fail(call->error, "--strict makes a warning an error");
    return true;
}

static bool load(invocation *call, unsigned needs, scene_job *job)
{
    size_t warnings = 0;
    fcull_load_options options = {.warn = count_warning,
                                  .warn_context = &warnings,
                                  .check_file = guard_loaded_file,
                                  .check_file_context = call,
                                  .resources = needs & NEED_RESOURCES,
                                  .keep_model = needs & NEED_MODEL};
    if (!read_load_options(call, &options))
        return false;
    if (!call->operand_count)
        return fail(call->error,
                    "%s needs a scene file, or - for standard input; see fcull %s --help",
                    call->command->name, call->command->name);
    job->threads = options.threads;
    if (read_time_options(call, &options))
        job->scene = fcull_scene_load(call->operands, call->operand_count, &options, call->error);
    release((void *)options.animations);
    return job->scene && job_check_strictness(call, warnings);
}

static bool select_cameras(const invocation *call, scene_job *job)
{
    size_t count;
    const char **patterns = option_values(call, &OPTION_CAMERA, &count);
    if (!patterns)
        return false;
    const bool ok = selection_make(&job->cameras, job->scene, patterns, count, call->error);
    release(patterns);
    return ok;
}

static bool warn_of_overruled_aspect(const invocation *call, const scene_job *job)
{
    double aspect = 0;
    if (!read_aspect(call, &aspect))
        return false;
    size_t warnings = 0;
    if (aspect > 0)
        selection_warn_of_aspect(&job->cameras, aspect,
                                 (warning_sink){.warn = count_warning, .context = &warnings});
    return job_check_strictness(call, warnings);
}

static fcull_index_options index_options(const scene_job *job, const char *strategy)
{
    return (fcull_index_options){.strategy = strategy,
                                 .isa = job->isa,
                                 .queries = max_size(selection_queries(&job->cameras), 1),
                                 .threads = job->threads,
                                 .device = job->device};
}

/* --device is refused where it would have no effect. */
static bool check_device(const scene_job *job, bool is_used, fcull_error *error)
{
    return is_used || !job->device || fail(error, "--device needs --strategy gpu");
}

void announce_device(const fcull_culler *culler)
{
    fcull_gpu_info info;
    if (fcull_gpu_describe(culler, &info))
        fprintf(stderr, "fcull: culling on %s%s\n", info.device, device_remark(&info));
}

static bool prepare(invocation *call, unsigned needs, scene_job *job)
{
    /* Options are checked first, so that a typing mistake does not cost a whole load. */
    size_t shard_count, strategy = 0;
    if (!read_shard(call, &job->shard, &shard_count) ||
        !option_choice(call, &OPTION_STRATEGY, &strategy))
        return false;
    job->device = option_text(call, &OPTION_DEVICE);
    const bool on_device = strategy > 0 && fcull_strategy(strategy - 1).on_device;
    if (needs & NEED_CULLER && !check_device(job, on_device, call->error))
        return false;
    job->isa = fcull_isa_find(option_text(call, &OPTION_ISA), call->error);
    if (!job->isa || !load(call, needs, job))
        return false;
    if (needs & NEED_CAMERAS) {
        if (!select_cameras(call, job) || !warn_of_overruled_aspect(call, job))
            return false;
        selection_shard(&job->cameras, job->shard, shard_count);
    }
    if (needs & NEED_OBJECTS && !fcull_object_count(job->scene))
        return fail(call->error, "the scene has no objects, so %s would prove nothing",
                    call->command->name);
    if (option_text(call, &OPTION_OCCLUSION)) {
        job->occlusion = fcull_occlusion_create(job->scene, job->threads, call->error);
        if (job->occlusion)
            job->sightings = fcull_occlusion_scratch_create(job->occlusion, call->error);
        if (!job->sightings)
            return false;
    }
    if (!(needs & NEED_CULLER))
        return true;
    const fcull_index_options options = index_options(job, option_text(call, &OPTION_STRATEGY));
    job->culler = fcull_culler_create(NULL, job->scene, &options, call->error);
    if (job->culler)
        announce_device(job->culler);
    return job->culler;
}

outcome with_scene(invocation *call, unsigned needs,
                   outcome (*work)(invocation *call, scene_job *job, void *settings),
                   void *settings)
{
    scene_job job = {0};
    outcome result = TROUBLE;
    if (prepare(call, needs, &job))
        result = work(call, &job, settings);
    const int write_failure = errno; /* output_close reports it */
    fcull_culler_free(job.culler);
    fcull_occlusion_scratch_free(job.sightings);
    fcull_occlusion_free(job.occlusion);
    selection_free(&job.cameras);
    fcull_scene_free(job.scene);
    errno = write_failure;
    return result;
}

/* Puts each strategy of the comma-separated list at its own number in `types`. */
static bool place_listed(const char *list, const scene_job *job, fcull_culler_type *types,
                         fcull_error *error)
{
    for (;;) {
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        const fcull_index_options options = index_options(job, name);
        size_t number;
        if (!fcull_strategy_find(job->scene, &options, &number, error))
            return false;
        types[number] = fcull_strategy(number);
        if (!list[length])
            return true;
        list += length + 1;
    }
}

fcull_culler_type *job_strategies(const invocation *call, const scene_job *job, size_t *count)
{
    fcull_culler_type *types = allocate_zeroed(fcull_strategy_count(), sizeof *types);
    if (!types) {
        (void)fail_memory(call->error);
        return NULL;
    }
    const char *list = option_text(call, &OPTION_STRATEGIES);
    if (list && !place_listed(list, job, types, call->error)) {
        release(types);
        return NULL;
    }
    *count = 0;
    bool on_device = false;
    for (size_t i = 0; i < fcull_strategy_count(); i++) {
        on_device |= types[i].on_device;
        if (list ? types[i].name != NULL : !fcull_strategy(i).on_device)
            types[(*count)++] = fcull_strategy(i);
    }
    if (check_device(job, on_device, call->error))
        return types;
    release(types);
    return NULL;
}
