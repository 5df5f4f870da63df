/* The shapes of solids and frusta as a panel shows them, in stage coordinates. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_FIGURE_H
#define FCULL_TOOL_COMMANDS_PLOT_FIGURE_H

#include "tool/commands/plot/framing.h"

/* Shapes are cut off a little past the panel, where the cut does not show. */
#define PAST_THE_PANEL 1.03

typedef struct {
    double x, y;
} point;

enum {
    MOST_FACES = FCULL_MAX_PLANES + 6,
    MOST_EDGES = MOST_FACES * (MOST_FACES - 1) / 2,
    MOST_CORNERS = 2 * MOST_EDGES + 1,
};

/* Convex. */
typedef struct {
    point corners[MOST_CORNERS];
    size_t count;
} polygon;

/* Curves get `facets` sides to the full turn, at most 64. */
void bounds_silhouette(polygon *shape, const stage *view, int panel, const world_bounds *body,
                       int facets);

typedef struct {
    struct {
        vec3 ends[2];
        bool real; /* between two of the frustum's planes, not on the box */
    } edges[MOST_EDGES];
    size_t count;
} wireframe;

/* The edges of what the frustum leaves of a box about the stage's centre. */
void wireframe_of(wireframe *wires, const stage *view, const fcull_frustum *frustum, vec3 box_half);

void wireframe_silhouette(polygon *shape, const wireframe *wires, int panel);

static inline point seen_in(int panel, vec3 position)
{
    return (point){position.v[AXIS_AHEAD], position.v[upward_axis(panel)]};
}

#endif
