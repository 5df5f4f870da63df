/* A scene as a file should hold it. An edited scene may have removed objects, replaced names and
 * ids that repeat; its snapshot is like one that was loaded. */
#ifndef FCULL_SCENE_SNAPSHOT_H
#define FCULL_SCENE_SNAPSHOT_H

#include "scene/scene.h"

/* The snapshot borrows from the scene, and is only for reading. Its objects keep their ids, though
 * not their numbers. Free it with snapshot_free, whatever this returns. */
bool snapshot_take(fcull_scene *snapshot, const fcull_scene *scene, fcull_error *error);
void snapshot_free(fcull_scene *snapshot);

#endif
