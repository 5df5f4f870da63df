/* What a scene remembers of its glTF files: where each object came from, and which materials and
 * images it needs. Saving a scene keeps none of this. */
#ifndef FCULL_PUBLIC_GLTF_H
#define FCULL_PUBLIC_GLTF_H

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

FCULL_END_DECLARATIONS

#endif
