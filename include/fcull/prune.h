/* Pruning the first file of a scene that was loaded with the `keep_model` option. This is not in
 * libfcull-core. */
#ifndef FCULL_PUBLIC_PRUNE_H
#define FCULL_PUBLIC_PRUNE_H

#include <stdio.h>

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

/* Counts of the default scene's nodes that have a mesh. */
typedef struct {
    size_t nodes;
    size_t pruned;
    /* Unseen nodes that keep their mesh, each under the first of these reasons that applies. */
    size_t in_other_scene;
    size_t animated_weights; /* an animation would be invalid without it */
    size_t in_extension;     /* another level of detail is seen, or an extension names the node */
    size_t primitives;       /* taken out of meshes that stay, with the `primitives` option */
} fcull_prune_report;

/* Whether the model can be pruned into a file at `path`, which may be NULL. Fails if it is not
 * glTF, or if the path's ending is that of the other container, .gltf or .glb. */
bool fcull_prune_check(const fcull_scene *scene, const char *path, fcull_error *error);

/* Writes the model without the meshes of the nodes that have no object in `seen`, and flushes
 * `out`. Every other byte stays as it is, as fcull(1) describes. `path` is where the output will
 * lie, so that relative URIs can be made to lead to the same files; NULL leaves them alone.
 * `report` may be NULL. Nothing is written after any failure but one of writing. */
bool fcull_prune(const fcull_scene *scene, const uint32_t *seen, size_t count, const char *path,
                 FILE *out, fcull_prune_report *report, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
