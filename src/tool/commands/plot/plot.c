#include "tool/commands/plot/plot.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "tool/commands/plot/captions.h"

/* Each object gets the best standing that any of the cameras gives it. */
static void judge_objects(uint8_t *standings, const selection *chosen, const fcull_index *index,
                          fcull_scratch *scratch)
{
    for (size_t camera = 0; camera < chosen->count; camera++) {
        fcull_frustum frustum;
        selection_frustum(chosen, camera, &frustum);
        const fcull_visible seen = fcull_query(index, &frustum, scratch);
        for (size_t i = 0; i < seen.count; i++) {
            const uint32_t object = seen.objects[i];
            if (standings[object] != STANDING_INSIDE)
                standings[object] = (uint8_t)standing_of(&chosen->scene->objects, object, &frustum);
        }
    }
}

static void draw_eye(const canvas *page, int panel, const fcull_frustum *frustum)
{
    const point eye = seen_in(panel, stage_point(&page->view, vec3_from(frustum->eye)));
    const point at = pixel_of(panel, eye);
    const double reach = frustum->max_distance / page->view.half;
    if (!(hypot(eye.x, eye.y) < 10))
        return;
    fprintf(page->out, "<circle cx=\"%g\" cy=\"%g\" r=\"3\"/>\n", at.x, at.y);
    if (reach < 12)
        fprintf(page->out,
                "<circle cx=\"%g\" cy=\"%g\" r=\"%.1f\" fill=\"none\" stroke-dasharray=\"2 5\"/>\n",
                at.x, at.y, reach * PIXELS_PER_UNIT);
}

static void draw_edges(const canvas *page, int panel, const wireframe *wires)
{
    fputs("<path stroke-width=\".6\" stroke-opacity=\".5\" d=\"", page->out);
    for (size_t i = 0; i < wires->count; i++) {
        if (wires->edges[i].real)
            trace_line(page, panel, seen_in(panel, wires->edges[i].ends[0]),
                       seen_in(panel, wires->edges[i].ends[1]));
    }
    fputs("\"/>\n", page->out);
}

/* The more frusta there are, the fainter each is, and only a lone one shows its inner edges. */
static void draw_frustum(const canvas *page, int panel, const fcull_frustum *frustum, size_t count)
{
    /* The box is deep, so that the outline is the frustum's own and not where the box cuts it. */
    vec3 box_half = {{PAST_THE_PANEL, PAST_THE_PANEL, PAST_THE_PANEL}};
    box_half.v[depth_axis(panel)] = 1000;
    wireframe wires;
    polygon shape;
    wireframe_of(&wires, &page->view, frustum, box_half);
    wireframe_silhouette(&shape, &wires, panel);
    fprintf(page->out, "<path class=\"outline\" stroke-width=\"1.3\" fill-opacity=\"%.3f\" d=\"",
            0.05 / sqrt((double)count));
    trace_polygon(page, panel, &shape);
    fputs("\"/>\n", page->out);
    if (count == 1)
        draw_edges(page, panel, &wires);
    if (frustum->has_eye)
        draw_eye(page, panel, frustum);
}

static void draw_frusta(const canvas *page, const selection *chosen)
{
    const size_t count = outline_count(chosen);
    group_begin(page, INK_FRUSTUM, "stroke=\"currentColor\" pointer-events=\"none\"");
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        fprintf(page->out, "<g clip-path=\"url(#panel%d)\" stroke-opacity=\"%g\">\n", panel,
                count > 4 ? 0.3 : 1);
        for (size_t i = 0; i < count; i++) {
            fcull_frustum frustum;
            outlined_frustum(chosen, i, &frustum);
            draw_frustum(page, panel, &frustum, count);
        }
        group_end(page);
    }
    group_end(page);
}

static void draw(const canvas *page, const fcull_index *index, const caption_facts *facts)
{
    canvas_begin(page, page_height(facts));
    fputs("<g clip-path=\"url(#panels)\">\n", page->out);
    marks_draw(page, facts->objects, facts->chosen->scene);
    if (facts->tree_name)
        tree_draw(page, index, &facts->tree);
    group_end(page);
    draw_frusta(page, facts->chosen);
    captions_draw(page, facts);
    fputs("</svg>\n", page->out);
}

bool plot_write(FILE *out, const selection *chosen, const fcull_index *index,
                const plot_options *options, fcull_error *error)
{
    const object_table *objects = &chosen->scene->objects;
    uint8_t *standings = allocate_zeroed(objects->count, sizeof *standings);
    mark_set *marks = allocate_zeroed(1, sizeof *marks);
    fcull_scratch *scratch = fcull_scratch_create(chosen->scene, error);
    const bool ok = (standings && marks && scratch) || fail_memory(error);
    if (ok) {
        judge_objects(standings, chosen, index, scratch);
        const canvas page = {out, options->theme, stage_choose(chosen, standings, options->fit)};
        marks_gather(marks, &page.view, objects, standings);
        caption_facts facts = {.chosen = chosen, .objects = marks};
        for (size_t i = 0; i < objects->count; i++)
            facts.counts[standings[i]]++;
        if (options->show_tree) {
            facts.tree_name = fcull_index_describe(index).strategy;
            facts.tree = tree_measure(&page.view, index);
        }
        draw(&page, index, &facts);
    }
    fcull_scratch_free(scratch);
    release(marks);
    release(standings);
    return ok;
}
