/* Reads a program's strided arrays into a scene's columns. */
#ifndef FCULL_SCENE_ARRAYS_H
#define FCULL_SCENE_ARRAYS_H

#include "scene/objects.h"

/* Checks that the arrays go together, and that they would leave `count` valid objects.
 * `targets` are the objects of `objects` that they change, or NULL if they are for new ones. */
bool arrays_check(const fcull_object_arrays *arrays, size_t count, const object_table *objects,
                  const uint32_t *targets, fcull_error *error);

/* Makes sure that the table has, and may write to, every column that the arrays fill. */
bool arrays_prepare(const fcull_object_arrays *arrays, object_table *objects, fcull_error *error);

/* Writes checked arrays over the fields of the targets, in a prepared table. Returns whether that
 * gave some object a distance limit. */
bool arrays_store(const fcull_object_arrays *arrays, size_t count, object_table *objects,
                  const uint32_t *targets);

/* The i-th object's string from `arrays->id` or `arrays->asset`; empty if it has none. */
fcull_text arrays_text(const fcull_object_arrays *arrays, fcull_array strings, size_t i);

#endif
