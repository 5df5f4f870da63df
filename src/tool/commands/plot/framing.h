/* The cube of the world that a picture shows. Both panels show all of it, at one scale. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_FRAMING_H
#define FCULL_TOOL_COMMANDS_PLOT_FRAMING_H

#include "scene/object_table.h"
#include "scene/scene.h"
#include "tool/commands/plot/plot.h"

/* `frame` has unit axes, and its origin is the cube's centre. AHEAD runs to the right in both
 * panels; a panel's number is that of its upward axis, less one. */
typedef struct {
    affine frame;
    double half;
} stage;

enum { AXIS_AHEAD, AXIS_ACROSS, AXIS_UP };
enum { PANEL_ABOVE, PANEL_SIDE, PANEL_COUNT };

static inline int upward_axis(int panel)
{
    return AXIS_ACROSS + panel;
}

static inline int depth_axis(int panel)
{
    return AXIS_UP - panel;
}

/* Of many cameras only this many, evenly spaced, are outlined. */
enum { MOST_OUTLINES = 24 };

size_t outline_count(const selection *chosen);
void outlined_frustum(const selection *chosen, size_t outline, fcull_frustum *frustum);

/* `standings` has each object's. */
stage stage_choose(const selection *chosen, const uint8_t *standings, plot_fit fit);

/* These give stage coordinates, in which the cube runs from -1 to 1. */
vec3 stage_point(const stage *view, vec3 world);
aabb stage_box(const stage *view, const world_bounds *body);

static inline bool meets_cube(const aabb *box)
{
    return box->min.v[0] <= 1 && box->min.v[1] <= 1 && box->min.v[2] <= 1 && box->max.v[0] >= -1 &&
           box->max.v[1] >= -1 && box->max.v[2] >= -1;
}

#endif
