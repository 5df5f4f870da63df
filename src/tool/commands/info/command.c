#include "tool/cli/job.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"
#include "tool/commands/info/summary.h"

static outcome publish(invocation *call, const scene_summary *summary, const report_form *form)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    if (form->json)
        summary_as_json(out, summary);
    else
        summary_as_text(out, summary, form->limit, colours_for(out));
    return SUCCESS;
}

static outcome describe(invocation *call, scene_job *job, void *settings)
{
    const selection *chosen = option_text(call, &OPTION_CAMERA) ? &job->cameras : NULL;
    scene_summary summary;
    outcome result = TROUBLE;
    if (summary_make(&summary, job->scene, chosen, job->threads, call->error))
        result = publish(call, &summary, settings);
    summary_free(&summary);
    return result;
}

static outcome run(invocation *call)
{
    report_form form;
    if (!read_report_form(call, &form))
        return TROUBLE;
    const unsigned needs = option_text(call, &OPTION_CAMERA) ? NEED_CAMERAS : 0;
    return with_scene(call, needs, describe, &form);
}

const command INFO_COMMAND = {
    .name = "info",
    .operands = "SCENE...",
    .summary = "describe a scene and point out suspect data",
    .description =
        "Prints the counts and extent, each camera's planes with the eye, direction, field\n"
        "of view and depths that they imply, and whatever looks like an exporter's\n"
        "mistake. It needs neither cameras nor objects.\n",
    .examples = "  fcull info scenes/room.json\n"
                "  fcull info scenes/room.json --camera door --format json\n",
    .options = (const option_spec *const[]){&OPTION_REPORT_FORMAT, &OPTION_LIST_LIMIT,
                                            &OPTION_CAMERA, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
