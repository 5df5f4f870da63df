/* What a buffer's URI stands for: data within it, or a local file. Nothing is ever fetched. */
#ifndef FCULL_IO_GLTF_URI_H
#define FCULL_IO_GLTF_URI_H

#include "base/input.h"

bool uri_is_data(const char *uri);

/* Close `content` whatever this returns. */
bool uri_decode_data(const char *uri, input_file *content, fcull_error *error);

/* The path that `uri` names when it stands in the file at `base`. Free it. */
char *uri_to_path(const char *uri, const char *base, fcull_error *error);

#endif
