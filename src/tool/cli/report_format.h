/* The --format of a command that reports either to people or as JSON. */
#ifndef FCULL_TOOL_CLI_REPORT_FORMAT_H
#define FCULL_TOOL_CLI_REPORT_FORMAT_H

#include "tool/cli/command.h"

extern const option_spec OPTION_REPORT_FORMAT;

typedef struct {
    bool json;
    size_t limit; /* of each list in the text */
} report_form;

/* Reads this option and OPTION_LIST_LIMIT. */
bool read_report_form(const invocation *call, report_form *form);

#endif
