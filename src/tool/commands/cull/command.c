#include "tool/cli/job.h"
#include "tool/cli/terminal.h"
#include "tool/commands/cull/listing.h"

static const char *format_choice(size_t i)
{
    return LISTING_FORMATS[i].name;
}

static const option_spec FORMAT = {
    .name = "format", .value = "F", .help = "the shape of the output", .choice = format_choice};
static const option_spec ASSETS = {.name = "assets",
                                   .help = "list each asset once, in place of objects"};
static const option_spec GROUPS = {.name = "groups",
                                   .help = "merge the cameras that share a group"};
static const option_spec INVERT = {.name = "invert", .help = "list what is not seen"};
static const option_spec NUL_LINES = {
    .name = "null", .help = "end lines with NUL, for xargs -0", .letter = '0'};

static bool read_options(const invocation *call, listing_options *options)
{
    size_t format = 0;
    if (!option_choice(call, &FORMAT, &format))
        return false;
    *options = (listing_options){.format = &LISTING_FORMATS[format],
                                 .assets = option_text(call, &ASSETS),
                                 .groups = option_text(call, &GROUPS),
                                 .invert = option_text(call, &INVERT),
                                 .nul_lines = option_text(call, &NUL_LINES)};
    const char *name = options->format->name;
    const unsigned traits = options->format->traits;
    if (option_text(call, &OPTION_SHARD) && (options->groups || !(traits & FORMAT_CONCATENATES)))
        return fail(call->error, "--shard cannot go with %s%s: the shards would not join up",
                    options->groups ? "--groups" : "--format ", options->groups ? "" : name);
    if (options->assets && traits & FORMAT_NUMBERS_OBJECTS)
        return fail(call->error, "--format %s numbers objects, so it cannot list --assets", name);
    if (options->nul_lines && !(traits & FORMAT_HAS_PLAIN_LINES))
        return fail(call->error, "-0 cannot go with --format %s", name);
    return true;
}

static outcome list_visible(invocation *call, scene_job *job, void *settings)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    listing_options *options = settings;
    options->omit_header = job->shard > 1;
    options->threads = job->threads;
    options->progress = progress_line("culling", out);
    return outcome_of(listing_write(out, &job->cameras, job->culler, options, call->error));
}

static outcome run(invocation *call)
{
    listing_options options;
    return read_options(call, &options)
               ? with_scene(call, NEED_CAMERAS | NEED_CULLER, list_visible, &options)
               : TROUBLE;
}

const command CULL_COMMAND = {
    .name = "cull",
    .operands = "SCENE...",
    .summary = "print what each camera sees",
    .description =
        "Prints what each camera sees: by default a line CAMERA<tab>ID for each visible\n"
        "object, in scene order. Every strategy gives the same bytes.\n",
    .examples = "  fcull cull scenes/room.json\n"
                "  fcull cull scenes/room.json --camera 'door*' --format jsonl\n"
                "  fcull cull scenes/room.json --assets --format ids --invert -o unused.txt\n",
    .options =
        (const option_spec *const[]){&FORMAT, &ASSETS, &GROUPS, &INVERT, &NUL_LINES, CAMERA_OPTIONS,
                                     INDEX_OPTIONS, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
