#include "tool/cli/against.h"
#include "tool/cli/job.h"
#include "tool/cli/terminal.h"
#include "tool/commands/check/check.h"

static const option_spec MAX_VISIBLE = {
    .name = "max-visible", .value = "N", .help = "the most objects a camera may see"};
static const option_spec MAX_WEIGHT = {
    .name = "max-weight", .value = "W", .help = "the most weight a camera may see"};
static const option_spec JUNIT = {.name = "junit",
                                  .value = "FILE",
                                  .help = "also write the findings as JUnit XML",
                                  .role = WRITES_FILE};

typedef struct {
    check_options check;
    engine_options engine;
} settings;

static bool read_settings(const invocation *call, settings *given)
{
    report_form form;
    if (!read_report_form(call, &form) || !read_against_options(call, &given->engine))
        return false;
    if (!given->engine.path && !option_text(call, &MAX_VISIBLE) && !option_text(call, &MAX_WEIGHT))
        return fail(call->error, "nothing to check; give --against, --max-visible or --max-weight");
    given->check = (check_options){.max_visible = SIZE_MAX,
                                   .max_weight = HUGE_VAL,
                                   .limit = form.limit,
                                   .complete = form.json};
    return option_count(call, &MAX_VISIBLE, 0, SIZE_MAX, &given->check.max_visible) &&
           option_number(call, &MAX_WEIGHT, 0, HUGE_VAL, &given->check.max_weight);
}

static bool write_junit(const invocation *call, const check_report *report)
{
    const char *path = option_text(call, &JUNIT);
    output_file junit;
    if (!path)
        return true;
    if (!output_open(&junit, path, false, call->error))
        return false;
    check_write_junit(junit.stream, report);
    return output_close(&junit, true, call->error);
}

static outcome publish(invocation *call, const check_report *report)
{
    FILE *out = call_output(call);
    if (!out || !write_junit(call, report))
        return TROUBLE;
    if (report->options->complete)
        check_write_json(out, report);
    else
        check_print(out, report, colours_for(out));
    return report->failed_cameras ? DIFFERENCE : SUCCESS;
}

static outcome check_and_publish(invocation *call, const scene_job *job,
                                 const check_options *options)
{
    check_report report;
    outcome result = TROUBLE;
    if (check_run(&report, &job->cameras, job->culler, options, call->error))
        result = publish(call, &report);
    check_report_free(&report);
    return result;
}

static outcome check(invocation *call, scene_job *job, void *context)
{
    const settings *given = context;
    check_options options = given->check;
    options.threads = job->threads;
    options.progress = progress_line("checking", NULL);
    if (!given->engine.path)
        return check_and_publish(call, job, &options);
    engine_result against;
    options.against = &against;
    outcome result = TROUBLE;
    if (engine_result_load(&against, &given->engine, &job->cameras, job->threads, call->error))
        result = check_and_publish(call, job, &options);
    engine_result_free(&against);
    return result;
}

static outcome run(invocation *call)
{
    settings given;
    if (!read_settings(call, &given))
        return TROUBLE;
    return with_scene(call, NEED_CAMERAS | NEED_OBJECTS | NEED_CULLER, check, &given);
}

const command CHECK_COMMAND = {
    .name = "check",
    .operands = "SCENE...",
    .summary = "fail if another culler drops objects, or a budget is passed",
    .description = "Compares another culler's result (tsv, json or jsonl) with what each camera\n"
                   "sees, and holds the cameras to budgets. Sums up dropped objects by cause, and\n"
                   "lists the worst cameras, objects and assets. Exits with 1 if a check fails.\n",
    .examples = "  fcull cull scenes/room.json --pad 1 -o engine.tsv\n"
                "  fcull check scenes/room.json --against engine.tsv --max-extra 50\n"
                "  fcull check scenes/room.json --max-weight 5000 --junit report.xml\n",
    .options =
        (const option_spec *const[]){AGAINST_OPTIONS, &MAX_VISIBLE, &MAX_WEIGHT, &JUNIT,
                                     &OPTION_REPORT_FORMAT, &OPTION_LIST_LIMIT, CAMERA_OPTIONS,
                                     INDEX_OPTIONS, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
