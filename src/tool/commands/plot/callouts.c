#include "tool/commands/plot/callouts.h"

#include "base/memory.h"

/* In pixels. */
enum { RING_RADIUS = 7, LABEL_HEIGHT = 16, LABEL_GAP = 10, LABEL_PADDING = 4 };
/* Rings around more objects than this would merge into a blot. */
enum { MAX_RINGS = 60 };
/* In bytes. */
enum { MAX_LABEL_LENGTH = 24 };

ink highlight_ink(highlight_kind kind)
{
    static const ink inks[HIGHLIGHT_KIND_COUNT] = {[HIGHLIGHT_NAMED] = INK_NAMED,
                                                   [HIGHLIGHT_DROPPED] = INK_DROPPED,
                                                   [HIGHLIGHT_EXTRA] = INK_EXTRA};
    return inks[kind];
}

void highlight_write_words(const svg_page *svg, const highlight *item, const fcull_scene *scene,
                           size_t longest_name)
{
    static const char *const kinds[HIGHLIGHT_KIND_COUNT] = {
        [HIGHLIGHT_NAMED] = "", [HIGHLIGHT_DROPPED] = "dropped ", [HIGHLIGHT_EXTRA] = "extra "};
    fcull_frustum frustum;
    highlight_frustum(item, scene, &frustum);
    fputs(kinds[item->kind], svg->out);
    svg_write_name(svg, fcull_object_id(scene, item->measure.object), longest_name);
    fprintf(svg->out, ": %s, for camera “",
            item->is_hidden ? "hidden" : mismatch_in_words(&item->measure, &frustum).text);
    svg_write_name(svg, fcull_camera_name(scene, item->camera), longest_name);
    fputs("”", svg->out);
}

/* Gives an object's box in cube coordinates. Returns false if it is not in the picture. */
static bool locate(const canvas *page, const placed_object *placed, aabb *box)
{
    if (!has_bounds(placed))
        return false;
    *box = framed_box(&page->cube, &placed->bounds);
    return meets_cube(box);
}

static void draw_shape(const canvas *page, const highlight *item, const fcull_scene *scene,
                       bool may_ring)
{
    FILE *out = page->svg.out;
    placed_object placed;
    place_object_during(&placed, scene, item->measure.object, page->cube.moment);
    aabb box;
    if (!locate(page, &placed, &box))
        return;
    const double pixels = size_in_pixels(&box);
    fputs("<path d=\"", out);
    trace_object(page, &placed.bounds, pixels);
    fputs("\"><title>", out);
    highlight_write_words(&page->svg, item, scene, MAX_ID_SHOWN);
    fputs("</title></path>\n", out);
    for (int panel = 0; may_ring && pixels < RING_RADIUS && panel < PANEL_COUNT; panel++) {
        const point at = pixel_of_box(panel, &box);
        fprintf(out, "<circle cx=\"%g\" cy=\"%g\" r=\"%d\" fill=\"none\" stroke-width=\"1.3\"/>\n",
                at.x, at.y, RING_RADIUS);
    }
}

/* In pixels. */
typedef struct {
    const highlight *item;
    point target, corner; /* what it points to, and its own top left */
    double width;
} label;

/* Those of one panel. */
typedef struct {
    int panel;
    label placed[MAX_LABELS];
    size_t count;
} label_list;

static bool label_fits(const label_list *labels, point corner, double width)
{
    const int left = panel_left(labels->panel);
    if (corner.x < left || corner.x + width > left + PANEL_SIZE)
        return false;
    if (corner.y < PANEL_TOP || corner.y + LABEL_HEIGHT > PANEL_TOP + PANEL_SIZE)
        return false;
    for (const label *other = labels->placed; other < labels->placed + labels->count; other++) {
        const bool shares_x =
            corner.x < other->corner.x + other->width && other->corner.x < corner.x + width;
        if (shares_x && fabs(corner.y - other->corner.y) <= LABEL_HEIGHT)
            return false;
    }
    return true;
}

/* Tries the four sides of an object, ever farther up and down. If none is free, it gets no label.
 */
static void place_label(label_list *labels, const canvas *page, const highlight *item,
                        const fcull_scene *scene)
{
    placed_object placed;
    place_object_during(&placed, scene, item->measure.object, page->cube.moment);
    aabb box;
    if (!locate(page, &placed, &box))
        return;
    const size_t letters =
        min_size(fcull_object_id(scene, item->measure.object).length, MAX_LABEL_LENGTH + 1);
    const double width = (double)letters * LETTER_WIDTH + 2 * LABEL_PADDING;
    const double clearance = LABEL_GAP + lesser(size_in_pixels(&box) / 2, PANEL_SIZE / 4.0);
    const point at = pixel_of_box(labels->panel, &box);
    for (int attempt = 0; attempt < 4 * MAX_LABELS; attempt++) {
        const int row = attempt / 4;
        const bool left = attempt & 1, below = attempt & 2;
        const double rise = clearance + row * (LABEL_HEIGHT + 2);
        const point corner = {.x = left ? at.x - LABEL_GAP - width : at.x + LABEL_GAP,
                              .y = below ? at.y + rise : at.y - rise - LABEL_HEIGHT};
        if (label_fits(labels, corner, width)) {
            labels->placed[labels->count++] =
                (label){.item = item, .target = at, .corner = corner, .width = width};
            return;
        }
    }
}

static void draw_pointer(const svg_page *svg, const label *tag)
{
    svg_begin_group(svg, highlight_ink(tag->item->kind), "");
    fprintf(svg->out, "<path d=\"M%g %g %.1f %.1f\" stroke=\"currentColor\"/>", tag->target.x,
            tag->target.y, clamp(tag->target.x, tag->corner.x, tag->corner.x + tag->width),
            clamp(tag->target.y, tag->corner.y, tag->corner.y + LABEL_HEIGHT));
    svg_end_group(svg);
}

static void draw_label(const svg_page *svg, const label *tag, const fcull_scene *scene)
{
    svg_begin_group(svg, highlight_ink(tag->item->kind), "");
    fprintf(svg->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%g\" height=\"%d\" rx=\"3\"/>",
            tag->corner.x, tag->corner.y, tag->width, LABEL_HEIGHT);
    svg_end_group(svg);
    svg_begin_group(svg, INK_PAGE, "");
    fprintf(svg->out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"11\" text-anchor=\"middle\">",
            tag->corner.x + tag->width / 2, tag->corner.y + LABEL_HEIGHT - LABEL_PADDING);
    svg_write_name(svg, fcull_object_id(scene, tag->item->measure.object), MAX_LABEL_LENGTH);
    fputs("</text>", svg->out);
    svg_end_group(svg);
}

void callouts_draw(const canvas *page, const highlight_list *list, const fcull_scene *scene)
{
    /* The least important go first, so that the others lie on top. */
    const size_t drawn = min_size(list->count, MAX_CALLOUTS);
    for (int kind = HIGHLIGHT_KIND_COUNT - 1; kind >= 0; kind--) {
        if (!list->of_kind[kind])
            continue;
        svg_begin_group(&page->svg, highlight_ink((highlight_kind)kind),
                        "stroke=\"currentColor\" stroke-width=\"2.6\" fill-opacity=\".3\" "
                        "clip-path=\"url(#panels)\"");
        for (size_t i = 0; i < drawn; i++) {
            if (list->items[i].kind == (highlight_kind)kind)
                draw_shape(page, &list->items[i], scene, list->of_kind[kind] <= MAX_RINGS);
        }
        svg_end_group(&page->svg);
    }
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        label_list labels = {.panel = panel};
        for (size_t i = 0; i < min_size(list->count, MAX_LABELS); i++)
            place_label(&labels, page, &list->items[i], scene);
        for (size_t i = 0; i < labels.count; i++)
            draw_pointer(&page->svg, &labels.placed[i]);
        for (size_t i = 0; i < labels.count; i++)
            draw_label(&page->svg, &labels.placed[i], scene);
    }
}
