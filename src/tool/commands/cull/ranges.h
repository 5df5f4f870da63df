/* `--format ranges`: for each group and each object, the frames or steps in which it is seen. */
#ifndef FCULL_TOOL_COMMANDS_CULL_RANGES_H
#define FCULL_TOOL_COMMANDS_CULL_RANGES_H

#include <stdio.h>

#include "base/string_list.h"
#include "tool/analysis/selection.h"

typedef struct range_printer range_printer;

/* `names` are those of what is listed. All that is given must outlive the printer. NULL without
 * memory. */
range_printer *ranges_open(FILE *out, const selection *chosen, const string_list *names,
                           char line_end, fcull_error *error);

/* Sets the batch's cameras, in the order that the printer needs, and its writer. Each result must
 * be written as --format u32 writes it. */
void ranges_attach(range_printer *printer, fcull_batch *batch);

/* Accepts NULL. */
void ranges_close(range_printer *printer);

#endif
