/* The visible sets, as `cull` prints them. */
#ifndef FCULL_TOOL_COMMANDS_CULL_LISTING_H
#define FCULL_TOOL_COMMANDS_CULL_LISTING_H

#include "tool/analysis/selection.h"
#include "tool/commands/cull/formats.h"

typedef struct {
    const listing_format *format;
    bool assets, groups, invert;
    bool resources; /* lists those of this kind in place of objects */
    fcull_resource_kind resource_kind;
    bool bytes, nodes; /* at most one, which adds a column */
    bool nul_lines;
    bool omit_header;
    unsigned threads;
    fcull_progress progress;
} listing_options;

bool listing_write(FILE *out, const selection *chosen, const fcull_culler *culler,
                   const listing_options *options, fcull_error *error);

#endif
