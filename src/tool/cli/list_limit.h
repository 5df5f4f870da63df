/* How much of a long list `diff` and `check` show. */
#ifndef FCULL_TOOL_CLI_LIST_LIMIT_H
#define FCULL_TOOL_CLI_LIST_LIMIT_H

#include "tool/cli/command.h"

extern const option_spec OPTION_LIST_LIMIT;

/* SIZE_MAX for all of it. */
bool read_list_limit(const invocation *call, size_t *limit);

#endif
