/* Buffer views under EXT_meshopt_compression. */
#ifndef FCULL_IO_GLTF_MESHOPT_H
#define FCULL_IO_GLTF_MESHOPT_H

#include "io/gltf/document.h"

/* `json` is the extension's object. Free `*decoded` whatever this returns. */
bool gltf_meshopt_decode(gltf_file *file, const cJSON *json, fcull_text packed, char **decoded,
                         size_t *size);

#endif
