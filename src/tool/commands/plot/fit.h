/* Chooses what a picture shows: which cube of the world, and which cameras' outlines. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_FIT_H
#define FCULL_TOOL_COMMANDS_PLOT_FIT_H

#include "tool/commands/plot/framing.h"
#include "tool/commands/plot/highlights.h"

typedef enum { FIT_MARKED, FIT_VISIBLE, FIT_FRUSTUM, FIT_SCENE } plot_fit;

/* More outlines would hide the objects. Of more cameras, evenly spaced ones are outlined. */
enum { MAX_OUTLINES = 24 };

size_t outline_count(const selection *chosen);
void outlined_frustum(const selection *chosen, size_t outline, fcull_frustum *frustum);

/* `moment` is as in a framing. `containments` has an entry for each object. Without highlights,
 * FIT_MARKED is FIT_VISIBLE. */
framing fit_framing(const selection *chosen, const fcull_view *moment, const uint8_t *containments,
                    const highlight_list *highlights, plot_fit fit);

#endif
