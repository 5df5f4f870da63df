/* glTF 2.0 scenes, as fcull-scene(5) describes them. `path` is where the file lies, for finding
 * its buffers; if it is NULL, no other file is opened. */
#ifndef FCULL_FORMATS_GLTF_SCENE_FILE_H
#define FCULL_FORMATS_GLTF_SCENE_FILE_H

#include "formats/json/cursor.h"
#include "scene/scene.h"

bool gltf_scene_read(fcull_scene *scene, json_cursor json, const char *path,
                     const fcull_load_options *options);

bool is_glb_scene(const input_file *input);
bool glb_scene_read(fcull_scene *scene, const input_file *input, const char *path,
                    const fcull_load_options *options, fcull_error *error);

#endif
