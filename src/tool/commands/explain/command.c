#include "tool/analysis/find_object.h"
#include "tool/cli/job.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"
#include "tool/commands/explain/explain.h"

static const option_spec OBJECT = {
    .name = "object", .value = "ID", .help = "the object to explain"};

static outcome explain(invocation *call, scene_job *job, void *settings)
{
    const report_form *form = settings;
    size_t object;
    if (!find_object(job->scene, option_text(call, &OBJECT), &object, call->error))
        return TROUBLE;
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    if (form->json) {
        explain_as_json(out, &job->cameras, object);
        return SUCCESS;
    }
    return outcome_of(
        explain_as_text(out, &job->cameras, object, form->limit, colours_for(out), call->error));
}

static outcome run(invocation *call)
{
    report_form form;
    size_t objects = 0;
    for (size_t i = 0; i < call->given_count; i++)
        objects += call->given[i].option == &OBJECT;
    if (objects != 1)
        return outcome_of(
            fail(call->error, "explain needs one --object ID; see fcull explain --help"));
    if (!read_report_form(call, &form))
        return TROUBLE;
    return with_scene(call, NEED_CAMERAS, explain, &form);
}

const command EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "SCENE... --object ID",
    .summary = "say why each camera keeps or culls an object",
    .description =
        "For each camera: whether the object is inside, crossing or outside, what decided\n"
        "that, its margin at each plane, and the --pad that would keep it. A margin is how\n"
        "far its innermost point is inside the plane, in world units; negative is culled.\n"
        "Over several cameras it shows where the verdict flips.\n",
    .examples = "  fcull explain scenes/room.json --object chair-2\n"
                "  fcull explain scenes/room.json --object lamp --camera window --format json\n",
    .options = (const option_spec *const[]){&OBJECT, &OPTION_REPORT_FORMAT, &OPTION_LIST_LIMIT,
                                            &OPTION_CAMERA, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
