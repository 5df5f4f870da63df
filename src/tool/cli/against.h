/* The options of the commands that read another culler's result. */
#ifndef FCULL_TOOL_CLI_AGAINST_H
#define FCULL_TOOL_CLI_AGAINST_H

#include "tool/analysis/engine_result.h"
#include "tool/cli/options.h"

extern const option_spec OPTION_AGAINST, OPTION_KNOWN;

#define AGAINST_OPTIONS                                                                            \
    &OPTION_AGAINST, &OPTION_MAX_EXTRA, &OPTION_ALLOW_EXTRA, &OPTION_KNOWN, &OPTION_TOLERANCE,     \
        &OPTION_DEPTH_TOLERANCE

/* Refuses any of the others without --against. */
bool read_against_options(const invocation *call, engine_options *options);

#endif
