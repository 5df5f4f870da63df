#include "tool/commands/plot/captions.h"

#include "base/memory.h"
#include "text/numbers.h"

/* The first four are in pixels from the top of the page, or between lines. */
enum {
    HEADING_LINE = 32,
    LEGEND_LINE = 56,
    SCALE_LINE = PANEL_TOP + PANEL_SIZE + 24,
    LINE_HEIGHT = 19,
    MAX_NAME_SHOWN = 32, /* bytes that fit the heading */
    MAX_NOTES = 9,
    MAX_HIGHLIGHTS_IN_WORDS = 3,
};

typedef struct {
    char lines[MAX_NOTES][200];
    int count;
} note_list;

#define ADD_NOTE(notes, ...)                                                                       \
    snprintf((notes).lines[(notes).count++], sizeof *(notes).lines, __VA_ARGS__)

static note_list notes_of(const caption_facts *facts)
{
    const mark_set *objects = facts->objects;
    const size_t cameras = facts->chosen->count;
    note_list notes = {0};
    if (facts->is_close_up)
        ADD_NOTE(notes, "A close-up, with a slice of the frustum through the marked objects. "
                        "--fit visible shows more.");
    if (facts->highlights->cameras_left_out)
        ADD_NOTE(notes, "Left out: %s camera%s that the result is right about.",
                 count_text(facts->highlights->cameras_left_out).text,
                 plural(facts->highlights->cameras_left_out));
    if (facts->highlights->count && cameras > 1 && !facts->is_close_up)
        ADD_NOTE(notes, "For a closer look, choose one camera with --camera, or one --object.");
    if (facts->highlights->count > MAX_CALLOUTS)
        ADD_NOTE(notes, "Only the worst %s objects are marked.", count_text(MAX_CALLOUTS).text);
    if (cameras > 1)
        ADD_NOTE(notes, "Inside means wholly inside some camera, and culled means culled by all.");
    if (cameras > MAX_OUTLINES)
        ADD_NOTE(notes, "Only %d of the frusta are outlined.", MAX_OUTLINES);
    if (objects->in_density)
        ADD_NOTE(notes, "%s objects are shown as density: a stronger shade means more of them.",
                 count_text(objects->in_density).text);
    const short_text beyond = count_text(objects->beyond_picture);
    const short_text unbounded = count_text(objects->without_bounds);
    if (objects->beyond_picture && objects->without_bounds)
        ADD_NOTE(notes, "Counted but not drawn: %s beyond the picture, %s without bounds.",
                 beyond.text, unbounded.text);
    else if (objects->beyond_picture)
        ADD_NOTE(notes, "Counted but not drawn: %s beyond the picture.", beyond.text);
    else if (objects->without_bounds)
        ADD_NOTE(notes, "Counted but not drawn: %s without bounds.", unbounded.text);
    if (facts->tree.left_out)
        ADD_NOTE(notes, "The tree is drawn to level %zu; %s more of its boxes are left out.",
                 facts->tree.levels - 1, count_text(facts->tree.left_out).text);
    return notes;
}

/* The lines under the scale are the comparison's legend, the first highlights, and the notes. */
static int line_at(int line)
{
    return SCALE_LINE + 4 + (line + 1) * LINE_HEIGHT;
}

static int highlight_lines(const highlight_list *highlights)
{
    return highlights->has_comparison + (int)min_size(highlights->count, MAX_HIGHLIGHTS_IN_WORDS);
}

int page_height(const caption_facts *facts)
{
    const int lines = highlight_lines(facts->highlights) + notes_of(facts).count;
    return SCALE_LINE + lines * LINE_HEIGHT + PAGE_MARGIN;
}

static void draw_heading(const canvas *page, const caption_facts *facts)
{
    const size_t total = fcull_object_count(facts->chosen->scene), cameras = facts->chosen->count;
    svg_begin_group(&page->svg, INK_TEXT, "");
    fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\" font-size=\"18\" font-weight=\"600\">",
            PAGE_MARGIN, HEADING_LINE);
    if (cameras == 1) {
        fputs("Camera “", page->svg.out);
        svg_write_name(&page->svg, selection_name(facts->chosen, 0), MAX_NAME_SHOWN);
        fputs("” sees", page->svg.out);
    } else {
        fprintf(page->svg.out, "%s cameras together see", count_text(cameras).text);
    }
    fprintf(page->svg.out, " %s of %s object%s</text>\n",
            count_text(total - facts->counts[CONTAINMENT_OUTSIDE]).text, count_text(total).text,
            plural(total));
    for (int panel = 0; panel < PANEL_COUNT; panel++)
        fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\" font-weight=\"600\">From %s</text>\n",
                panel_left(panel), PANEL_TOP - 8, panel == PANEL_ABOVE ? "above" : "the side");
    svg_end_group(&page->svg);
}

/* Draws one entry of the legend, and returns where the next starts. */
static int draw_key(const canvas *page, int x, int y, ink colour, double fill, const char *count,
                    const char *words)
{
    enum { SWATCH_WIDTH = 18, ENTRY_GAP = 24 }; /* in pixels */
    svg_begin_group(&page->svg, colour, "");
    fprintf(page->svg.out,
            "<rect x=\"%d\" y=\"%d\" width=\"11\" height=\"11\" rx=\"2\" stroke=\"currentColor\" "
            "fill-opacity=\"%g\"/>",
            x, y - 10, fill);
    svg_end_group(&page->svg);
    svg_begin_group(&page->svg, INK_TEXT, "");
    const int start = x + SWATCH_WIDTH;
    fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\">%s%s</text>", start, y, count, words);
    svg_end_group(&page->svg);
    return start + LETTER_WIDTH * (int)(strlen(count) + strlen(words)) + ENTRY_GAP;
}

static void draw_legend(const canvas *page, const caption_facts *facts)
{
    static const char *const words[CONTAINMENT_COUNT] = {" culled", " crossing a plane", " inside"};
    int x = PAGE_MARGIN;
    for (int contained = CONTAINMENT_COUNT - 1; contained >= 0; contained--)
        x = draw_key(page, x, LEGEND_LINE, ink_of((containment)contained), 1,
                     count_text(facts->counts[contained]).text, words[contained]);
    x = draw_key(page, x, LEGEND_LINE, INK_FRUSTUM, 0.06, "", "frustum");
    if (facts->tree_name)
        draw_key(page, x, LEGEND_LINE, INK_TREE, 0, facts->tree_name, " nodes");
}

static void draw_highlight_lines(const canvas *page, const caption_facts *facts)
{
    const highlight_list *highlights = facts->highlights;
    int line = 0;
    if (highlights->has_comparison) {
        const int y = line_at(line++);
        const int x = draw_key(page, PAGE_MARGIN, y, INK_DROPPED, 1,
                               count_text(highlights->of_kind[HIGHLIGHT_DROPPED]).text, " dropped");
        draw_key(page, x, y, INK_EXTRA, 1, count_text(highlights->of_kind[HIGHLIGHT_EXTRA]).text,
                 " extra");
    }
    for (size_t i = 0; line < highlight_lines(highlights); i++) {
        svg_begin_group(&page->svg, highlight_ink(highlights->items[i].kind), "");
        fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\" font-size=\"12\">", PAGE_MARGIN,
                line_at(line++));
        highlight_write_words(&page->svg, &highlights->items[i], facts->chosen->scene,
                              MAX_NAME_SHOWN);
        fputs("</text>\n", page->svg.out);
        svg_end_group(&page->svg);
    }
}

/* "+x" for an axis of the world, else the direction's numbers. */
static long_text direction_name(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.v[axis]) > 1 - 1e-6) {
            const long_text name = {{direction.v[axis] > 0 ? '+' : '-', "xyz"[axis]}};
            return name;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        direction.v[axis] = rint(direction.v[axis] * 100) / 100;
    return point_text(direction);
}

/* The greatest of 1, 2 and 5 times `decade` that is at most `longest`. */
static double round_length(double longest, double decade)
{
    if (longest >= 5 * decade)
        return 5 * decade;
    if (longest >= 2 * decade)
        return 2 * decade;
    return decade;
}

/* Draws the scale bar, the centre's coordinates, and each panel's directions. */
static void draw_scale(const canvas *page)
{
    const framing *cube = &page->cube;
    const double longest = cube->half / 2, decade = pow(10, floor(log10(longest)));
    const double length = round_length(longest, decade);
    const double pixels = length / cube->half * PIXELS_PER_UNIT;
    fprintf(
        page->svg.out,
        "<path d=\"M%d %dv6h%.1fv-6\" fill=\"none\" stroke=\"currentColor\" stroke-width=\"1.5\"/>"
        "<text x=\"%.1f\" y=\"%d\">%s unit%s</text>\n",
        PAGE_MARGIN + 1, SCALE_LINE - 8, pixels, PAGE_MARGIN + pixels + 9, SCALE_LINE,
        measure_text(length).text, length == 1 ? "" : "s");
    vec3 center = cube->axes.origin;
    for (int axis = 0; axis < 3; axis++)
        center.v[axis] = rint(center.v[axis] / decade * 10) * decade / 10;
    fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">centre %s</text>\n",
            PAGE_WIDTH - PAGE_MARGIN, SCALE_LINE, point_text(center).text);
    for (int panel = 0; panel < PANEL_COUNT; panel++)
        fprintf(
            page->svg.out,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-size=\"12\">→ %s\u2003↑ %s</text>\n",
            panel_left(panel) + PANEL_SIZE, PANEL_TOP - 8,
            direction_name(cube->axes.axis[AXIS_AHEAD]).text,
            direction_name(cube->axes.axis[upward_axis(panel)]).text);
}

void captions_draw(const canvas *page, const caption_facts *facts)
{
    draw_heading(page, facts);
    draw_legend(page, facts);
    draw_highlight_lines(page, facts);
    svg_begin_group(&page->svg, INK_FAINT, "");
    draw_scale(page);
    const note_list notes = notes_of(facts);
    for (int i = 0; i < notes.count; i++)
        fprintf(page->svg.out, "<text x=\"%d\" y=\"%d\" font-size=\"12\">%s</text>\n", PAGE_MARGIN,
                line_at(highlight_lines(facts->highlights) + i), notes.lines[i]);
    svg_end_group(&page->svg);
}
