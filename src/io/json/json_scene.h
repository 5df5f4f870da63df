/* JSON scenes, as fcull-scene(5) describes them. */
#ifndef FCULL_IO_JSON_JSON_SCENE_H
#define FCULL_IO_JSON_JSON_SCENE_H

#include <stdio.h>

#include "io/json/outline.h"
#include "scene/scene.h"

bool json_scene_read(fcull_scene *scene, const json_outline *outline,
                     const fcull_load_options *options);

/* Write errors are left in `out` for ferror. */
void json_scene_write(FILE *out, const fcull_scene *scene);

/* A scene file with the cameras alone, as binary scenes embed it. */
void json_cameras_write(FILE *out, const fcull_scene *scene);

#endif
