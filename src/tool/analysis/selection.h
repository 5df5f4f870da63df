/* Which of a scene's cameras a command works on. */
#ifndef FCULL_TOOL_ANALYSIS_SELECTION_H
#define FCULL_TOOL_ANALYSIS_SELECTION_H

#include "scene/scene.h"

/* Cameras in scene order, each of them usable. */
typedef struct {
    const fcull_scene *scene;
    uint32_t *cameras;
    size_t count;
} selection;

/* Each pattern is an exact name, else a glob; none means all. It is an error if one matches
 * nothing, or a chosen camera lacks something. Free the selection whatever this returns. */
bool selection_make(selection *chosen, const fcull_scene *scene, const char *const *patterns,
                    size_t pattern_count, fcull_error *error);

/* Keeps the `part`-th, from 1, of `parts` consecutive runs. It may be empty. */
void selection_shard(selection *chosen, size_t part, size_t parts);

void selection_free(selection *chosen);

static inline void selection_frustum(const selection *chosen, size_t i, fcull_frustum *frustum)
{
    view_frustum(&chosen->scene->views, chosen->cameras[i], frustum);
}

static inline fcull_text selection_name(const selection *chosen, size_t i)
{
    return fcull_camera_name(chosen->scene, chosen->cameras[i]);
}

#endif
