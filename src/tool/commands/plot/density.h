/* Objects too many to draw, as cells shaded by how many cover each. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_DENSITY_H
#define FCULL_TOOL_COMMANDS_PLOT_DENSITY_H

#include "tool/commands/plot/canvas.h"

enum { CELL_SIZE = 3, CELLS = PANEL_SIZE / CELL_SIZE };

/* How many objects cover each cell. All zeros is empty. Until density_finish sums them up, it holds
 * only a mark at each corner of each object, so a large object costs no more than a small one. */
typedef struct {
    int32_t counts[PANEL_COUNT][CONTAINMENT_COUNT][CELLS + 1][CELLS + 1];
} density_grid;

/* Counts a box in cube coordinates. An `amount` of -1 takes back a box that was added with 1. */
void density_add(density_grid *grid, const aabb *box, containment contained, int amount);
void density_finish(density_grid *grid);

/* Draws the cells that take this containment's colour, in the current ink. */
void density_draw(const canvas *page, const density_grid *grid, containment contained);

#endif
