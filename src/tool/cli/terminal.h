/* What is shown only to a person at a terminal. */
#ifndef FCULL_TOOL_CLI_TERMINAL_H
#define FCULL_TOOL_CLI_TERMINAL_H

#include "tool/print/sinks.h"
#include "tool/print/table.h"

/* Colours if `stream` is a terminal and NO_COLOR is not set. */
const palette *colours_for(FILE *stream);

/* A line on standard error, if that is a terminal, for work that has taken over half a second.
 * `results` is where output streams meanwhile, or NULL; the line keeps off a terminal it uses. */
fcull_progress progress_line(const char *doing, FILE *results);

/* "fcull: MESSAGE", "fcull: warning: MESSAGE" or "fcull: note: MESSAGE" on standard error. */
void print_error(const char *message);
void print_warning(const char *message);
void print_note(const char *message);

#endif
