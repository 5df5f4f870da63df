/* Draws highlights over the picture: each object's shape, a ring if it is small, and a label. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_CALLOUTS_H
#define FCULL_TOOL_COMMANDS_PLOT_CALLOUTS_H

#include "tool/commands/plot/highlights.h"
#include "tool/commands/plot/marks.h"

/* Only the first of a list are drawn, and still fewer are labelled. */
enum { MAX_CALLOUTS = MAX_MARKS, MAX_LABELS = 8 };

ink highlight_ink(highlight_kind kind);

/* Writes the text of an element, such as "dropped table: 2 inside the left plane of door". */
void highlight_write_words(const svg_page *svg, const highlight *item, const fcull_scene *scene,
                           size_t longest_name);

void callouts_draw(const canvas *page, const highlight_list *list, const fcull_scene *scene);

#endif
