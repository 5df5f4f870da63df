/* Reads the object or camera in `reader->tree` into the scene. */
#ifndef FCULL_IO_JSON_ELEMENTS_H
#define FCULL_IO_JSON_ELEMENTS_H

#include "io/json/values.h"
#include "scene/scene.h"

bool json_read_object(json_reader *reader, object_table *objects);

/* `defaults` has the file's depth range, forward and up. `line` is where the camera starts. */
bool json_read_camera(json_reader *reader, const written_camera *defaults, size_t line,
                      fcull_scene *scene);

/* Whether an element with this key, whose value starts with this byte, is a camera, where no list
 * says so. */
bool json_is_camera_key(const char *key, int value_start);

/* The key that would have made it one, if this is a near miss of it; else NULL. */
const char *json_near_camera_key(const char *key);

#endif
