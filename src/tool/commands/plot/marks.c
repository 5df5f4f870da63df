#include "tool/commands/plot/marks.h"

#include <stdlib.h>

/* In pixels: below the first an object is a dot, and from the second on it is a backdrop. */
#define DOT_SIZE 2.6
#define BACKDROP_SIZE 100

enum { LONGEST_ID = 160 };

static bool place_object(const stage *view, const object_table *objects, size_t i, aabb *box)
{
    if (!object_has_bounds(objects, i))
        return false;
    const world_bounds body = object_bounds(objects, i);
    *box = stage_box(view, &body);
    return meets_cube(box);
}

/* The size from which objects are drawn singly: 0 if all can be, else as many of the largest as
 * can. One that fits in a few cells gains nothing from a shape. */
static int least_marked_size(const stage *view, const object_table *objects)
{
    size_t of_size[PANEL_SIZE + 1] = {0}, total = 0;
    aabb box;
    for (size_t i = 0; i < objects->count; i++) {
        if (place_object(view, objects, i, &box))
            of_size[(int)size_in_pixels(&box)]++;
    }
    for (int size = PANEL_SIZE; size >= 0; size--) {
        total += of_size[size];
        if (total > MOST_MARKS)
            return (int)greater(size + 1, 2 * CELL_SIZE);
    }
    return 0;
}

/* Backdrops go first, so that they hide nothing from the eye or the pointer. Then each standing
 * has a layer, with the crossing on top, as those are the objects that pop. */
static const standing LAYERS[STANDING_COUNT] = {STANDING_OUTSIDE, STANDING_INSIDE,
                                                STANDING_CROSSING};

static int largest_first(const void *first, const void *second)
{
    const object_mark *a = first, *b = second;
    if (a->pixels != b->pixels)
        return a->pixels < b->pixels ? 1 : -1;
    return (a->object > b->object) - (a->object < b->object);
}

void marks_gather(mark_set *set, const stage *view, const object_table *objects,
                  const uint8_t *standings)
{
    const int least = least_marked_size(view, objects);
    for (uint32_t i = 0; i < objects->count; i++) {
        aabb box;
        if (!object_has_bounds(objects, i)) {
            set->without_bounds++;
        } else if (!place_object(view, objects, i, &box)) {
            set->off_stage++;
        } else if (size_in_pixels(&box) >= least && set->count < MOST_MARKS) {
            set->marks[set->count++] = (object_mark){i, standings[i], size_in_pixels(&box)};
        } else {
            density_add(&set->cells, &box, standings[i]);
            set->binned++;
        }
    }
    density_finish(&set->cells);
    qsort(set->marks, set->count, sizeof *set->marks, largest_first);
}

static void draw_mark(const canvas *page, const object_mark *mark, const fcull_scene *scene)
{
    const world_bounds body = object_bounds(&scene->objects, mark->object);
    fputs("<path d=\"", page->out);
    if (mark->pixels >= DOT_SIZE) {
        trace_bounds(page, &body, mark->pixels);
    } else {
        const aabb box = stage_box(&page->view, &body);
        for (int panel = 0; panel < PANEL_COUNT; panel++) {
            const point low = seen_in(panel, box.min), high = seen_in(panel, box.max);
            const point at =
                pixel_of(panel, (point){(clamp(low.x, -1, 1) + clamp(high.x, -1, 1)) / 2,
                                        (clamp(low.y, -1, 1) + clamp(high.y, -1, 1)) / 2});
            fprintf(page->out, "M%g %gz", at.x, at.y);
        }
    }
    fputs("\"><title>", page->out);
    write_name(page, fcull_object_id(scene, mark->object), LONGEST_ID);
    fputs("</title></path>\n", page->out);
}

static void draw_sizes(const canvas *page, const mark_set *set, const fcull_scene *scene,
                       standing stands, double least, double below, const char *attributes)
{
    bool begun = false;
    for (const object_mark *mark = set->marks; mark < set->marks + set->count; mark++) {
        if (mark->stands != stands || mark->pixels < least || mark->pixels >= below)
            continue;
        if (!begun)
            group_begin(page, (ink)stands, attributes);
        begun = true;
        draw_mark(page, mark, scene);
    }
    if (begun)
        group_end(page);
}

void marks_draw(const canvas *page, const mark_set *set, const fcull_scene *scene)
{
    /* Backdrops overlap, and together must not drown what lies on them. */
    size_t backdrops = 0;
    while (backdrops < set->count && set->marks[backdrops].pixels >= BACKDROP_SIZE)
        backdrops++;
    char faint[64];
    snprintf(faint, sizeof faint, "stroke=\"currentColor\" fill-opacity=\"%.3f\"",
             0.14 / (double)(backdrops + 1));
    for (int layer = 0; layer < STANDING_COUNT; layer++)
        draw_sizes(page, set, scene, LAYERS[layer], BACKDROP_SIZE, HUGE_VAL, faint);
    for (int layer = 0; layer < STANDING_COUNT; layer++) {
        if (set->binned) {
            group_begin(page, (ink)LAYERS[layer], "stroke=\"currentColor\"");
            density_draw(page, &set->cells, LAYERS[layer]);
            group_end(page);
        }
        draw_sizes(page, set, scene, LAYERS[layer], DOT_SIZE, BACKDROP_SIZE,
                   "stroke=\"currentColor\" stroke-width=\".9\" fill-opacity=\".35\"");
        draw_sizes(page, set, scene, LAYERS[layer], 0, DOT_SIZE,
                   "stroke=\"currentColor\" stroke-width=\"2.6\" stroke-opacity=\".85\"");
    }
}
