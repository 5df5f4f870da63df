/* A first, quick pass over a JSON file. It checks the text, tells which format it is, and finds
 * the settings, which may stand after the objects that they apply to. */
#ifndef FCULL_IO_JSON_OUTLINE_H
#define FCULL_IO_JSON_OUTLINE_H

#include "io/json/run_finder.h"

typedef enum {
    PART_OBJECT_LIST,
    PART_CAMERA_LIST,
    PART_OVERRIDE_LIST,
    PART_DEPTH_RANGE,
    PART_MATRIX_LAYOUT,
    PART_FORWARD,
    PART_UP,
    PART_UNKNOWN,
    PART_LISTED_OBJECTS, /* a run of them from the PART_OBJECT_LIST before it */
    PART_LONE_OBJECTS,   /* a run of them from JSON Lines or a bare list */
    PART_CAMERA,
    PART_KIND_COUNT,
} part_kind;

/* The key of each kind of part that has one, else NULL. */
extern const char *const SCENE_KEYS[PART_KIND_COUNT];

typedef struct {
    const char *at; /* its key, if unknown; else its value */
    part_kind kind;
    json_run objects; /* if the part is a run of them, else all zeros */
} outline_part;

typedef struct {
    json_cursor start;
    unsigned threads;
    bool is_gltf; /* then nothing else is filled in */
    bool has_lists, has_object_list;
    outline_part *parts;
    size_t part_count, part_capacity;
    size_t object_count;
} json_outline;

/* Free the outline whatever this returns. */
bool json_outline_read(json_outline *outline, json_cursor cursor, unsigned threads);
void json_outline_free(json_outline *outline);

#endif
