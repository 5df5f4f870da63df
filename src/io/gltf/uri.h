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

/* Whether the URI is a path that starts from the model's folder. */
bool uri_is_relative(const char *uri);

/* The next two return text to release, or NULL without memory. */

/* What a user calls the file that a model at `model_path` names: its path from the same working
 * folder, or the URI itself if it is not local. */
char *uri_as_path(const char *model_path, const char *uri);

/* The relative URI that leads from one real folder into another: empty, or ending in a slash. */
char *uri_between_folders(const char *from, const char *to);

#endif
