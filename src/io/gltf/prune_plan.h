/* Decides what pruning takes out of a glTF file, so that it stays valid and looks the same. */
#ifndef FCULL_IO_GLTF_PRUNE_PLAN_H
#define FCULL_IO_GLTF_PRUNE_PLAN_H

#include "io/gltf/document.h"

typedef struct {
    uint32_t mesh;
    bool has_objects; /* it has a mesh, and is in the default scene */
    bool is_seen;
    bool has_levels; /* of detail */
    bool has_seen_level;
    bool is_in_other_scene, has_animated_weights, is_named_by_extension;
    bool is_pruned;
} planned_node;

typedef enum { PRIMITIVE_NOT_AN_OBJECT, PRIMITIVE_UNSEEN, PRIMITIVE_SEEN } primitive_state;

typedef struct {
    uint8_t *primitives; /* a primitive_state for each, up to the last that is an object */
    size_t primitive_count;
    bool is_seen;
    bool stays_whole; /* some node needs it for more than what the cameras see */
} planned_mesh;

typedef struct {
    planned_node *nodes;
    planned_mesh *meshes;
    size_t mesh_count;
    fcull_prune_report report;
} prune_plan;

/* `file` is the scene's first. Free the plan whatever this returns. */
bool prune_plan_make(prune_plan *plan, gltf_file *file, const fcull_scene *scene,
                     const uint32_t *seen, size_t count);
void prune_plan_free(prune_plan *plan);

/* A mesh that is not seen at all is left as it is, since no node will have it. */
static inline bool is_primitive_pruned(const planned_mesh *mesh, size_t primitive)
{
    if (!mesh->is_seen || mesh->stays_whole || primitive >= mesh->primitive_count)
        return false;
    return mesh->primitives[primitive] == PRIMITIVE_UNSEEN;
}

#endif
