#ifndef FCULL_TOOL_CLI_HELP_H
#define FCULL_TOOL_CLI_HELP_H

#include "tool/cli/command.h"

void print_overview(FILE *out);
void print_command_help(FILE *out, const command *described);

#endif
