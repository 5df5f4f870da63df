#include "base/memory.h"
#include "tool/cli/job.h"
#include "tool/cli/options.h"
#include "tool/cli/terminal.h"
#include "tool/commands/check/check.h"

static const option_spec AGAINST = {.name = "against",
                                    .value = "FILE",
                                    .help = "another culler's result, to compare with",
                                    .role = READS_FILE};
static const option_spec ALLOW_EXTRA = {.name = "allow-extra",
                                        .help = "let it keep what fcull culls"};
static const option_spec MAX_VISIBLE = {
    .name = "max-visible", .value = "N", .help = "the most objects a camera may see"};
static const option_spec MAX_WEIGHT = {
    .name = "max-weight", .value = "W", .help = "the most weight a camera may see"};
static const option_spec JUNIT = {.name = "junit",
                                  .value = "FILE",
                                  .help = "also write the findings as JUnit XML",
                                  .role = WRITES_FILE};

static bool options_go_together(const invocation *call)
{
    static const option_spec *const for_comparing[] = {&ALLOW_EXTRA, &OPTION_TOLERANCE,
                                                       &OPTION_DEPTH_TOLERANCE};
    const char *against = option_text(call, &AGAINST);
    if (!against && !option_text(call, &MAX_VISIBLE) && !option_text(call, &MAX_WEIGHT))
        return fail(call->error, "nothing to check; give --against, --max-visible or --max-weight");
    for (size_t i = 0; !against && i < COUNT_OF(for_comparing); i++) {
        if (option_text(call, for_comparing[i]))
            return fail(call->error, "--%s needs --against", for_comparing[i]->name);
    }
    return true;
}

static bool read_options(const invocation *call, check_options *options)
{
    *options = (check_options){.allow_extra = option_text(call, &ALLOW_EXTRA),
                               .max_visible = SIZE_MAX,
                               .max_weight = HUGE_VAL};
    return read_drop_tolerances(call, &options->tolerances) &&
           option_count(call, &MAX_VISIBLE, 0, SIZE_MAX, &options->max_visible) &&
           option_number(call, &MAX_WEIGHT, 0, HUGE_VAL, &options->max_weight) &&
           read_list_limit(call, &options->limit) && options_go_together(call);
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

static outcome check(invocation *call, scene_job *job, void *settings)
{
    check_options options = *(const check_options *)settings;
    options.threads = job->threads;
    options.progress = progress_line("checking", NULL);
    const char *path = option_text(call, &AGAINST);
    if (!path)
        return check_and_publish(call, job, &options);
    saved_result against;
    options.against = &against;
    outcome result = TROUBLE;
    if (engine_result_load(&against, path, &job->cameras, call->error))
        result = check_and_publish(call, job, &options);
    result_free(&against);
    return result;
}

static outcome run(invocation *call)
{
    check_options options;
    if (!read_options(call, &options))
        return TROUBLE;
    return with_scene(call, NEED_CAMERAS | NEED_OBJECTS | NEED_CULLER, check, &options);
}

const command CHECK_COMMAND = {
    .name = "check",
    .operands = "SCENE...",
    .summary = "fail if another culler drops objects, or a budget is passed",
    .description =
        "Compares another culler's result (tsv, json or jsonl) with what each camera\n"
        "sees, and holds the cameras to budgets. Lists dropped objects worst first, and\n"
        "the heaviest assets of a camera over budget. Exits with 1 if a check fails.\n",
    .examples = "  fcull cull scenes/room.json --pad 1 -o engine.tsv\n"
                "  fcull check scenes/room.json --against engine.tsv --allow-extra\n"
                "  fcull check scenes/room.json --max-weight 5000 --junit report.xml\n",
    .options = (const option_spec *const[]){&AGAINST, &ALLOW_EXTRA, &OPTION_TOLERANCE,
                                            &OPTION_DEPTH_TOLERANCE, &MAX_VISIBLE, &MAX_WEIGHT,
                                            &JUNIT, &OPTION_LIST_LIMIT, CAMERA_OPTIONS,
                                            INDEX_OPTIONS, SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
