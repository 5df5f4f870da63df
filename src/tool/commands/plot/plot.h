/* An SVG picture of cameras and objects, from above and from the side. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_PLOT_H
#define FCULL_TOOL_COMMANDS_PLOT_PLOT_H

#include <stdio.h>

#include "scene/scene.h"
#include "tool/analysis/selection.h"

/* AUTO is light, and turns dark where the viewer prefers that and knows media queries. */
typedef enum { THEME_AUTO, THEME_LIGHT, THEME_DARK } plot_theme;

typedef enum { FIT_VISIBLE, FIT_FRUSTUM, FIT_SCENE } plot_fit;

typedef struct {
    plot_theme theme;
    plot_fit fit;
    bool show_tree; /* the nodes of the index */
} plot_options;

/* Writes nothing if it fails. There must be a camera. */
bool plot_write(FILE *out, const selection *chosen, const fcull_index *index,
                const plot_options *options, fcull_error *error);

#endif
