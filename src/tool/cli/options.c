#include "tool/cli/options.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

enum { DEFAULT_LIST_LIMIT = 10 };
enum { REPORT_TEXT, REPORT_JSON };

static const char *report_format_choice(size_t i)
{
    static const char *const names[] = {[REPORT_TEXT] = "text", [REPORT_JSON] = "json", NULL};
    return names[i];
}

static const char *scene_format_choice(size_t i)
{
    static const char *const names[] = {
        [FCULL_SCENE_JSON] = "json", [FCULL_SCENE_BINARY] = "binary", NULL};
    return names[i];
}

const option_spec OPTION_LIST_LIMIT = {
    .name = "limit", .value = "N", .help = "cut each list after N entries (10); 0 for all"};
const option_spec OPTION_REPORT_FORMAT = {.name = "format",
                                          .value = "F",
                                          .help = "for people, or complete for scripts",
                                          .choice = report_format_choice};
const option_spec OPTION_TO = {.name = "to",
                               .value = "F",
                               .help = "the format, if -o does not end in .json or .fcs",
                               .choice = scene_format_choice};
const option_spec OPTION_MAX_EXTRA = {
    .name = "max-extra", .value = "PCT", .help = "let it keep this much more than a camera sees"};
const option_spec OPTION_ALLOW_EXTRA = {
    .name = "allow-extra", .help = "let it keep any number of objects that fcull culls"};
const option_spec OPTION_TOLERANCE = {
    .name = "tolerance", .value = "D", .help = "let it drop what is inside by less than D"};
const option_spec OPTION_DEPTH_TOLERANCE = {
    .name = "depth-tolerance",
    .value = "R",
    .help = "the same at near and far, as a share of their depth"};

static bool read_list_limit(const invocation *call, size_t *limit)
{
    *limit = DEFAULT_LIST_LIMIT;
    if (!option_count(call, &OPTION_LIST_LIMIT, 0, SIZE_MAX, limit))
        return false;
    if (*limit == 0)
        *limit = SIZE_MAX;
    return true;
}

bool read_report_form(const invocation *call, report_form *form)
{
    size_t format = REPORT_TEXT;
    if (!option_choice(call, &OPTION_REPORT_FORMAT, &format))
        return false;
    form->json = format == REPORT_JSON;
    return read_list_limit(call, &form->limit);
}

bool read_answer_rules(const invocation *call, const option_spec *source, answer_rules *rules)
{
    static const option_spec *const options[] = {&OPTION_MAX_EXTRA, &OPTION_ALLOW_EXTRA,
                                                 &OPTION_TOLERANCE, &OPTION_DEPTH_TOLERANCE};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (option_text(call, options[i]) && !option_text(call, source))
            return fail(call->error, "--%s needs --%s", options[i]->name, source->name);
    }
    const double most_of_depth = 0.5; /* any more would forgive most of the frustum */
    *rules = (answer_rules){.max_extra = option_text(call, &OPTION_ALLOW_EXTRA) ? HUGE_VAL : 0};
    drop_tolerances *tolerances = &rules->tolerances;
    return option_number(call, &OPTION_MAX_EXTRA, 0, HUGE_VAL, &rules->max_extra) &&
           option_number(call, &OPTION_TOLERANCE, 0, HUGE_VAL, &tolerances->distance) &&
           option_number(call, &OPTION_DEPTH_TOLERANCE, 0, most_of_depth, &tolerances->depth_share);
}

bool scene_format_of(const invocation *call, fcull_scene_format *format)
{
    size_t chosen = FCULL_SCENE_JSON;
    if (!option_choice(call, &OPTION_TO, &chosen))
        return false;
    *format = (fcull_scene_format)chosen;
    const char *path = option_text(call, &OPTION_OUTPUT);
    if (option_text(call, &OPTION_TO) || !path || strcmp(path, "-") == 0)
        return true;
    fcull_error why;
    if (!fcull_scene_format_of(path, format, &why))
        return fail(call->error, "%.300s; add --to json or --to binary", why.message);
    return true;
}

outcome write_scene(invocation *call, const fcull_scene *scene, fcull_scene_format format)
{
    FILE *out = call_output(call);
    if (!out)
        return TROUBLE;
    if (format == FCULL_SCENE_BINARY && isatty(fileno(out)))
        return outcome_of(fail(call->error, "a binary scene would garble the terminal; use -o"));
    if (fcull_scene_write(scene, out, format, call->error))
        return SUCCESS;
    error_prefix(call->error, "%s", call->output.name);
    return TROUBLE;
}
