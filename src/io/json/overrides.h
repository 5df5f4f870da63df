/* A scene file's `overrides`: settings for objects of any file, chosen by id or glob. They are
 * collected as files are read, and applied once every object has its id. */
#ifndef FCULL_IO_JSON_OVERRIDES_H
#define FCULL_IO_JSON_OVERRIDES_H

#include "io/json/outline.h"
#include "scene/scene.h"

/* All zeros is empty. */
typedef struct {
    struct override *items; /* one for each pattern, in the order that they were written */
    size_t count, capacity;
    string_set patterns;
    string_list file_names; /* for messages */
} override_list;

bool overrides_read(override_list *overrides, const json_outline *outline);

/* The scene must be finished. Fails if a pattern matches nothing. */
bool overrides_apply(const override_list *overrides, fcull_scene *scene, fcull_error *error);

void overrides_free(override_list *overrides);

#endif
