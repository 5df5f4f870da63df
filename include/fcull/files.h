/* Scene files. These functions are in libfcull, and not in libfcull-core. */
#ifndef FCULL_PUBLIC_FILES_H
#define FCULL_PUBLIC_FILES_H

#include <stdio.h>

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

/* All zeros are the defaults, and so is a NULL pointer to the options. */
typedef struct {
    double depth_range[2]; /* for projection matrices whose file states none */
    double aspect;         /* for cameras whose file leaves it open */
    double padding;        /* added to every object's */
    bool lights;           /* adds a camera for each light of a glTF file */
    unsigned threads;      /* for reading large files; 0 means 1 */
    void (*warn)(void *context, const char *message);
    void *warn_context;
    /* Told of each file before it is read: every path but "-", and with `is_buffer` set, every
     * buffer file of a glTF, needed or not. So is every image file, with `resources`, and a file
     * that proves to hold overrides is told again. To refuse the load, it fills in the error and
     * returns false. */
    bool (*check_file)(void *context, const char *path, bool is_buffer, fcull_error *error);
    void *check_file_context;
    /* The folder that glTF buffers may be read from; NULL for each file's own. */
    const char *root;
    bool triangles;  /* also reads the triangles of glTF meshes, for fcull_occlusion_create */
    bool primitives; /* makes an object of each primitive of a glTF mesh */
    bool resources;  /* reads the materials and images of glTF files; see fcull/gltf.h */
    bool keep_model; /* keeps the content of the first file, for fcull_prune */

    /* Time, as fcull(1) describes it for the options of these names. */
    double fps; /* 0 for no frames */
    bool has_shutter, has_frames;
    double shutter;
    size_t first_frame, last_frame;
    const char *const *animations; /* names, indices or globs; with none, any clip may be playing */
    size_t animation_count;
    double overscan_percent;
} fcull_load_options;

/* Joins JSON, binary and glTF files in order; "-" is standard input. The scene does not depend on
 * the files afterwards. A file that changes while it is being read is an error. */
fcull_scene *fcull_scene_load(const char *const *paths, size_t count,
                              const fcull_load_options *options, fcull_error *error);

/* The same for one file's content, which is copied. `name` is for messages. */
fcull_scene *fcull_scene_parse(const void *data, size_t size, const char *name,
                               const fcull_load_options *options, fcull_error *error);

typedef enum { FCULL_SCENE_JSON, FCULL_SCENE_BINARY } fcull_scene_format;

/* The format that a path's ending stands for: .json or .fcs, in either case. Fails on others. */
bool fcull_scene_format_of(const char *path, fcull_scene_format *format, fcull_error *error);

/* Writes the objects and cameras so that loading them gives the same results, and flushes `out`.
 * What the load options added is written too. Neither format holds time, so objects get their
 * bounds for all time, and each frame or flight its frustum, which keep more. After a failure, part
 * may have been written. */
bool fcull_scene_write(const fcull_scene *scene, FILE *out, fcull_scene_format format,
                       fcull_error *error);

/* Writes the scene to a file, in the format of the path's ending. The file is replaced whole or
 * not at all, through a temporary file in its folder. */
bool fcull_scene_save(const fcull_scene *scene, const char *path, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
