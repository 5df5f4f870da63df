/* Which of a scene's cameras a command works on. */
#ifndef FCULL_TOOL_ANALYSIS_SELECTION_H
#define FCULL_TOOL_ANALYSIS_SELECTION_H

#include "base/error.h"

/* Cameras in scene order, each of them usable. */
typedef struct {
    const fcull_scene *scene;
    uint32_t *cameras;
    size_t count;
} selection;

/* Selects the cameras that match any pattern, or all of them if there is no pattern. A pattern
 * matches every camera that has it as its name, its written name, its path's name or its group. If
 * there is none, it is a glob on names. Fails if a pattern matches nothing, or a selected camera
 * cannot be used. Free the selection whatever this returns. */
bool selection_make(selection *chosen, const fcull_scene *scene, const char *const *patterns,
                    size_t pattern_count, fcull_error *error);

/* Warns once if selected cameras have an aspect of their own that overrules --aspect. */
void selection_warn_of_aspect(const selection *chosen, double aspect, warning_sink warnings);

/* Cuts the selection into `parts` consecutive runs, and keeps the one numbered `part`, from 1. That
 * may be empty. */
void selection_shard(selection *chosen, size_t part, size_t parts);

/* How many frusta a culler will be asked about, counting each part of a flight. */
size_t selection_queries(const selection *chosen);

void selection_free(selection *chosen);

static inline void selection_frustum(const selection *chosen, size_t i, fcull_frustum *frustum)
{
    /* It cannot fail, since selection_make has tried it. */
    (void)fcull_camera_frustum(chosen->scene, chosen->cameras[i], frustum, NULL);
}

static inline void selection_view(const selection *chosen, size_t i, fcull_view *view)
{
    (void)fcull_camera_view(chosen->scene, chosen->cameras[i], view, NULL);
}

/* What occlusion finds of an object. One that the camera's frustum culls is not tested. A NULL
 * scratch means that there is no occlusion. */
static inline fcull_sighting selection_sighting(const selection *chosen, size_t i,
                                                fcull_occlusion_scratch *scratch, size_t object,
                                                fcull_verdict of_frustum)
{
    if (!scratch || !of_frustum.visible)
        return (fcull_sighting){.visible = true, .sight = FCULL_SIGHT_UNTESTED};
    fcull_view view;
    selection_view(chosen, i, &view);
    return fcull_occlusion_judge(scratch, &view, object);
}

static inline fcull_text selection_name(const selection *chosen, size_t i)
{
    return fcull_camera_name(chosen->scene, chosen->cameras[i]);
}

#endif
