/* The cube of the world that a picture shows. Both panels show all of it, at one scale. In cube
 * coordinates it runs from -1 to 1 along each of its axes. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_FRAMING_H
#define FCULL_TOOL_COMMANDS_PLOT_FRAMING_H

#include "tool/analysis/containment.h"

typedef struct {
    affine axes; /* unit vectors in the world, with the cube's centre as their origin */
    double half; /* of its side, in world units */
    /* In a close-up, how far the highlights reach from the centre along each axis, in cube
     * coordinates. Frusta are cut to that, or else their outlines would cover the panels. */
    bool is_close_up;
    vec3 highlights_reach;
} framing;

/* AHEAD runs to the right in both panels. */
enum { AXIS_AHEAD, AXIS_ACROSS, AXIS_UP };
enum { PANEL_ABOVE, PANEL_SIDE, PANEL_COUNT };

/* The axis that runs up the page in a panel. */
static inline int upward_axis(int panel)
{
    return panel == PANEL_ABOVE ? AXIS_ACROSS : AXIS_UP;
}

/* The axis that a panel looks along. */
static inline int depth_axis(int panel)
{
    return panel == PANEL_ABOVE ? AXIS_UP : AXIS_ACROSS;
}

/* Takes a point of the world to cube coordinates. */
static inline vec3 framed_point(const framing *cube, vec3 world)
{
    return vec3_scale(affine_pull_back(&cube->axes, vec3_sub(world, cube->axes.origin)),
                      1 / cube->half);
}

/* The box around some bounds, in cube coordinates. */
static inline aabb framed_box(const framing *cube, const world_bounds *bounds)
{
    aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const vec3 along = cube->axes.axis[axis], origin = cube->axes.origin;
        box.max.v[axis] = reach_along(bounds, origin, along) / cube->half;
        box.min.v[axis] = -reach_along(bounds, origin, vec3_scale(along, -1)) / cube->half;
    }
    return box;
}

/* Whether a box in cube coordinates is at least partly in the picture. */
static inline bool meets_cube(const aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!(box->min.v[axis] <= 1 && box->max.v[axis] >= -1))
            return false;
    }
    return true;
}

#endif
