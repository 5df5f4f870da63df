/* The objects in a picture: each with a shape and an id, or, past a limit, as density. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_MARKS_H
#define FCULL_TOOL_COMMANDS_PLOT_MARKS_H

#include "tool/commands/plot/density.h"

enum { MOST_MARKS = 3000 };

typedef struct {
    uint32_t object;
    standing stands;
    double pixels;
} object_mark;

/* All zeros is empty. */
typedef struct {
    object_mark marks[MOST_MARKS];
    size_t count;
    density_grid cells;
    size_t binned, off_stage, without_bounds;
} mark_set;

void marks_gather(mark_set *set, const stage *view, const object_table *objects,
                  const uint8_t *standings);
void marks_draw(const canvas *page, const mark_set *set, const fcull_scene *scene);

#endif
