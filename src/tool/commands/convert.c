#include "tool/cli/job.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"

static outcome convert(invocation *call, scene_job *job, void *format)
{
    const outcome result = write_scene(call, job->scene, *(fcull_scene_format *)format);
    if (result == SUCCESS && fcull_scene_describe(job->scene).has_animation)
        print_note("the format cannot hold time, so each object and camera is written with "
                   "bounds that cover its animation; they lose nothing, but keep more");
    return result;
}

static outcome run(invocation *call)
{
    fcull_scene_format format;
    if (!scene_format_of(call, &format))
        return TROUBLE;
    return with_scene(call, 0, convert, &format);
}

const command CONVERT_COMMAND = {
    .name = "convert",
    .operands = "SCENE... -o OUT",
    .summary = "write scenes as one JSON or binary file",
    .description =
        "Joins the scenes and writes one file, JSON (.json) or binary (.fcs), that gives\n"
        "the same results, except that it holds no time, triangles or materials. Binary\n"
        "scenes open many times faster. What the options below add is written too.\n",
    .examples = "  fcull convert scenes/room.json -o room.fcs\n"
                "  fcull convert scenes/room.json --to binary | fcull cull -\n",
    .options = (const option_spec *const[]){&OPTION_TO, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
    .may_replace_operand = true,
};
