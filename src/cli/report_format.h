/* The --format of a command that reports either to people or as JSON. */
#ifndef FCULL_CLI_REPORT_FORMAT_H
#define FCULL_CLI_REPORT_FORMAT_H

#include "cli/command.h"

enum { REPORT_TEXT, REPORT_JSON };

extern const option_spec OPTION_REPORT_FORMAT;

#endif
