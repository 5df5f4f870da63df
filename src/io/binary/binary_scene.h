/* Binary scenes (.fcs). */
#ifndef FCULL_IO_BINARY_BINARY_SCENE_H
#define FCULL_IO_BINARY_BINARY_SCENE_H

#include <stdio.h>

#include "scene/scene.h"

/* Also true of one that is cut short or was mangled as text, so that the message says so. */
bool is_binary_scene(const input_file *input);

/* If the scene's columns come to point into `input`, the scene takes it and leaves it closed. */
bool binary_scene_read(fcull_scene *scene, input_file *input, const fcull_load_options *options,
                       fcull_error *error);

/* Write errors are left in `out` for ferror. */
bool binary_scene_write(FILE *out, const fcull_scene *scene, fcull_error *error);

#endif
