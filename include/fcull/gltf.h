/* What a scene remembers of its glTF files: where each object came from, and which materials and
 * images it needs. Saving a scene keeps none of this. Pruning is not in libfcull-core. */
#ifndef FCULL_PUBLIC_GLTF_H
#define FCULL_PUBLIC_GLTF_H

#include <stdio.h>

#include "fcull/scene.h"

FCULL_BEGIN_DECLARATIONS

#define FCULL_NO_INDEX UINT32_MAX

/* Indices into a glTF file, each FCULL_NO_INDEX where it does not apply. */
typedef struct {
    uint32_t file; /* its place among the paths that were loaded */
    uint32_t node;
    uint32_t instance;  /* under EXT_mesh_gpu_instancing */
    uint32_t primitive; /* within the node's mesh, with the `primitives` load option */
} fcull_origin;

/* Every index is FCULL_NO_INDEX for an object that is not from a glTF file, or was removed. */
fcull_origin fcull_object_origin(const fcull_scene *scene, size_t object);

/* ---- Materials and images, of a scene that was loaded with the `resources` option. Each kind is
 * numbered from 0, in the order of the files. */

typedef enum { FCULL_MATERIALS, FCULL_IMAGES } fcull_resource_kind;

#define FCULL_UNKNOWN_BYTES UINT64_MAX

/* Uses that do not depend on which objects are seen. A resource with either is never unused. */
enum {
    FCULL_ALWAYS_NEEDED = 1,  /* by an extension that belongs to no mesh, such as a sky */
    FCULL_IN_OTHER_SCENE = 2, /* by a mesh in a scene of the file other than the default one */
};

typedef struct {
    fcull_text name; /* no two of a kind are alike */
    /* An image's size as it is stored, or the sum over a material's images. It is unknown for a
     * file that is missing or outside the root. */
    uint64_t bytes;
    uint32_t file, index; /* where it first appears */
    unsigned other_uses;
    bool is_file; /* it is an image in a file of its own, and the name is its path */
} fcull_resource;

/* Whether the scene was loaded with `resources`, and from at least one glTF file. */
bool fcull_scene_has_resources(const fcull_scene *scene);

size_t fcull_resource_count(const fcull_scene *scene, fcull_resource_kind kind);
fcull_resource fcull_resource_describe(const fcull_scene *scene, fcull_resource_kind kind,
                                       size_t number);

/* The numbers of the resources that an object may be drawn with, under any variant and with any
 * choice of image format. Objects with one mesh share one list, which belongs to the scene. */
const uint32_t *fcull_object_resources(const fcull_scene *scene, size_t object,
                                       fcull_resource_kind kind, size_t *count);

/* The sum of two sizes, which is unknown if either is. */
uint64_t fcull_bytes_add(uint64_t a, uint64_t b);

/* ---- Pruning the first file of a scene that was loaded with the `keep_model` option. */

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
