#include "tool/commands/plot/captions.h"

#include "tool/print/phrases.h"

enum {
    HEADING_LINE = 32,
    LEGEND_LINE = 60,
    SCALE_LINE = PANEL_TOP + PANEL_SIZE + 24,
    LINE_HEIGHT = 19,
    LONGEST_CAMERA_NAME = 32,
    MOST_NOTES = 5,
};

typedef struct {
    char lines[MOST_NOTES][200];
    int count;
} note_list;

#define ADD_NOTE(notes, ...)                                                                       \
    snprintf((notes).lines[(notes).count++], sizeof *(notes).lines, __VA_ARGS__)

static note_list notes_of(const caption_facts *facts)
{
    const mark_set *objects = facts->objects;
    const size_t cameras = facts->chosen->count;
    note_list notes = {0};
    if (cameras > 1)
        ADD_NOTE(notes, "Inside means wholly inside some camera, and culled means culled by all.");
    if (cameras > MOST_OUTLINES)
        ADD_NOTE(notes, "Only %d of the frusta are outlined.", MOST_OUTLINES);
    if (objects->binned)
        ADD_NOTE(notes, "%s objects are shown as density: a stronger shade means more of them.",
                 count_text(objects->binned).text);
    if (objects->off_stage || objects->without_bounds)
        ADD_NOTE(notes, "Counted but not drawn: %s%s%s%s%s.",
                 objects->off_stage ? count_text(objects->off_stage).text : "",
                 objects->off_stage ? " beyond the picture" : "",
                 objects->off_stage && objects->without_bounds ? ", " : "",
                 objects->without_bounds ? count_text(objects->without_bounds).text : "",
                 objects->without_bounds ? " without bounds" : "");
    if (facts->tree.left_out)
        ADD_NOTE(notes, "The tree is drawn to level %zu; %s more of its boxes are left out.",
                 facts->tree.levels - 1, count_text(facts->tree.left_out).text);
    return notes;
}

int page_height(const caption_facts *facts)
{
    return SCALE_LINE + notes_of(facts).count * LINE_HEIGHT + PAGE_MARGIN;
}

static void draw_heading(const canvas *page, const caption_facts *facts)
{
    const size_t total = facts->chosen->scene->objects.count, cameras = facts->chosen->count;
    group_begin(page, INK_TEXT, "");
    fprintf(page->out, "<text x=\"%d\" y=\"%d\" font-size=\"18\" font-weight=\"600\">", PAGE_MARGIN,
            HEADING_LINE);
    if (cameras == 1) {
        fputs("Camera “", page->out);
        write_name(page, selection_name(facts->chosen, 0), LONGEST_CAMERA_NAME);
        fputs("” sees", page->out);
    } else {
        fprintf(page->out, "%s cameras together see", count_text(cameras).text);
    }
    fprintf(page->out, " %s of %s object%s</text>\n",
            count_text(total - facts->counts[STANDING_OUTSIDE]).text, count_text(total).text,
            plural(total));
    for (int panel = 0; panel < PANEL_COUNT; panel++)
        fprintf(page->out, "<text x=\"%d\" y=\"%d\" font-weight=\"600\">From %s</text>\n",
                panel_left(panel), PANEL_TOP - 8, panel == PANEL_ABOVE ? "above" : "the side");
    group_end(page);
}

/* Returns where the next entry starts. Fonts differ, so it allows for a wide one. */
static int draw_key(const canvas *page, int x, ink colour, double fill, const char *count,
                    const char *words)
{
    group_begin(page, colour, "");
    fprintf(page->out,
            "<rect x=\"%d\" y=\"%d\" width=\"11\" height=\"11\" rx=\"2\" stroke=\"currentColor\" "
            "fill-opacity=\"%g\"/>",
            x, LEGEND_LINE - 14, fill);
    group_end(page);
    group_begin(page, INK_TEXT, "");
    const int start = x + 18;
    fprintf(page->out, "<text x=\"%d\" y=\"%d\">%s%s</text>", start, LEGEND_LINE - 4, count, words);
    group_end(page);
    return start + 7 * (int)(strlen(count) + strlen(words)) + 24;
}

static void draw_legend(const canvas *page, const caption_facts *facts)
{
    static const char *const words[STANDING_COUNT] = {" culled", " crossing a plane", " inside"};
    int x = PAGE_MARGIN;
    for (int stands = STANDING_COUNT - 1; stands >= 0; stands--)
        x = draw_key(page, x, (ink)stands, 1, count_text(facts->counts[stands]).text,
                     words[stands]);
    x = draw_key(page, x, INK_FRUSTUM, 0.06, "", "frustum");
    if (facts->tree_name)
        draw_key(page, x, INK_TREE, 0, facts->tree_name, " nodes");
}

/* "+x" for an axis of the world, else the direction's numbers. */
static triple_text direction_name(vec3 direction)
{
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(direction.v[axis]) > 1 - 1e-6) {
            const triple_text name = {{direction.v[axis] > 0 ? '+' : '-', "xyz"[axis]}};
            return name;
        }
    }
    for (int axis = 0; axis < 3; axis++)
        direction.v[axis] = rint(direction.v[axis] * 100) / 100;
    return point_text(direction);
}

static void draw_scale(const canvas *page)
{
    const stage *view = &page->view;
    const double longest = view->half / 2, decade = pow(10, floor(log10(longest)));
    const double length = decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
    const double pixels = length / view->half * PIXELS_PER_UNIT;
    fprintf(
        page->out,
        "<path d=\"M%d %dv6h%.1fv-6\" fill=\"none\" stroke=\"currentColor\" stroke-width=\"1.5\"/>"
        "<text x=\"%.1f\" y=\"%d\">%s unit%s</text>\n",
        PAGE_MARGIN + 1, SCALE_LINE - 8, pixels, PAGE_MARGIN + pixels + 9, SCALE_LINE,
        measure_text(length).text, length == 1 ? "" : "s");
    vec3 center = view->frame.origin;
    for (int axis = 0; axis < 3; axis++)
        center.v[axis] = rint(center.v[axis] / decade * 10) * decade / 10;
    fprintf(page->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">centre %s</text>\n",
            PAGE_WIDTH - PAGE_MARGIN, SCALE_LINE, point_text(center).text);
    for (int panel = 0; panel < PANEL_COUNT; panel++)
        fprintf(
            page->out,
            "<text x=\"%d\" y=\"%d\" text-anchor=\"end\" font-size=\"12\">→ %s\u2003↑ %s</text>\n",
            panel_left(panel) + PANEL_SIZE, PANEL_TOP - 8,
            direction_name(view->frame.axis[AXIS_AHEAD]).text,
            direction_name(view->frame.axis[upward_axis(panel)]).text);
}

void captions_draw(const canvas *page, const caption_facts *facts)
{
    draw_heading(page, facts);
    draw_legend(page, facts);
    group_begin(page, INK_FAINT, "");
    draw_scale(page);
    const note_list notes = notes_of(facts);
    for (int i = 0; i < notes.count; i++)
        fprintf(page->out, "<text x=\"%d\" y=\"%d\" font-size=\"12\">%s</text>\n", PAGE_MARGIN,
                SCALE_LINE + 4 + (i + 1) * LINE_HEIGHT, notes.lines[i]);
    group_end(page);
}
