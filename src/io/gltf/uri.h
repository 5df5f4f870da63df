/* What a buffer's URI stands for: data within it, or a local file. Nothing is ever fetched. */
#ifndef FCULL_IO_GLTF_URI_H
#define FCULL_IO_GLTF_URI_H

#include "base/input.h"

bool uri_is_data(const char *uri);

/* Decodes a base64 data URI. Close `content` whatever this returns. */
bool uri_decode_data(const char *uri, input_file *content, fcull_error *error);

/* Absolute paths without links. Both are NULL if there is no folder to look in. */
typedef struct {
    char *base; /* where relative URIs start */
    char *root; /* what every buffer must lie within */
} uri_folders;

/* Finds the folders for a model at `path`, under the user's `root`. Either may be NULL, and then
 * the other serves for both. Free the folders whatever this returns. */
bool uri_folders_find(uri_folders *folders, const char *path, const char *root, fcull_error *error);
void uri_folders_free(uri_folders *folders);

typedef enum { URI_FOUND, URI_NOT_FOUND, URI_OUTSIDE_ROOT } uri_outcome;

/* Finds the file that `uri` names, and sets `*path` to its real path, to release, if it exists. It
 * may be opened only with URI_FOUND; otherwise `error` says why not. The outcome and the error for
 * a place outside the root do not depend on what is there. */
uri_outcome uri_find_file(const uri_folders *folders, const char *uri, char **path,
                          fcull_error *error);

#endif
