#include "tool/cli/job.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"
#include "tool/commands/info/survey.h"

static outcome describe(invocation *call, scene_job *job, void *settings)
{
    const report_form *form = settings;
    const selection *chosen = option_text(call, &OPTION_CAMERA) ? &job->cameras : NULL;
    scene_survey survey;
    FILE *out = survey_make(&survey, job->scene, chosen, job->threads, call->error)
                    ? call_output(call)
                    : NULL;
    if (out && form->json)
        survey_as_json(out, &survey);
    else if (out)
        survey_as_text(out, &survey, form->limit, colours_for(out));
    survey_free(&survey);
    return outcome_of(out);
}

static outcome run(invocation *call)
{
    report_form form;
    const unsigned needs = option_text(call, &OPTION_CAMERA) ? NEED_CAMERAS : 0;
    return read_report_form(call, &form) ? with_scene(call, needs, describe, &form) : TROUBLE;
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
