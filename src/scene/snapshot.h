/* A scene as a file should hold it. An edited scene may have removed objects, replaced names and
 * ids that repeat, and an animated one has cameras with time. A snapshot has none of these. */
#ifndef FCULL_SCENE_SNAPSHOT_H
#define FCULL_SCENE_SNAPSHOT_H

#include "scene/scene.h"

typedef struct {
    fcull_scene scene;
    /* If some camera has time: the cameras of `scene`, and for each, what it does not borrow. */
    written_camera *cameras, *owned;
    size_t camera_count;
} scene_snapshot;

/* The snapshot borrows from the scene, and is only for reading. Its objects keep their ids, though
 * not their numbers. Free it with snapshot_free, whatever this returns. */
bool snapshot_take(scene_snapshot *snapshot, const fcull_scene *scene, fcull_error *error);
void snapshot_free(scene_snapshot *snapshot);

#endif
