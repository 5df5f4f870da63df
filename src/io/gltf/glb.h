/* The binary container of glTF. */
#ifndef FCULL_IO_GLTF_GLB_H
#define FCULL_IO_GLTF_GLB_H

#include "base/input.h"
#include "text/json_edits.h"

/* They point into the input. */
typedef struct {
    fcull_text json_chunk;
    fcull_text json;   /* that chunk without its padding */
    fcull_text binary; /* NULL bytes if there is none */
} glb_parts;

bool is_glb_scene(const input_file *input);

bool glb_split(const input_file *input, glb_parts *parts, fcull_error *error);

/* Writes the file with its JSON edited and every other chunk as it is. Write errors are left in
 * `out` for ferror. */
bool glb_write_edited(const input_file *input, const glb_parts *parts, const json_edits *edits,
                      FILE *out, fcull_error *error);

#endif
