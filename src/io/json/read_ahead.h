/* Reads runs of objects on several threads, a little ahead of the reader that goes through the file
 * in order.
 *
 * These threads report nothing. A run that has a fault, or a key that may need a warning, is left
 * to that reader. So errors and warnings are the same on any number of threads, and the host's
 * callbacks stay on the thread that called the library. */
#ifndef FCULL_IO_JSON_READ_AHEAD_H
#define FCULL_IO_JSON_READ_AHEAD_H

#include "io/json/keys.h"
#include "io/json/outline.h"
#include "scene/objects.h"

typedef struct read_ahead read_ahead;

/* Returns NULL if there is no work to share, or no memory. `layout` is the file's. */
read_ahead *read_ahead_create(const json_outline *outline, matrix_layout layout);
void read_ahead_free(read_ahead *ahead);

/* The objects of a part, which last until the next call; or NULL if the caller is to read them. Ask
 * for each of the outline's runs in turn. */
const object_table *read_ahead_take(read_ahead *ahead, const outline_part *part);

#endif
