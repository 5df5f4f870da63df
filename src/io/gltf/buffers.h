/* Buffers and buffer views. A file loads without its buffers as long as nothing depends on them,
 * so data that cannot be had is not an error here: it carries the reason, for whoever needs it. */
#ifndef FCULL_IO_GLTF_BUFFERS_H
#define FCULL_IO_GLTF_BUFFERS_H

#include "io/gltf/document.h"

/* Why some data is not at hand. All zeros if it is. */
typedef struct {
    const char *cause;    /* a message that lasts as long as the storage */
    bool is_outside_root; /* --root would allow it to be read */
} gltf_absence;

typedef struct {
    fcull_text data;
    uint64_t stride; /* 0 if the elements are packed */
    gltf_absence absence;
} gltf_view;

/* Finds where each buffer's data is. Free the storage whatever this returns. */
bool gltf_storage_open(gltf_file *file);
void gltf_storage_free(gltf_file *file);

/* Gives a buffer view, which is parsed and decompressed when it is first asked for. */
bool gltf_view_open(gltf_file *file, uint32_t index, gltf_view *view);

#endif
