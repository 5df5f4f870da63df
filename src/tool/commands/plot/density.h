/* Objects too many to draw, as cells shaded by how many cover each. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_DENSITY_H
#define FCULL_TOOL_COMMANDS_PLOT_DENSITY_H

#include "tool/analysis/containment.h"
#include "tool/commands/plot/canvas.h"

enum { CELL_SIZE = 3, CELLS = PANEL_SIZE / CELL_SIZE };

/* All zeros is empty. Until density_finish it holds differences between neighbours, so that
 * adding a large object costs no more than a small one. */
typedef struct {
    int32_t counts[PANEL_COUNT][STANDING_COUNT][CELLS + 1][CELLS + 1];
} density_grid;

/* The box is in stage coordinates. */
void density_add(density_grid *grid, const aabb *box, standing stands);
void density_finish(density_grid *grid);

/* Draws the cells that take this standing's colour, in the current ink. */
void density_draw(const canvas *page, const density_grid *grid, standing stands);

#endif
