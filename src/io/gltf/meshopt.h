/* Buffer views under EXT_meshopt_compression or KHR_meshopt_compression. */
#ifndef FCULL_IO_GLTF_MESHOPT_H
#define FCULL_IO_GLTF_MESHOPT_H

#include "io/gltf/document.h"

typedef struct {
    const char *mode, *filter; /* these point into the JSON */
    uint64_t count, stride;    /* of the decoded elements; neither is 0 */
} meshopt_format;

/* `json` is the extension's object. */
bool meshopt_format_read(gltf_file *file, const cJSON *json, meshopt_format *format);

/* Decodes `count` times `stride` bytes. Release `*decoded` whatever this returns. */
bool meshopt_view_decode(const meshopt_format *format, fcull_text packed, char **decoded,
                         fcull_error *error);

#endif
