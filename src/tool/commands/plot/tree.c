#include "tool/commands/plot/tree.h"

#include "base/memory.h"
#include "text/numbers.h"

/* More boxes would hide the objects. Levels past the last are counted together, and never drawn. */
enum { MAX_BOXES = 600, MAX_LEVELS = 64 };

typedef struct {
    aabb bounds;
    size_t level, objects;
    bool leaf;
    double pixels;
} tree_box;

typedef void box_visitor(void *context, const tree_box *box);

typedef struct {
    const framing *cube;
    box_visitor *visit;
    void *context;
} box_walk;

static void offer_box(void *context, const fcull_index_box *found)
{
    const box_walk *walk = context;
    tree_box box = {.bounds = {vec3_from(found->min), vec3_from(found->max)},
                    .level = found->level,
                    .objects = found->objects,
                    .leaf = found->is_leaf};
    const aabb placed = framed_box(walk->cube, &(world_bounds){.box = &box.bounds});
    box.pixels = size_in_pixels(&placed);
    if (meets_cube(&placed))
        walk->visit(walk->context, &box);
}

/* Visits the nodes and leaves that are in the picture. */
static void visit_boxes(const framing *cube, const fcull_index *index, box_visitor *visit,
                        void *context)
{
    fcull_index_visit_boxes(index, offer_box,
                            &(box_walk){.cube = cube, .visit = visit, .context = context});
}

static void count_box(void *context, const tree_box *box)
{
    size_t *at_level = context;
    at_level[min_size(box->level, MAX_LEVELS)]++;
}

tree_overlay tree_measure(const framing *cube, const fcull_index *index)
{
    size_t at_level[MAX_LEVELS + 1] = {0};
    visit_boxes(cube, index, count_box, at_level);
    /* The roots are drawn in part if need be, since a grid has nothing but roots. Each further
     * level is drawn whole or not at all. */
    tree_overlay overlay = {.levels = 1, .drawn = min_size(at_level[0], MAX_BOXES)};
    overlay.left_out = at_level[0] - overlay.drawn;
    for (size_t level = 1; level <= MAX_LEVELS; level++) {
        const bool fits = level < MAX_LEVELS && overlay.drawn + at_level[level] <= MAX_BOXES;
        if (fits && !overlay.left_out) {
            overlay.levels++;
            overlay.drawn += at_level[level];
        } else {
            overlay.left_out += at_level[level];
        }
    }
    return overlay;
}

typedef struct {
    const canvas *page;
    size_t levels, room;
} tree_pen;

static void draw_box(void *context, const tree_box *box)
{
    tree_pen *pen = context;
    if (box->level >= pen->levels || !pen->room)
        return;
    pen->room--;
    fprintf(pen->page->svg.out, "<path%s d=\"",
            box->leaf ? " stroke-width=\".5\" stroke-opacity=\".6\"" : "");
    trace_bounds(pen->page, &(world_bounds){.box = &box->bounds}, box->pixels);
    fprintf(pen->page->svg.out, "\"><title>%s at level %zu, %s object%s</title></path>\n",
            box->leaf ? "leaf" : "node", box->level, count_text(box->objects).text,
            plural(box->objects));
}

void tree_draw(const canvas *page, const fcull_index *index, const tree_overlay *overlay)
{
    svg_begin_group(&page->svg, INK_TREE, "stroke=\"currentColor\"");
    fputs("<g fill=\"none\">\n", page->svg.out);
    visit_boxes(&page->cube, index, draw_box,
                &(tree_pen){.page = page, .levels = overlay->levels, .room = overlay->drawn});
    svg_end_group(&page->svg);
    svg_end_group(&page->svg);
}
