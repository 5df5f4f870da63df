#include "tool/commands/plot/tree.h"

#include "base/memory.h"
#include "tool/print/table.h"

enum { MOST_BOXES = 600, MOST_LEVELS = 64 };

typedef struct {
    aabb bounds;
    size_t level, objects;
    bool leaf;
    double pixels;
} tree_box;

typedef void box_visitor(void *context, const tree_box *box);

typedef struct {
    const stage *view;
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
    const aabb placed = stage_box(walk->view, &(world_bounds){.box = &box.bounds});
    box.pixels = size_in_pixels(&placed);
    if (meets_cube(&placed))
        walk->visit(walk->context, &box);
}

/* Visits the nodes and leaves that are in the picture. */
static void visit_boxes(const stage *view, const fcull_index *index, box_visitor *visit,
                        void *context)
{
    fcull_index_visit_boxes(index, offer_box, &(box_walk){view, visit, context});
}

static void count_box(void *context, const tree_box *box)
{
    size_t *at_level = context;
    at_level[min_size(box->level, MOST_LEVELS)]++;
}

tree_overlay tree_measure(const stage *view, const fcull_index *index)
{
    size_t at_level[MOST_LEVELS + 1] = {0};
    visit_boxes(view, index, count_box, at_level);
    tree_overlay overlay = {0};
    for (size_t level = 0; level <= MOST_LEVELS; level++) {
        /* The roots are drawn in part if need be, as a grid has nothing above them. */
        const bool fits = !overlay.left_out && level < MOST_LEVELS &&
                          (level == 0 || overlay.drawn + at_level[level] <= MOST_BOXES);
        const size_t drawn = fits ? min_size(at_level[level], MOST_BOXES) : 0;
        overlay.levels += fits;
        overlay.drawn += drawn;
        overlay.left_out += at_level[level] - drawn;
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
    fprintf(pen->page->out, "<path%s d=\"",
            box->leaf ? " stroke-width=\".5\" stroke-opacity=\".6\"" : "");
    trace_bounds(pen->page, &(world_bounds){.box = &box->bounds}, box->pixels);
    fprintf(pen->page->out, "\"><title>%s at level %zu, %s object%s</title></path>\n",
            box->leaf ? "leaf" : "node", box->level, count_text(box->objects).text,
            plural(box->objects));
}

void tree_draw(const canvas *page, const fcull_index *index, const tree_overlay *overlay)
{
    group_begin(page, INK_TREE, "stroke=\"currentColor\"");
    fputs("<g fill=\"none\">\n", page->out);
    visit_boxes(&page->view, index, draw_box, &(tree_pen){page, overlay->levels, overlay->drawn});
    group_end(page);
    group_end(page);
}
