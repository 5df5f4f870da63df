/* glTF 2.0 scenes, as fcull-scene(5) describes them. `path` is where the file lies, for finding
 * its buffers; if it is NULL, no other file is opened. */
#ifndef FCULL_IO_GLTF_GLTF_SCENE_H
#define FCULL_IO_GLTF_GLTF_SCENE_H

#include "io/gltf/glb.h"
#include "scene/scene.h"
#include "text/json_cursor.h"

bool gltf_scene_read(fcull_scene *scene, json_cursor json, const char *path,
                     const fcull_load_options *options);

bool glb_scene_read(fcull_scene *scene, const input_file *input, const char *path,
                    const fcull_load_options *options, fcull_error *error);

/* Moves the content of a glTF file that has been read into the scene, if the options ask for that
 * and it is the first file. */
bool gltf_keep_model(fcull_scene *scene, input_file *input, const char *path,
                     const fcull_load_options *options, fcull_error *error);

/* Completes the ids of primitives. Call it once every file has been read. */
bool gltf_name_primitives(fcull_scene *scene, const fcull_load_options *options,
                          fcull_error *error);

#endif
