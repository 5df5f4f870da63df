/* A scene's triangle meshes, and which object has which. Only occlusion uses them. */
#ifndef FCULL_SCENE_MESHES_H
#define FCULL_SCENE_MESHES_H

#include "fcull.h"

/* The most triangles in one mesh, and the most meshes in a scene. */
enum { MAX_TRIANGLES = 1 << 28, MAX_MESHES = 1 << 28 };

/* How a triangle is drawn. Its front, from which its corners run anticlockwise in the mesh's own
 * space, always is. */
enum {
    SURFACE_FRONT_BLOCKS = 1,
    SURFACE_BACK_BLOCKS = 2,
    SURFACE_BACK_DRAWN = 4,
};

typedef struct {
    float corners[3][3];
    uint32_t surface;
} mesh_triangle;

typedef struct {
    mesh_triangle *triangles;
    size_t count;
    bool is_partial; /* its objects also draw something else, such as lines, within their bounds */
} scene_mesh;

/* What one object has. All zeros is no mesh. */
typedef struct {
    uint32_t mesh; /* its number plus one */
    bool never_blocks;
} mesh_use;

/* All zeros is empty. */
typedef struct {
    scene_mesh *items;
    size_t count, capacity;
    mesh_use *uses; /* by object; those from `use_count` on have no mesh */
    size_t use_count;
} mesh_table;

/* Appends a mesh, and takes over its triangles even on failure. */
bool meshes_add(mesh_table *meshes, scene_mesh mesh, uint32_t *number, fcull_error *error);

/* Gives an object a mesh, which the object's transform places in the world. */
bool meshes_assign(mesh_table *meshes, size_t object, uint32_t mesh, fcull_error *error);

/* Keeps an object's mesh from hiding anything. Call it after meshes_assign. */
void meshes_never_block(mesh_table *meshes, size_t object);

/* Takes away an object's mesh, if it has one. */
void meshes_unassign(mesh_table *meshes, size_t object);

static inline mesh_use mesh_use_of(const mesh_table *meshes, size_t object)
{
    return object < meshes->use_count ? meshes->uses[object] : (mesh_use){0};
}

void meshes_free(mesh_table *meshes);

#endif
