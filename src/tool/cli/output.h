/* Where results go. A regular file is replaced whole or not at all. */
#ifndef FCULL_TOOL_CLI_OUTPUT_H
#define FCULL_TOOL_CLI_OUTPUT_H

#include <limits.h>
#include <stdio.h>

#include "fcull.h"

/* All zeros is closed. It must stay where it is while open. */
typedef struct output_file {
    FILE *stream;
    const char *name;
    bool if_changed;
    char target[PATH_MAX], temporary[PATH_MAX + 16]; /* empty when writing straight through */
    struct output_file *next_open;
} output_file;

/* A NULL path or "-" is standard output. */
bool output_open(output_file *output, const char *path, bool if_changed, fcull_error *error);

/* Puts the file in place if `keep` is set and every write worked, and returns whether it did.
 * Sets the error only for a failure of its own. Closing a closed output returns `keep`. */
bool output_close(output_file *output, bool keep, fcull_error *error);

/* Makes signals remove temporary files, and a file-size limit an ordinary error. */
void output_handle_signals(void);

#endif
