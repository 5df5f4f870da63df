/* Where results go. A regular file is replaced whole or not at all, even if a signal ends the
 * program; a pipe, a device or an open descriptor is appended to. */
#ifndef FCULL_TOOL_CLI_OUTPUT_H
#define FCULL_TOOL_CLI_OUTPUT_H

#include "base/replacement.h"
#include "fcull.h"

/* All zeros is closed. It must stay where it is while open. */
typedef struct output_file {
    FILE *stream;
    const char *name; /* for messages */
    bool if_changed;
    replacement file; /* unused for standard output */
    struct output_file *next_open;
} output_file;

/* In both of these, a NULL path or "-" is standard output. */
bool output_find(destination *found, const char *path, fcull_error *error);
bool output_open(output_file *output, const char *path, bool if_changed, fcull_error *error);

/* Puts the file in place if `keep` is set and every write worked, and returns whether it did.
 * Sets the error only for a failure of its own. Closing a closed output returns `keep`. */
bool output_close(output_file *output, bool keep, fcull_error *error);

/* Makes signals remove temporary files, and a file-size limit an ordinary error. */
void output_handle_signals(void);

#endif
