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
static const option_spec MATERIALS = {.name = "materials",
                                      .help = "list the glTF materials that the objects need"};
static const option_spec IMAGES = {.name = "images",
                                   .help = "list the glTF images that the objects need"};
static const option_spec BYTES = {.name = "bytes", .help = "add each material's or image's size"};
static const option_spec NODES = {.name = "nodes", .help = "add each object's glTF node index"};
static const option_spec GROUPS = {.name = "groups",
                                   .help = "merge the cameras that share a group"};
static const option_spec INVERT = {.name = "invert", .help = "list what is not seen"};
static const option_spec NUL_LINES = {
    .name = "null", .help = "end lines with NUL, for xargs -0", .letter = '0'};

/* Reads the options that list, or add, what only glTF files have. */
static bool read_gltf_options(const invocation *call, listing_options *options)
{
    const bool materials = option_text(call, &MATERIALS), images = option_text(call, &IMAGES);
    const listing_format *format = options->format;
    options->resources = materials || images;
    options->resource_kind = images ? FCULL_IMAGES : FCULL_MATERIALS;
    options->bytes = option_text(call, &BYTES);
    options->nodes = option_text(call, &NODES);
    if (options->assets + materials + images + options->nodes > 1)
        return fail(call->error, "give only one of --assets, --materials, --images and --nodes");
    if (options->bytes && !options->resources)
        return fail(call->error, "--bytes needs --materials or --images");
    if (options->resources && format->traits & FORMAT_NUMBERS_OBJECTS)
        return fail(call->error, "--format %s numbers objects, so it cannot list --%s",
                    format->name, images ? "images" : "materials");
    if (!options->bytes && !options->nodes)
        return true;
    if (!(format->traits & FORMAT_TAKES_COLUMN) ||
        (options->nodes && !(format->traits & FORMAT_LISTS_MEMBERS)))
        return fail(call->error, "--format %s has no place for --%s", format->name,
                    options->bytes ? "bytes" : "nodes");
    if (materials && !(format->traits & FORMAT_LISTS_MEMBERS))
        return fail(
            call->error,
            "materials share images, so their bytes do not add up; for totals, use --images");
    return true;
}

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
    return read_gltf_options(call, options);
}

static bool has_nodes(const fcull_scene *scene)
{
    for (size_t i = 0; i < fcull_object_count(scene); i++) {
        if (fcull_object_origin(scene, i).node != FCULL_NO_INDEX)
            return true;
    }
    return fcull_object_count(scene) == 0;
}

static bool warn_of_unknown_bytes(const invocation *call, const fcull_scene *scene)
{
    size_t count = 0;
    fcull_text first = {0};
    for (size_t i = 0; i < fcull_resource_count(scene, FCULL_IMAGES); i++) {
        const fcull_resource image = fcull_resource_describe(scene, FCULL_IMAGES, i);
        if (image.bytes != FCULL_UNKNOWN_BYTES)
            continue;
        if (!count)
            first = image.name;
        count++;
    }
    if (!count)
        return true;
    fcull_error note;
    error_set(&note, FCULL_BAD_INPUT,
              "image \"%.*s\" has no size, as it is missing, damaged, or outside the model's "
              "folder or --root (%zu in all)",
              TEXT_BRIEF(first), count);
    print_warning(note.message);
    return job_check_strictness(call, 1);
}

static bool check_gltf_options(const invocation *call, const fcull_scene *scene,
                               const listing_options *options)
{
    if ((options->resources && !fcull_scene_has_resources(scene)) ||
        (options->nodes && !has_nodes(scene)))
        return fail(call->error, "only a glTF or GLB file has materials, images and nodes; a "
                                 "converted scene does not keep them");
    return !options->bytes || warn_of_unknown_bytes(call, scene);
}

static outcome list_visible(invocation *call, scene_job *job, void *settings)
{
    listing_options *options = settings;
    if (!check_gltf_options(call, job->scene, options))
        return TROUBLE;
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    options->omit_header = job->shard > 1;
    options->threads = job->threads;
    options->occlusion = job->occlusion;
    options->progress = progress_line("culling", out);
    return outcome_of(listing_write(out, &job->cameras, job->culler, options, call->error));
}

static outcome run(invocation *call)
{
    listing_options options;
    if (!read_options(call, &options))
        return TROUBLE;
    const unsigned needs = NEED_CAMERAS | NEED_CULLER | (options.resources ? NEED_RESOURCES : 0);
    return with_scene(call, needs, list_visible, &options);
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
        (const option_spec *const[]){&FORMAT, CAMERA_OPTIONS, &ASSETS, &INVERT, &OPTION_OCCLUSION,
                                     &GROUPS, &MATERIALS, &IMAGES, &BYTES, &NODES, &NUL_LINES,
                                     INDEX_OPTIONS, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
