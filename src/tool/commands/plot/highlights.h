/* The objects that a picture is about: those that the user names, and another culler's mistakes. */
#ifndef FCULL_TOOL_COMMANDS_PLOT_HIGHLIGHTS_H
#define FCULL_TOOL_COMMANDS_PLOT_HIGHLIGHTS_H

#include "tool/analysis/engine_result.h"

/* From the most important to the least. */
typedef enum {
    HIGHLIGHT_NAMED,
    HIGHLIGHT_DROPPED,
    HIGHLIGHT_EXTRA,
    HIGHLIGHT_KIND_COUNT,
} highlight_kind;

typedef struct {
    highlight_kind kind;
    uint32_t camera; /* in the scene: the one that `measure` is for */
    mismatch measure;
    bool is_hidden; /* the frustum keeps it, and occlusion does not */
} highlight;

/* An object has at most one highlight of each kind. All zeros is empty. */
typedef struct {
    highlight *items; /* by kind, and then worst first */
    size_t count, capacity;
    size_t of_kind[HIGHLIGHT_KIND_COUNT];
    bool has_comparison;
    size_t cameras_left_out; /* because the other culler is right about them */
} highlight_list;

/* Adds the objects that `check` would fail, each with its worst camera. If there are any, this
 * narrows the selection to the cameras that fail. */
bool highlight_mistakes(highlight_list *list, selection *chosen, const fcull_culler *culler,
                        const fcull_occlusion *occlusion, const engine_result *engine,
                        fcull_error *error);

/* Adds an object, with the camera whose frustum it is deepest in or nearest to. One that sees it
 * comes before one from which it is hidden. `sightings` is NULL without occlusion. */
bool highlight_named(highlight_list *list, const selection *chosen,
                     fcull_occlusion_scratch *sightings, uint32_t object, fcull_error *error);

void highlights_free(highlight_list *list);

static inline void highlight_frustum(const highlight *item, const fcull_scene *scene,
                                     fcull_frustum *frustum)
{
    fcull_view view, deciding;
    (void)fcull_camera_view(scene, item->camera, &view, NULL);
    fcull_judge_view(scene, item->measure.object, &view, &deciding);
    frustum_copy(frustum, &deciding.frustum);
}

#endif
