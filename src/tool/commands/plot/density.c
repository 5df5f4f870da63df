#include "tool/commands/plot/density.h"

enum { SHADES = 5, NO_SHADE = -1 };

/* The strongest shade stands for at least this many objects, so that a sparse picture stays pale.
 */
enum { MIN_FULLEST = 4 };

/* The shades run from 0.3 to 0.9. */
#define PALEST_OPACITY 0.3
#define OPACITY_STEP 0.15

static int cell_at(double coordinate)
{
    return (int)clamp((coordinate + 1) / 2 * CELLS, 0, CELLS - 1);
}

void density_add(density_grid *grid, const aabb *box, containment contained, int amount)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        const point low = seen_in(panel, box->min), high = seen_in(panel, box->max);
        const int left = cell_at(low.x), right = cell_at(greater(high.x, low.x)) + 1;
        const int top = cell_at(-greater(high.y, low.y)), bottom = cell_at(-low.y) + 1;
        int32_t(*counts)[CELLS + 1] = grid->counts[panel][contained];
        counts[top][left] += amount;
        counts[top][right] -= amount;
        counts[bottom][left] -= amount;
        counts[bottom][right] += amount;
    }
}

/* Replaces each entry with the sum of all those above it and to its left, itself included. */
static void sum_up(int32_t counts[CELLS + 1][CELLS + 1])
{
    for (int row = 0; row < CELLS; row++) {
        int32_t in_row = 0;
        for (int column = 0; column < CELLS; column++) {
            in_row += counts[row][column];
            counts[row][column] = in_row + (row ? counts[row - 1][column] : 0);
        }
    }
}

void density_finish(density_grid *grid)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        for (containment contained = 0; contained < CONTAINMENT_COUNT; contained++)
            sum_up(grid->counts[panel][contained]);
    }
}

/* A cell's count if it is drawn in this containment's colour, else 0. A cell has one colour: inside
 * or crossing, whichever is commoner, and culled only if it holds nothing visible. */
static int32_t count_shown(const density_grid *grid, int panel, containment contained, int row,
                           int column)
{
    const int32_t inside = grid->counts[panel][CONTAINMENT_INSIDE][row][column];
    const int32_t crossing = grid->counts[panel][CONTAINMENT_CROSSING][row][column];
    containment shown = CONTAINMENT_OUTSIDE;
    if (inside > crossing)
        shown = CONTAINMENT_INSIDE;
    else if (crossing > 0)
        shown = CONTAINMENT_CROSSING;
    return shown == contained ? grid->counts[panel][contained][row][column] : 0;
}

/* Shades grow with the logarithm of the count, up to the fullest cell's. */
static void choose_shades(const density_grid *grid, int panel, containment contained,
                          int8_t shades[CELLS][CELLS])
{
    double fullest = MIN_FULLEST;
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        fullest = greater(count_shown(grid, panel, contained, cell / CELLS, cell % CELLS), fullest);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const int32_t count = count_shown(grid, panel, contained, cell / CELLS, cell % CELLS);
        shades[cell / CELLS][cell % CELLS] =
            (int8_t)(count ? lesser(SHADES * log(count) / log(fullest), SHADES - 1) : NO_SHADE);
    }
}

/* Writes path data for a row's cells of one shade. Each run of them is a line one cell thick. */
static void trace_runs(FILE *out, const int8_t shades[CELLS], int row, int shade)
{
    for (int column = 0, pen = -1; column < CELLS; column++) {
        const int first = column;
        while (column < CELLS && shades[column] == shade)
            column++;
        if (column == first)
            continue;
        if (pen < 0)
            fprintf(out, "M%d %dh%d", first, row, column - first);
        else
            fprintf(out, "m%d 0h%d", first - pen, column - first);
        pen = column;
    }
}

void density_draw(const canvas *page, const density_grid *grid, containment contained)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        int8_t shades[CELLS][CELLS];
        choose_shades(grid, panel, contained, shades);
        for (int shade = 0; shade < SHADES; shade++) {
            if (!memchr(shades, shade, sizeof shades))
                continue;
            fprintf(page->svg.out,
                    "<path transform=\"translate(%d %g)scale(%d)\" stroke-width=\"1\" "
                    "stroke-linecap=\"butt\" "
                    "shape-rendering=\"crispEdges\" opacity=\"%g\" d=\"",
                    panel_left(panel), PANEL_TOP + CELL_SIZE / 2.0, CELL_SIZE,
                    PALEST_OPACITY + OPACITY_STEP * shade);
            for (int row = 0; row < CELLS; row++)
                trace_runs(page->svg.out, shades[row], row, shade);
            fputs("\"/>\n", page->svg.out);
        }
    }
}
