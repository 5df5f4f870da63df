#include "tool/print/svg.h"

#include "text/escape.h"

/* Blue and orange stay apart for colour-blind readers. */
static const struct {
    const char *name, *light, *dark;
} INKS[INK_COUNT] = {
    [INK_CULLED] = {"culled", "#9aa4af", "#66707c"},
    [INK_CROSSING] = {"crossing", "#e8710a", "#ffa23e"},
    [INK_INSIDE] = {"inside", "#0b69d4", "#58a6ff"},
    [INK_NAMED] = {"named", "#111418", "#ffffff"},
    [INK_DROPPED] = {"dropped", "#c40a3c", "#ff5c85"},
    [INK_EXTRA] = {"extra", "#00796b", "#2dd4bf"},
    [INK_FRUSTUM] = {"frustum", "#24364b", "#cfe0f2"},
    [INK_TREE] = {"tree", "#1a8a55", "#4cc38a"},
    [INK_TEXT] = {"text", "#1f2328", "#e6edf3"},
    [INK_FAINT] = {"faint", "#59636e", "#9198a1"},
    [INK_BORDER] = {"border", "#d1d9e0", "#30363d"},
    [INK_PANEL] = {"panel", "#f8fafc", "#131920"},
    [INK_PAGE] = {"page", "#ffffff", "#0d1117"},
};

/* Each group has its colour as an attribute, which every renderer knows. The style sheet only
 * overrides those for dark mode. */
void svg_begin(const svg_page *page)
{
    fprintf(page->out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" "
            "font-family=\"system-ui,Segoe UI,Helvetica,Arial,sans-serif\" font-size=\"13\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
            page->width, page->height, page->width, page->height);
    if (page->theme != THEME_AUTO)
        return;
    fputs("<style>@media (prefers-color-scheme:dark){", page->out);
    for (ink colour = 0; colour < INK_COUNT; colour++)
        fprintf(page->out, ".%s{color:%s}", INKS[colour].name, INKS[colour].dark);
    fputs("}</style>\n", page->out);
}

void svg_draw_background(const svg_page *page)
{
    svg_begin_group(page, INK_PAGE, "");
    fprintf(page->out, "<rect width=\"%d\" height=\"%d\" rx=\"8\"/>", page->width, page->height);
    svg_end_group(page);
}

void svg_end(const svg_page *page)
{
    fputs("</svg>\n", page->out);
}

void svg_begin_group(const svg_page *page, ink colour, const char *attributes)
{
    const char *value = page->theme == THEME_DARK ? INKS[colour].dark : INKS[colour].light;
    fprintf(page->out, "<g class=\"%s\" color=\"%s\" fill=\"currentColor\"%s%s>\n",
            INKS[colour].name, value, *attributes ? " " : "", attributes);
}

void svg_end_group(const svg_page *page)
{
    fputs("</g>\n", page->out);
}

void svg_write_name(const svg_page *page, fcull_text name, size_t longest)
{
    write_escaped(page->out, escape_xml, text_cut(name, longest));
    if (name.length > longest)
        fputs("…", page->out);
}
