/* The page: where the panels are, what colour things have, and how shapes become SVG. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_CANVAS_H
#define FCULL_TOOL_COMMANDS_PLOT_CANVAS_H

#include "tool/commands/plot/figure.h"

/* In pixels. */
enum {
    PANEL_SIZE = 372,
    PAGE_MARGIN = 20,
    PANEL_TOP = 92,
    PAGE_WIDTH = PANEL_COUNT * (PANEL_SIZE + PAGE_MARGIN) + PAGE_MARGIN,
};

#define PIXELS_PER_UNIT (PANEL_SIZE / 2.0)

static inline int panel_left(int panel)
{
    return PAGE_MARGIN + panel * (PANEL_SIZE + PAGE_MARGIN);
}

/* The first three are numbered as standings are. */
typedef enum {
    INK_CULLED,
    INK_CROSSING,
    INK_INSIDE,
    INK_FRUSTUM,
    INK_TREE,
    INK_TEXT,
    INK_FAINT,
    INK_BORDER,
    INK_PANEL,
    INK_PAGE,
    INK_COUNT,
} ink;

typedef struct {
    FILE *out;
    plot_theme theme;
    stage view;
} canvas;

/* Opens the document and draws the empty panels. The clip paths "panel0" and "panel1" are each
 * panel, and "panels" is both. */
void canvas_begin(const canvas *page, int height);

/* Opens a group in which `currentColor` is the ink. It fills in that colour, and has no stroke. */
void group_begin(const canvas *page, ink colour, const char *attributes);
void group_end(const canvas *page);

/* To a tenth of a pixel. */
point pixel_of(int panel, point position);

/* These write path data. */
void trace_line(const canvas *page, int panel, point from, point to);
void trace_polygon(const canvas *page, int panel, const polygon *shape);
void trace_bounds(const canvas *page, const world_bounds *body, double pixels); /* in both panels */

/* Users' text, cut to `longest` bytes. */
void write_name(const canvas *page, fcull_text name, size_t longest);

/* The longest side of a box in stage coordinates, as far as the panels show it. */
double size_in_pixels(const aabb *box);

#endif
