/* For `cull --materials` and `--images`: turns the objects that are seen into what they need. */
#ifndef FCULL_TOOL_COMMANDS_CULL_RESOURCES_H
#define FCULL_TOOL_COMMANDS_CULL_RESOURCES_H

#include "base/bitset.h"
#include "base/string_list.h"

/* All zeros is empty. */
typedef struct {
    const fcull_scene *scene;
    fcull_resource_kind kind;
    string_list names;
    uint32_t *with_other_uses; /* the resources that have any */
    size_t other_use_count;
} resource_lister;

/* Free the lister whatever this returns. */
bool resource_lister_make(resource_lister *lister, const fcull_scene *scene,
                          fcull_resource_kind kind, fcull_error *error);
void resource_lister_free(resource_lister *lister);

/* Adds what a camera that sees these objects needs. With `for_inverting` it also adds what the
 * files' other scenes use, so that the rest is safe to delete. */
void resources_mark(const resource_lister *lister, const uint32_t *objects, size_t count,
                    bool for_inverting, bitset *needed);

#endif
