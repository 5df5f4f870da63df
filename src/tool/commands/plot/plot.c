#include "tool/commands/plot/plot.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "tool/commands/plot/captions.h"

/* In half panels. An eye farther out than the first is not drawn, and nor is a circle for a
 * max_distance larger than the second: it could not cross the panel. */
#define MAX_EYE_OFFSET 10
#define MAX_REACH_RADIUS 12

/* How far a frustum is followed along the line of sight, in half panels. It is far, so that the
 * outline is the frustum's own and not where it was cut off. */
#define OUTLINE_DEPTH 1000

/* In seconds. For one camera with no more time than this, objects are drawn where they are then. */
#define LONGEST_MOMENT 1

/* A lone frustum fills with this opacity. More than a few also get fainter outlines. */
#define FRUSTUM_OPACITY 0.05
#define FAINT_OUTLINE_OPACITY 0.3
enum { MAX_STRONG_OUTLINES = 4 };

typedef struct {
    const fcull_scene *scene;
    atomic_uchar *best; /* for each object, the greatest containment that any camera gives it */
} classifier;

static containment containment_in_view(const fcull_scene *scene, size_t object,
                                       const fcull_view *view)
{
    fcull_view part;
    if (view->part_count) {
        fcull_judge_view(scene, object, view, &part);
        view = &part;
    }
    placed_object placed;
    place_object_during(&placed, scene, object, view);
    return containment_of_visible(&placed, &view->frustum);
}

/* An entry only ever rises, so the order of the cameras makes no difference. */
static bool classify_visible(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    const classifier *state = context;
    for (size_t i = 0; i < result->visible.count; i++) {
        const uint32_t object = result->visible.objects[i];
        atomic_uchar *best = &state->best[object];
        unsigned char known = atomic_load_explicit(best, memory_order_relaxed);
        if (known == CONTAINMENT_INSIDE)
            continue;
        if (containment_in_view(state->scene, object, result->view) == CONTAINMENT_INSIDE)
            atomic_store_explicit(best, CONTAINMENT_INSIDE, memory_order_relaxed);
        else if (known < CONTAINMENT_CROSSING) /* unless another thread has raised it meanwhile */
            atomic_compare_exchange_strong(best, &known, CONTAINMENT_CROSSING);
    }
    return true;
}

/* Marks all that the frustum keeps as hidden. classify_visible then raises what is seen. */
static bool classify_as_hidden(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    const classifier *state = context;
    for (size_t i = 0; i < result->visible.count; i++)
        atomic_store_explicit(&state->best[result->visible.objects[i]], CONTAINMENT_HIDDEN,
                              memory_order_relaxed);
    return true;
}

/* Gives each object the greatest containment that it has in any of the cameras. */
static bool classify_objects(uint8_t *containments, const selection *chosen,
                             const fcull_culler *culler, const plot_options *options,
                             fcull_error *error)
{
    const size_t count = fcull_object_count(chosen->scene);
    classifier state = {.scene = chosen->scene, .best = allocate_zeroed(count, sizeof *state.best)};
    if (!state.best)
        return fail_memory(error);
    fcull_batch batch = {.count = chosen->count,
                         .cameras = chosen->cameras,
                         .threads = options->threads,
                         .visit = classify_as_hidden,
                         .context = &state};
    bool ok = !options->occlusion || fcull_batch_run(culler, &batch, error);
    batch.visit = classify_visible;
    batch.occlusion = options->occlusion;
    ok = ok && fcull_batch_run(culler, &batch, error);
    for (size_t i = 0; i < count; i++)
        containments[i] = atomic_load_explicit(&state.best[i], memory_order_relaxed);
    release(state.best);
    return ok;
}

static void draw_eye(const canvas *page, int panel, const fcull_frustum *frustum)
{
    const point eye = seen_in(panel, framed_point(&page->cube, vec3_from(frustum->eye)));
    const point at = pixel_of(panel, eye);
    const double reach = frustum->max_distance / page->cube.half;
    if (!(hypot(eye.x, eye.y) < MAX_EYE_OFFSET))
        return;
    fprintf(page->svg.out, "<circle cx=\"%g\" cy=\"%g\" r=\"3\"/>\n", at.x, at.y);
    if (reach < MAX_REACH_RADIUS)
        fprintf(page->svg.out,
                "<circle cx=\"%g\" cy=\"%g\" r=\"%.1f\" fill=\"none\" stroke-dasharray=\"2 5\"/>\n",
                at.x, at.y, reach * PIXELS_PER_UNIT);
}

static void draw_edges(const canvas *page, int panel, const wireframe *wires)
{
    fputs("<path stroke-width=\".6\" stroke-opacity=\".5\" d=\"", page->svg.out);
    for (size_t i = 0; i < wires->count; i++) {
        if (wires->edges[i].of_frustum)
            trace_line(page, panel, seen_in(panel, wires->edges[i].ends[0]),
                       seen_in(panel, wires->edges[i].ends[1]));
    }
    fputs("\"/>\n", page->svg.out);
}

/* The more frusta there are, the fainter each is, and only a lone one shows its inner edges. */
static void draw_frustum(const canvas *page, int panel, const fcull_frustum *frustum, size_t count)
{
    vec3 box_half = {{PAST_THE_PANEL, PAST_THE_PANEL, PAST_THE_PANEL}};
    const int depth = depth_axis(panel);
    box_half.v[depth] = OUTLINE_DEPTH;
    if (page->cube.is_close_up)
        box_half.v[depth] = greater(page->cube.highlights_reach.v[depth], 1 / PIXELS_PER_UNIT);
    wireframe wires;
    polygon shape;
    wireframe_of(&wires, &page->cube, frustum, box_half);
    wireframe_silhouette(&shape, &wires, panel);
    fprintf(page->svg.out,
            "<path class=\"outline\" stroke-width=\"1.3\" fill-opacity=\"%.3f\" d=\"",
            FRUSTUM_OPACITY / sqrt((double)count));
    trace_polygon(page, panel, &shape);
    fputs("\"/>\n", page->svg.out);
    if (count == 1)
        draw_edges(page, panel, &wires);
    if (frustum->has_eye)
        draw_eye(page, panel, frustum);
}

static void draw_frusta(const canvas *page, const selection *chosen)
{
    const size_t count = outline_count(chosen);
    svg_begin_group(&page->svg, INK_FRUSTUM, "stroke=\"currentColor\" pointer-events=\"none\"");
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        fprintf(page->svg.out, "<g clip-path=\"url(#panel%d)\" stroke-opacity=\"%g\">\n", panel,
                count > MAX_STRONG_OUTLINES ? FAINT_OUTLINE_OPACITY : 1);
        for (size_t i = 0; i < count; i++) {
            fcull_frustum frustum;
            outlined_frustum(chosen, i, &frustum);
            draw_frustum(page, panel, &frustum, count);
        }
        svg_end_group(&page->svg);
    }
    svg_end_group(&page->svg);
}

static void draw(const canvas *page, const fcull_index *index, const caption_facts *facts)
{
    canvas_begin(page);
    fputs("<g clip-path=\"url(#panels)\">\n", page->svg.out);
    marks_draw(page, facts->objects, facts->chosen->scene);
    if (facts->tree_name)
        tree_draw(page, index, &facts->tree);
    svg_end_group(&page->svg);
    draw_frusta(page, facts->chosen);
    callouts_draw(page, facts->highlights, facts->chosen->scene);
    captions_draw(page, facts);
    svg_end(&page->svg);
}

/* `containments` and `marks` are working memory. */
static bool plot_using(FILE *out, const selection *chosen, const fcull_culler *culler,
                       const plot_options *options, uint8_t *containments, mark_set *marks,
                       fcull_error *error)
{
    if (!containments || !marks)
        return fail_memory(error);
    if (!classify_objects(containments, chosen, culler, options, error))
        return false;
    fcull_view first;
    selection_view(chosen, 0, &first);
    const bool is_moment =
        chosen->count == 1 && first.end_time - first.start_time <= LONGEST_MOMENT;
    const framing cube = fit_framing(chosen, is_moment ? &first : NULL, containments,
                                     options->highlights, options->fit);
    if (!marks_gather(marks, &cube, chosen->scene, containments))
        return fail_memory(error);
    caption_facts facts = {.chosen = chosen,
                           .objects = marks,
                           .highlights = options->highlights,
                           .is_close_up = cube.is_close_up,
                           .has_occlusion = options->occlusion};
    for (size_t i = 0, count = fcull_object_count(chosen->scene); i < count; i++)
        facts.counts[containments[i]]++;
    const fcull_index *index = fcull_culler_describe(culler).index;
    if (options->show_tree) {
        facts.tree_name = fcull_index_describe(index).strategy;
        facts.tree = tree_measure(&cube, index);
    }
    const svg_page svg = {
        .out = out, .theme = options->theme, .width = PAGE_WIDTH, .height = page_height(&facts)};
    draw(&(canvas){.svg = svg, .cube = cube}, index, &facts);
    return true;
}

bool plot_write(FILE *out, const selection *chosen, const fcull_culler *culler,
                const plot_options *options, fcull_error *error)
{
    uint8_t *containments = allocate(fcull_object_count(chosen->scene), sizeof *containments);
    mark_set *marks = allocate_zeroed(1, sizeof *marks);
    const bool ok = plot_using(out, chosen, culler, options, containments, marks, error);
    release(marks);
    release(containments);
    return ok;
}
