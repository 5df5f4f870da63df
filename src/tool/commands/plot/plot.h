/* An SVG picture of cameras and objects, from above and from the side. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_PLOT_H
#define FCULL_TOOL_COMMANDS_PLOT_PLOT_H

#include "tool/commands/plot/fit.h"
#include "tool/print/svg.h"

typedef struct {
    svg_theme theme;
    plot_fit fit;
    bool show_tree; /* the nodes of the culler's index */
    const highlight_list *highlights;
    unsigned threads;
} plot_options;

/* Culls for the cameras and draws the picture. There must be a camera. A failure writes nothing. */
bool plot_write(FILE *out, const selection *chosen, const fcull_culler *culler,
                const plot_options *options, fcull_error *error);

#endif
