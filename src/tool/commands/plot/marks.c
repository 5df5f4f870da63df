#include "tool/commands/plot/marks.h"

#include "base/memory.h"
#include "tool/analysis/statistics.h"

/* In pixels. From this size on an object is a backdrop. */
#define BACKDROP_SIZE 100

/* All backdrops together fill with at most this opacity, so as not to drown what lies on them. */
#define BACKDROP_OPACITY 0.14

/* In place of a size in whole pixels, for an object that is not in the picture. */
enum { NOT_DRAWN = -1 };

/* Backdrops go first, so that they hide nothing from the eye or the pointer. Then each containment
 * has a layer, with the crossing on top, as those are the objects that pop. */
static const containment LAYERS[CONTAINMENT_COUNT] = {CONTAINMENT_OUTSIDE, CONTAINMENT_INSIDE,
                                                      CONTAINMENT_CROSSING};

static int largest_first(const void *first, const void *second)
{
    const object_mark *a = first, *b = second;
    const int by_size = compare_doubles(b->pixels, a->pixels);
    return by_size ? by_size : compare_sizes(a->object, b->object);
}

/* Adds every object in the picture to the density, and notes each one's size in whole pixels. */
static void add_all_as_density(mark_set *set, const framing *cube, const fcull_scene *scene,
                               const uint8_t *containments, int16_t *sizes)
{
    for (size_t i = 0, count = fcull_object_count(scene); i < count; i++) {
        sizes[i] = NOT_DRAWN;
        placed_object placed;
        place_object(&placed, scene, i);
        if (!has_bounds(&placed)) {
            set->without_bounds++;
            continue;
        }
        const aabb box = framed_box(cube, &placed.bounds);
        if (!meets_cube(&box)) {
            set->beyond_picture++;
            continue;
        }
        sizes[i] = (int16_t)size_in_pixels(&box);
        density_add(&set->cells, &box, containments[i], 1);
        set->in_density++;
    }
}

/* The size from which objects get marks. It is 0 if there are marks for all. Otherwise the largest
 * get them, but none under two cells wide, which would look no different from its density. */
static int least_marked_size(const int16_t *sizes, size_t count)
{
    size_t of_size[PANEL_SIZE + 1] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] != NOT_DRAWN)
            of_size[sizes[i]]++;
    }
    for (int size = PANEL_SIZE; size >= 0; size--) {
        total += of_size[size];
        if (total > MAX_MARKS)
            return (int)greater(size + 1, 2 * CELL_SIZE);
    }
    return 0;
}

/* Which objects get marks is known only once all are measured. So all go into the density, and the
 * few that get marks are taken out again. That measures most objects only once. */
bool marks_gather(mark_set *set, const framing *cube, const fcull_scene *scene,
                  const uint8_t *containments)
{
    const size_t count = fcull_object_count(scene);
    int16_t *sizes = allocate(count, sizeof *sizes);
    if (!sizes)
        return false;
    add_all_as_density(set, cube, scene, containments, sizes);
    const int least = least_marked_size(sizes, count);
    for (uint32_t i = 0; i < count; i++) {
        if (sizes[i] < least)
            continue;
        placed_object placed;
        place_object(&placed, scene, i);
        const aabb box = framed_box(cube, &placed.bounds);
        density_add(&set->cells, &box, containments[i], -1);
        set->in_density--;
        set->marks[set->count++] = (object_mark){
            .object = i, .contained = containments[i], .pixels = size_in_pixels(&box)};
    }
    release(sizes);
    density_finish(&set->cells);
    qsort(set->marks, set->count, sizeof *set->marks, largest_first);
    return true;
}

static void draw_mark(const canvas *page, const object_mark *mark, const fcull_scene *scene)
{
    placed_object placed;
    place_object(&placed, scene, mark->object);
    fputs("<path d=\"", page->svg.out);
    trace_object(page, &placed.bounds, mark->pixels);
    fputs("\"><title>", page->svg.out);
    svg_write_name(&page->svg, fcull_object_id(scene, mark->object), MAX_ID_SHOWN);
    fputs("</title></path>\n", page->svg.out);
}

/* Draws the marks of one containment whose size is at least `least` and under `below`. */
static void draw_sizes(const canvas *page, const mark_set *set, const fcull_scene *scene,
                       containment contained, double least, double below, const char *attributes)
{
    bool begun = false;
    for (const object_mark *mark = set->marks; mark < set->marks + set->count; mark++) {
        if (mark->contained != contained || mark->pixels < least || mark->pixels >= below)
            continue;
        if (!begun)
            svg_begin_group(&page->svg, ink_of(contained), attributes);
        begun = true;
        draw_mark(page, mark, scene);
    }
    if (begun)
        svg_end_group(&page->svg);
}

void marks_draw(const canvas *page, const mark_set *set, const fcull_scene *scene)
{
    size_t backdrops = 0;
    while (backdrops < set->count && set->marks[backdrops].pixels >= BACKDROP_SIZE)
        backdrops++;
    char faint[64];
    snprintf(faint, sizeof faint, "stroke=\"currentColor\" fill-opacity=\"%.3f\"",
             BACKDROP_OPACITY / (double)(backdrops + 1));
    for (int layer = 0; layer < CONTAINMENT_COUNT; layer++)
        draw_sizes(page, set, scene, LAYERS[layer], BACKDROP_SIZE, HUGE_VAL, faint);
    for (int layer = 0; layer < CONTAINMENT_COUNT; layer++) {
        if (set->in_density) {
            svg_begin_group(&page->svg, ink_of(LAYERS[layer]), "stroke=\"currentColor\"");
            density_draw(page, &set->cells, LAYERS[layer]);
            svg_end_group(&page->svg);
        }
        draw_sizes(page, set, scene, LAYERS[layer], DOT_SIZE, BACKDROP_SIZE,
                   "stroke=\"currentColor\" stroke-width=\".9\" fill-opacity=\".35\"");
        draw_sizes(page, set, scene, LAYERS[layer], 0, DOT_SIZE,
                   "stroke=\"currentColor\" stroke-width=\"2.6\" stroke-opacity=\".85\"");
    }
}
