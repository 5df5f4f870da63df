/* An index's nodes and leaves, as boxes over the picture. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_TREE_H
#define FCULL_TOOL_COMMANDS_PLOT_TREE_H

#include "tool/commands/plot/canvas.h"

typedef struct {
    size_t levels;          /* from the roots down: as many as stay legible */
    size_t drawn, left_out; /* of the boxes in the picture */
} tree_overlay;

/* Decides how much of the index to draw. */
tree_overlay tree_measure(const framing *cube, const fcull_index *index);
void tree_draw(const canvas *page, const fcull_index *index, const tree_overlay *overlay);

#endif
