#include "scene/meshes.h"

#include <assert.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "scene/scene.h"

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

/* ---- Meshes that a program gives */

static bool copy_triangles(const fcull_mesh *mesh, mesh_triangle *triangles, fcull_error *error)
{
    const size_t size = sizeof triangles->corners[0];
    const size_t stride = mesh->positions.stride ? mesh->positions.stride : size;
    uint32_t surface = SURFACE_FRONT_BLOCKS;
    if (mesh->two_sided)
        surface |= SURFACE_BACK_BLOCKS | SURFACE_BACK_DRAWN;
    if (mesh->see_through)
        surface &= SURFACE_BACK_DRAWN;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        const size_t vertex = mesh->indices ? mesh->indices[i] : i;
        if (vertex >= mesh->vertex_count)
            return fail(error, "triangle %zu: there is no vertex %zu", i / 3, vertex);
        float *corner = triangles[i / 3].corners[i % 3];
        memcpy(corner, (const char *)mesh->positions.data + vertex * stride, size);
        if (!isfinite(corner[0]) || !isfinite(corner[1]) || !isfinite(corner[2]))
            return fail(error, "vertex %zu is not finite", vertex);
        triangles[i / 3].surface = surface;
    }
    return true;
}

bool fcull_scene_add_mesh(fcull_scene *scene, const fcull_mesh *mesh, uint32_t *number,
                          fcull_error *error)
{
    if (mesh->triangle_count > MAX_TRIANGLES)
        return fail(error, "more than the limit of %d triangles", MAX_TRIANGLES);
    if (mesh->triangle_count && !mesh->positions.data)
        return fail(error, "the mesh has triangles but no positions");
    const scene_mesh copy = {.triangles = allocate(mesh->triangle_count, sizeof *copy.triangles),
                             .count = mesh->triangle_count};
    if (!copy.triangles)
        return fail_memory(error);
    if (copy_triangles(mesh, copy.triangles, error))
        return meshes_add(&scene->meshes, copy, number, error);
    release(copy.triangles);
    return false;
}

bool fcull_scene_set_mesh(fcull_scene *scene, size_t object, uint32_t mesh, fcull_error *error)
{
    assert(object < scene->objects.count);
    if (scene->objects.kind[object] & OBJECT_REMOVED)
        return fail(error, "object %zu: it has been removed", object);
    if (mesh == FCULL_NO_MESH) {
        meshes_unassign(&scene->meshes, object);
        return true;
    }
    if (mesh >= scene->meshes.count)
        return fail(error, "there is no mesh %u", mesh);
    return meshes_assign(&scene->meshes, object, mesh, error);
}
