#include "tool/commands/plot/canvas.h"

/* Points are clamped to this many half panels, since renderers choke on huge coordinates. */
#define MAX_COORDINATE 100
/* A corner nearer than this many pixels to the last one adds nothing that can be seen. */
#define MIN_STEP 0.25
/* With fewer sides a circle would not look round. */
enum { MIN_FACETS = 8 };

static void write_panels(const canvas *page, int first, int end, const char *attributes)
{
    for (int panel = first; panel < end; panel++)
        fprintf(page->svg.out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"%s/>",
                panel_left(panel), PANEL_TOP, PANEL_SIZE, PANEL_SIZE, attributes);
}

void canvas_begin(const canvas *page)
{
    FILE *out = page->svg.out;
    svg_begin(&page->svg);
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        fprintf(out, "<clipPath id=\"panel%d\">", panel);
        write_panels(page, panel, panel + 1, "");
        fputs("</clipPath>\n", out);
    }
    fputs("<clipPath id=\"panels\">", out);
    write_panels(page, 0, PANEL_COUNT, "");
    fputs("</clipPath>\n", out);
    svg_draw_background(&page->svg);
    svg_begin_group(&page->svg, INK_BORDER, "");
    write_panels(page, 0, PANEL_COUNT, " stroke=\"currentColor\" stroke-width=\"2\"");
    svg_end_group(&page->svg);
    svg_begin_group(&page->svg, INK_PANEL, "");
    write_panels(page, 0, PANEL_COUNT, "");
    svg_end_group(&page->svg);
}

point pixel_of(int panel, point position)
{
    const double x = panel_left(panel) +
                     (1 + clamp(position.x, -MAX_COORDINATE, MAX_COORDINATE)) * PIXELS_PER_UNIT;
    const double y =
        PANEL_TOP + (1 - clamp(position.y, -MAX_COORDINATE, MAX_COORDINATE)) * PIXELS_PER_UNIT;
    return (point){rint(x * 10) / 10, rint(y * 10) / 10};
}

point pixel_of_box(int panel, const aabb *box)
{
    const point low = seen_in(panel, box->min), high = seen_in(panel, box->max);
    return pixel_of(panel, (point){(clamp(low.x, -1, 1) + clamp(high.x, -1, 1)) / 2,
                                   (clamp(low.y, -1, 1) + clamp(high.y, -1, 1)) / 2});
}

void trace_line(const canvas *page, int panel, point from, point to)
{
    const point a = pixel_of(panel, from), b = pixel_of(panel, to);
    fprintf(page->svg.out, "M%g %g %g %g", a.x, a.y, b.x, b.y);
}

void trace_polygon(const canvas *page, int panel, const polygon *shape)
{
    point last = {0, 0};
    for (size_t i = 0; i < shape->count; i++) {
        const point at = pixel_of(panel, shape->corners[i]);
        if (i && fabs(at.x - last.x) + fabs(at.y - last.y) < MIN_STEP)
            continue;
        fprintf(page->svg.out, "%c%g %g", i ? ' ' : 'M', at.x, at.y);
        last = at;
    }
    if (shape->count)
        fputc('z', page->svg.out);
}

void trace_bounds(const canvas *page, const world_bounds *bounds, double pixels)
{
    /* With this many sides, a circle is off by about a sixth of a pixel whatever its size. */
    const int facets = (int)clamp(4 * sqrt(pixels), MIN_FACETS, MAX_FACETS);
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        polygon shape;
        bounds_silhouette(&shape, &page->cube, panel, bounds, facets);
        trace_polygon(page, panel, &shape);
    }
}

void trace_object(const canvas *page, const world_bounds *bounds, double pixels)
{
    if (pixels >= DOT_SIZE) {
        trace_bounds(page, bounds, pixels);
        return;
    }
    const aabb box = framed_box(&page->cube, bounds);
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        const point at = pixel_of_box(panel, &box);
        fprintf(page->svg.out, "M%g %gz", at.x, at.y);
    }
}

double size_in_pixels(const aabb *box)
{
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = greater(clamp(box->max.v[axis], -1, 1) - clamp(box->min.v[axis], -1, 1), size);
    return size * PIXELS_PER_UNIT;
}
