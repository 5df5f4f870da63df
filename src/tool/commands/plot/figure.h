/* The shapes of bounds and frusta as a panel shows them, in cube coordinates. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_FIGURE_H
#define FCULL_TOOL_COMMANDS_PLOT_FIGURE_H

#include "tool/commands/plot/framing.h"

/* Shapes are cut off a little past the panel, where the cut does not show. */
#define PAST_THE_PANEL 1.03

typedef struct {
    double x, y;
} point;

enum {
    MAX_FACES = FCULL_MAX_PLANES + 6, /* a frustum, and the box that cuts it off */
    MAX_EDGES = MAX_FACES * (MAX_FACES - 1) / 2,
    MAX_POLYGON_CORNERS = 2 * MAX_EDGES + 1,
};

/* Convex. */
typedef struct {
    point corners[MAX_POLYGON_CORNERS];
    size_t count;
} polygon;

enum { MAX_FACETS = 64 };

/* Finds the outline of some bounds in a panel. Curves get `facets` sides to the full turn, at most
 * MAX_FACETS. */
void bounds_silhouette(polygon *shape, const framing *cube, int panel, const world_bounds *bounds,
                       int facets);

typedef struct {
    struct {
        vec3 ends[2];
        bool of_frustum; /* between two of the frustum's planes, not on the box */
    } edges[MAX_EDGES];
    size_t count;
} wireframe;

/* Finds the edges of a frustum, cut off by a box about the cube's centre so that they all end. */
void wireframe_of(wireframe *wires, const framing *cube, const fcull_frustum *frustum,
                  vec3 box_half);

/* Finds its outline in a panel. */
void wireframe_silhouette(polygon *shape, const wireframe *wires, int panel);

static inline point seen_in(int panel, vec3 position)
{
    return (point){position.v[AXIS_AHEAD], position.v[upward_axis(panel)]};
}

#endif
