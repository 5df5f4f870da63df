/* Judges moving objects by where they are during a view. */
#ifndef FCULL_SCENE_DURING_H
#define FCULL_SCENE_DURING_H

#include "scene/scene.h"

/* What one thread has posed lately. It affects only speed, and serves until objects are added. */
typedef struct motion_cache motion_cache;

/* NULL without memory. */
motion_cache *motion_cache_create(const fcull_scene *scene);
void motion_cache_free(motion_cache *cache);

static inline bool view_times_objects(const fcull_scene *scene, const fcull_view *view)
{
    return view->clip != NO_CLIP && scene->movers.count;
}

/* Given objects that a view without parts keeps by their bounds for all time, writes those that it
 * also keeps during its own time to `kept`, and counts them. The order is kept, and `kept` may be
 * the list itself. */
size_t keep_during(const fcull_scene *scene, const fcull_view *view, motion_cache *cache,
                   const uint32_t *listed, size_t count, uint32_t *kept);

#endif
