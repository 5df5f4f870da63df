/* Binary scenes (.fcs). */
#ifndef FCULL_IO_BINARY_BINARY_SCENE_H
#define FCULL_IO_BINARY_BINARY_SCENE_H

#include <stdio.h>

#include "scene/scene.h"

/* Also true of one that is cut short or was mangled as text, so that the message says so. */
bool is_binary_scene(const input_file *input);

/* Adds the file's objects and cameras to the scene, fetching what `input` has not read yet. The
 * first objects of a scene are used where they lie: it then takes `input`, and leaves it closed. */
bool binary_scene_read(fcull_scene *scene, input_file *input, const fcull_load_options *options,
                       fcull_error *error);

/* Write errors are left in `out` for ferror. */
bool binary_scene_write(FILE *out, const fcull_scene *scene, fcull_error *error);

#endif
