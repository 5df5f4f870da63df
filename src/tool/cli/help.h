#ifndef FCULL_TOOL_CLI_HELP_H
#define FCULL_TOOL_CLI_HELP_H

#include "tool/cli/command.h"

/* `commands` ends with NULL. */
void print_overview(FILE *out, const command *const *commands);

void print_command_help(FILE *out, const command *described);

#endif
