#include "tool/commands/plot/density.h"

enum { SHADES = 5, NO_SHADE = -1 };

static int cell_at(double coordinate)
{
    return (int)clamp((coordinate + 1) / 2 * CELLS, 0, CELLS - 1);
}

void density_add(density_grid *grid, const aabb *box, standing stands)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        const point low = seen_in(panel, box->min), high = seen_in(panel, box->max);
        const int left = cell_at(low.x), right = cell_at(greater(high.x, low.x)) + 1;
        const int top = cell_at(-greater(high.y, low.y)), bottom = cell_at(-low.y) + 1;
        int32_t(*counts)[CELLS + 1] = grid->counts[panel][stands];
        counts[top][left]++;
        counts[top][right]--;
        counts[bottom][left]--;
        counts[bottom][right]++;
    }
}

void density_finish(density_grid *grid)
{
    for (int layer = 0; layer < PANEL_COUNT * STANDING_COUNT; layer++) {
        int32_t(*counts)[CELLS + 1] = grid->counts[layer / STANDING_COUNT][layer % STANDING_COUNT];
        for (int row = 0; row < CELLS; row++) {
            for (int column = 0, sum = 0; column < CELLS; column++) {
                sum += counts[row][column];
                counts[row][column] = sum + (row ? counts[row - 1][column] : 0);
            }
        }
    }
}

/* A cell has one colour: that of the commoner visible standing, else that of the culled. */
static int32_t count_shown(const density_grid *grid, int panel, standing stands, int row,
                           int column)
{
    const int32_t inside = grid->counts[panel][STANDING_INSIDE][row][column];
    const int32_t crossing = grid->counts[panel][STANDING_CROSSING][row][column];
    const standing shown = !inside && !crossing ? STANDING_OUTSIDE
                           : crossing >= inside ? STANDING_CROSSING
                                                : STANDING_INSIDE;
    return shown == stands ? grid->counts[panel][stands][row][column] : 0;
}

/* Shades grow with the logarithm of the count, up to the fullest cell's. */
static void choose_shades(const density_grid *grid, int panel, standing stands,
                          int8_t shades[CELLS][CELLS])
{
    double fullest = 4;
    for (int cell = 0; cell < CELLS * CELLS; cell++)
        fullest = greater(count_shown(grid, panel, stands, cell / CELLS, cell % CELLS), fullest);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const int32_t count = count_shown(grid, panel, stands, cell / CELLS, cell % CELLS);
        shades[cell / CELLS][cell % CELLS] =
            (int8_t)(count ? lesser(SHADES * log(count) / log(fullest), SHADES - 1) : NO_SHADE);
    }
}

/* A run of cells is a line one cell thick. */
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

void density_draw(const canvas *page, const density_grid *grid, standing stands)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        int8_t shades[CELLS][CELLS];
        choose_shades(grid, panel, stands, shades);
        for (int shade = 0; shade < SHADES; shade++) {
            if (!memchr(shades, shade, sizeof shades))
                continue;
            fprintf(page->out,
                    "<path transform=\"translate(%d %g)scale(%d)\" stroke-width=\"1\" "
                    "stroke-linecap=\"butt\" "
                    "shape-rendering=\"crispEdges\" opacity=\"%g\" d=\"",
                    panel_left(panel), PANEL_TOP + CELL_SIZE / 2.0, CELL_SIZE, 0.3 + 0.15 * shade);
            for (int row = 0; row < CELLS; row++)
                trace_runs(page->out, shades[row], row, shade);
            fputs("\"/>\n", page->out);
        }
    }
}
