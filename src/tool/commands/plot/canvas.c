#include "tool/commands/plot/canvas.h"

#include "text/escape.h"

/* Blue and orange stay apart for colour-blind readers. */
static const struct {
    const char *name, *light, *dark;
} INKS[INK_COUNT] = {
    [INK_CULLED] = {"culled", "#9aa4af", "#66707c"},
    [INK_CROSSING] = {"crossing", "#e8710a", "#ffa23e"},
    [INK_INSIDE] = {"inside", "#0b69d4", "#58a6ff"},
    [INK_FRUSTUM] = {"frustum", "#24364b", "#cfe0f2"},
    [INK_TREE] = {"tree", "#1a8a55", "#4cc38a"},
    [INK_TEXT] = {"text", "#1f2328", "#e6edf3"},
    [INK_FAINT] = {"faint", "#59636e", "#9198a1"},
    [INK_BORDER] = {"border", "#d1d9e0", "#30363d"},
    [INK_PANEL] = {"panel", "#f8fafc", "#131920"},
    [INK_PAGE] = {"page", "#ffffff", "#0d1117"},
};

/* Colours are attributes, which every renderer knows; the style sheet only overrides them. */
void group_begin(const canvas *page, ink colour, const char *attributes)
{
    fprintf(page->out, "<g class=\"%s\" color=\"%s\" fill=\"currentColor\"%s%s>\n",
            INKS[colour].name, page->theme == THEME_DARK ? INKS[colour].dark : INKS[colour].light,
            *attributes ? " " : "", attributes);
}

void group_end(const canvas *page)
{
    fputs("</g>\n", page->out);
}

static void write_panels(const canvas *page, int first, int end, const char *attributes)
{
    for (int panel = first; panel < end; panel++)
        fprintf(page->out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"%s/>",
                panel_left(panel), PANEL_TOP, PANEL_SIZE, PANEL_SIZE, attributes);
}

void canvas_begin(const canvas *page, int height)
{
    FILE *out = page->out;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
            "%d\" "
            "font-family=\"system-ui,Segoe UI,Helvetica,Arial,sans-serif\" font-size=\"13\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
            PAGE_WIDTH, height, PAGE_WIDTH, height);
    if (page->theme == THEME_AUTO) {
        fputs("<style>@media (prefers-color-scheme:dark){", out);
        for (ink colour = 0; colour < INK_COUNT; colour++)
            fprintf(out, ".%s{color:%s}", INKS[colour].name, INKS[colour].dark);
        fputs("}</style>\n", out);
    }
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        fprintf(out, "<clipPath id=\"panel%d\">", panel);
        write_panels(page, panel, panel + 1, "");
        fputs("</clipPath>\n", out);
    }
    fputs("<clipPath id=\"panels\">", out);
    write_panels(page, 0, PANEL_COUNT, "");
    fputs("</clipPath>\n", out);
    group_begin(page, INK_PAGE, "");
    fprintf(out, "<rect width=\"%d\" height=\"%d\" rx=\"8\"/>", PAGE_WIDTH, height);
    group_end(page);
    group_begin(page, INK_BORDER, "");
    write_panels(page, 0, PANEL_COUNT, " stroke=\"currentColor\" stroke-width=\"2\"");
    group_end(page);
    group_begin(page, INK_PANEL, "");
    write_panels(page, 0, PANEL_COUNT, "");
    group_end(page);
}

point pixel_of(int panel, point position)
{
    const double farthest = 100;
    const double x =
        panel_left(panel) + (1 + clamp(position.x, -farthest, farthest)) * PIXELS_PER_UNIT;
    const double y = PANEL_TOP + (1 - clamp(position.y, -farthest, farthest)) * PIXELS_PER_UNIT;
    return (point){rint(x * 10) / 10, rint(y * 10) / 10};
}

void trace_line(const canvas *page, int panel, point from, point to)
{
    const point a = pixel_of(panel, from), b = pixel_of(panel, to);
    fprintf(page->out, "M%g %g %g %g", a.x, a.y, b.x, b.y);
}

void trace_polygon(const canvas *page, int panel, const polygon *shape)
{
    point last = {0, 0};
    for (size_t i = 0; i < shape->count; i++) {
        const point at = pixel_of(panel, shape->corners[i]);
        if (i && fabs(at.x - last.x) + fabs(at.y - last.y) < 0.25)
            continue;
        fprintf(page->out, "%c%g %g", i ? ' ' : 'M', at.x, at.y);
        last = at;
    }
    if (shape->count)
        fputc('z', page->out);
}

void trace_bounds(const canvas *page, const world_bounds *body, double pixels)
{
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        polygon shape;
        bounds_silhouette(&shape, &page->view, panel, body, (int)clamp(4 * sqrt(pixels), 8, 64));
        trace_polygon(page, panel, &shape);
    }
}

void write_name(const canvas *page, fcull_text name, size_t longest)
{
    const bool cut = name.length > longest;
    if (cut) {
        name.length = longest;
        while (name.length && ((unsigned char)name.bytes[name.length] & 0xC0) == 0x80)
            name.length--;
    }
    write_escaped(page->out, escape_xml, name);
    if (cut)
        fputs("…", page->out);
}

double size_in_pixels(const aabb *box)
{
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = greater(clamp(box->max.v[axis], -1, 1) - clamp(box->min.v[axis], -1, 1), size);
    return size * PIXELS_PER_UNIT;
}
