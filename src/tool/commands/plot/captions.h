/* Everything around the shapes: heading, legend, scale, axes and notes. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_CAPTIONS_H
#define FCULL_TOOL_COMMANDS_PLOT_CAPTIONS_H

#include "tool/commands/plot/callouts.h"
#include "tool/commands/plot/fit.h"
#include "tool/commands/plot/tree.h"

typedef struct {
    const selection *chosen;
    size_t counts[CONTAINMENT_COUNT];
    const mark_set *objects;
    const highlight_list *highlights;
    bool is_close_up;
    const char *tree_name; /* NULL without an overlay */
    tree_overlay tree;
} caption_facts;

int page_height(const caption_facts *facts);
void captions_draw(const canvas *page, const caption_facts *facts);

#endif
