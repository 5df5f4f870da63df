/* Options that several commands share, other than those for loading scenes, which job.h has. */
#ifndef FCULL_TOOL_CLI_OPTIONS_H
#define FCULL_TOOL_CLI_OPTIONS_H

#include "tool/analysis/judgement.h"
#include "tool/cli/command.h"

extern const option_spec OPTION_LIST_LIMIT, OPTION_REPORT_FORMAT, OPTION_TO;
extern const option_spec OPTION_MAX_EXTRA, OPTION_ALLOW_EXTRA, OPTION_TOLERANCE,
    OPTION_DEPTH_TOLERANCE;

typedef struct {
    bool json;
    size_t limit; /* of each list in the text; SIZE_MAX stands for all */
} report_form;

/* Reads --format and --limit, for a command that reports either to people or as JSON. */
bool read_report_form(const invocation *call, report_form *form);

/* Reads --max-extra, --allow-extra and the tolerances, for a command that judges another culler.
 * Refuses any of them without `source`, the option that names that culler or its result. */
bool read_answer_rules(const invocation *call, const option_spec *source, answer_rules *rules);

/* The format to write a scene in: from --to, else the ending of the -o file, else JSON. */
bool scene_format_of(const invocation *call, fcull_scene_format *format);

/* Writes the scene to the command's output. */
outcome write_scene(invocation *call, const fcull_scene *scene, fcull_scene_format format);

#endif
