/* Where the panels are on the page, and how shapes in them become SVG. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_CANVAS_H
#define FCULL_TOOL_COMMANDS_PLOT_CANVAS_H

#include "tool/commands/plot/figure.h"
#include "tool/print/svg.h"

/* In pixels. */
enum {
    PANEL_SIZE = 372,
    PAGE_MARGIN = 20,
    PANEL_TOP = 92,
    LETTER_WIDTH = 7, /* fonts differ, so this allows for a wide one */
    PAGE_WIDTH = PANEL_COUNT * (PANEL_SIZE + PAGE_MARGIN) + PAGE_MARGIN,
};

/* In pixels. A smaller object is drawn as a dot. */
#define DOT_SIZE 2.6

#define PIXELS_PER_UNIT (PANEL_SIZE / 2.0)

static inline int panel_left(int panel)
{
    return PAGE_MARGIN + panel * (PANEL_SIZE + PAGE_MARGIN);
}

static inline ink ink_of(containment contained)
{
    static const ink inks[CONTAINMENT_COUNT] = {[CONTAINMENT_OUTSIDE] = INK_CULLED,
                                                [CONTAINMENT_CROSSING] = INK_CROSSING,
                                                [CONTAINMENT_INSIDE] = INK_INSIDE};
    return inks[contained];
}

typedef struct {
    svg_page svg;
    framing cube;
} canvas;

/* Opens the document and draws the empty panels. The clip paths "panel0" and "panel1" are each
 * panel, and "panels" is both. */
void canvas_begin(const canvas *page);

/* Where a point of a panel is on the page, to a tenth of a pixel. */
point pixel_of(int panel, point position);

/* Where the middle of a box in cube coordinates is on the page, as far as the panel shows the box.
 */
point pixel_of_box(int panel, const aabb *box);

/* These write path data. The last two do so for both panels; `pixels` is the size of the bounds,
 * which sets how smooth their curves are. trace_object makes small bounds a dot. */
void trace_line(const canvas *page, int panel, point from, point to);
void trace_polygon(const canvas *page, int panel, const polygon *shape);
void trace_bounds(const canvas *page, const world_bounds *bounds, double pixels);
void trace_object(const canvas *page, const world_bounds *bounds, double pixels);

/* The longest side of a box in cube coordinates, as far as the panels show it. */
double size_in_pixels(const aabb *box);

#endif
