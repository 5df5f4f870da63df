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

FCULL_END_DECLARATIONS

#endif
