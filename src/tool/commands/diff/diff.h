/* What changed between two saved results. */
#ifndef FCULL_TOOL_COMMANDS_DIFF_DIFF_H
#define FCULL_TOOL_COMMANDS_DIFF_DIFF_H

#include "tool/print/table.h"
#include "tool/results/result.h"

/* Both were read with `names`. */
typedef struct {
    result_names names;
    saved_result old, new;
} result_pair;

typedef struct {
    bool json;    /* JSON lists every id, whatever the limit */
    size_t limit; /* on the ids in each list */
    const palette *colours;
} diff_options;

/* Writes what each camera gained and lost, and sets `differs` if any did. */
bool diff_write(FILE *out, const result_pair *pair, const diff_options *options, bool *differs,
                fcull_error *error);

#endif
