#ifndef FCULL_CLI_HELP_H
#define FCULL_CLI_HELP_H

#include "cli/command.h"

void print_overview(FILE *out);
void print_command_help(FILE *out, const command *described);

#endif
