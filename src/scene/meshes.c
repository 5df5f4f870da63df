#include "scene/meshes.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

bool meshes_add(mesh_table *meshes, scene_mesh mesh, uint32_t *number, fcull_error *error)
{
    if (meshes->count == MAX_MESHES) {
        release(mesh.triangles);
        return fail(error, "more than the limit of %d meshes", MAX_MESHES);
    }
    if (!RESERVE(meshes->items, meshes->capacity, meshes->count + 1)) {
        release(mesh.triangles);
        return fail_memory(error);
    }
    *number = (uint32_t)meshes->count;
    meshes->items[meshes->count++] = mesh;
    return true;
}

bool meshes_assign(mesh_table *meshes, size_t object, uint32_t mesh, fcull_error *error)
{
    const size_t before = meshes->use_count;
    if (!RESERVE(meshes->uses, meshes->use_count, object + 1))
        return fail_memory(error);
    memset(meshes->uses + before, 0, (meshes->use_count - before) * sizeof *meshes->uses);
    meshes->uses[object] = (mesh_use){.mesh = mesh + 1};
    return true;
}

void meshes_never_block(mesh_table *meshes, size_t object)
{
    if (object < meshes->use_count)
        meshes->uses[object].never_blocks = true;
}

void meshes_unassign(mesh_table *meshes, size_t object)
{
    if (object < meshes->use_count)
        meshes->uses[object] = (mesh_use){0};
}

void meshes_free(mesh_table *meshes)
{
    for (size_t i = 0; i < meshes->count; i++)
        release(meshes->items[i].triangles);
    release(meshes->items);
    release(meshes->uses);
    *meshes = (mesh_table){0};
}
