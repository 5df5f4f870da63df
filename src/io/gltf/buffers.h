/* Buffers and buffer views. Each is opened or decoded when it is first needed, and then kept. */
#ifndef FCULL_IO_GLTF_BUFFERS_H
#define FCULL_IO_GLTF_BUFFERS_H

#include "io/gltf/document.h"

typedef struct {
    fcull_text data;
    uint64_t stride; /* 0 if the elements are packed */
} gltf_view;

bool gltf_storage_create(gltf_file *file);
void gltf_storage_free(gltf_file *file);

bool gltf_view_open(gltf_file *file, uint32_t index, gltf_view *view);

#endif
