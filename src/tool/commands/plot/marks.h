/* The objects in a picture: each with a shape and an id, or, past a limit, as density. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_MARKS_H
#define FCULL_TOOL_COMMANDS_PLOT_MARKS_H

#include "tool/commands/plot/density.h"

/* More shapes would make the file slow to open, and could not be told apart. */
enum { MAX_MARKS = 3000 };

/* In bytes. A longer id would not fit a tooltip. */
enum { MAX_ID_SHOWN = 160 };

typedef struct {
    uint32_t object;
    containment contained;
    double pixels;
} object_mark;

/* All zeros is empty. */
typedef struct {
    object_mark marks[MAX_MARKS]; /* largest first */
    size_t count;
    density_grid cells;
    size_t in_density, beyond_picture, without_bounds;
} mark_set;

/* Sorts the objects into marks and density. Returns false without memory. */
bool marks_gather(mark_set *set, const framing *cube, const fcull_scene *scene,
                  const uint8_t *containments);
void marks_draw(const canvas *page, const mark_set *set, const fcull_scene *scene);

#endif
