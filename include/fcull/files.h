/* Scene files. These functions are in libfcull, and not in libfcull-core. */
#ifndef FCULL_PUBLIC_FILES_H
#define FCULL_PUBLIC_FILES_H

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    double depth_range[2]; /* for projection matrices whose file states none */
    double aspect;         /* for cameras whose file leaves it open */
    double padding;        /* added to every object's */
    bool lights;           /* adds a camera for each light of a glTF file */
    unsigned threads;      /* for checking large files; 0 means 1 */
    void (*warn)(void *context, const char *message);
    void *warn_context;
} fcull_load_options;

/* Joins JSON, binary and glTF files in order; "-" is standard input. A binary file stays mapped
 * until the scene is freed, and truncating it meanwhile raises SIGBUS. */
fcull_scene *fcull_scene_load(const char *const *paths, size_t count,
                              const fcull_load_options *options, fcull_error *error);

/* The same for one file's content, which is copied. `name` is for messages. */
fcull_scene *fcull_scene_parse(const void *data, size_t size, const char *name,
                               const fcull_load_options *options, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
