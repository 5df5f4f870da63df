/* Reads the triangles of primitives into the scene's meshes. */
#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

/* About the memory that a triangle takes in the scene and in its mesh's tree. */
enum { BUDGET_PER_TRIANGLE = 96 };

/* Sparse accessors are expanded to floats, which hold whole numbers only up to this. */
enum { MAX_SPARSE_INDEX = 1 << 24 };

typedef struct {
    gltf_values positions;
    gltf_values indices; /* has no `first` if the vertices are used in order */
    uint32_t restart;    /* the index that ends a strip or fan, under EXT_mesh_primitive_restart */
    size_t triangle_count;
    bool is_readable;
} primitive_data;

/* Leaves `values` without a `first` if the data is not at hand. */
static bool open_values(gltf_file *file, uint32_t index, size_t width, gltf_values *values)
{
    const gltf_accessor *accessor = gltf_accessor_locate(file, index, width);
    if (!accessor)
        return false;
    if (!gltf_values_at_hand(accessor))
        return true;
    return gltf_accessor_expand(file, index, values);
}

static bool open_indices(gltf_file *file, uint32_t index, primitive_data *data)
{
    if (!open_values(file, index, 1, &data->indices))
        return false;
    const gltf_accessor *accessor = file->accessors[index];
    const gltf_component type = accessor->dense.values.component;
    if (!gltf_is_unsigned(type) || accessor->dense.values.normalized)
        return fail(file->error, "accessors[%u]: indices must be unsigned integers", index);
    data->restart = UINT32_MAX >> (32 - 8 * gltf_component_size(type));
    if (accessor->sparse && data->positions.count > MAX_SPARSE_INDEX)
        data->indices.first = NULL;
    return true;
}

static bool open_primitive(gltf_file *file, const gltf_primitive *primitive, primitive_data *data)
{
    *data = (primitive_data){0};
    if (primitive->is_draco || primitive->mode < MODE_TRIANGLES ||
        primitive->mode > MODE_TRIANGLE_FAN)
        return true;
    const bool is_indexed = primitive->indices != GLTF_NONE;
    if (!open_values(file, primitive->positions, 3, &data->positions))
        return false;
    if (is_indexed && !open_indices(file, primitive->indices, data))
        return false;
    data->is_readable = data->positions.first && (!is_indexed || data->indices.first);
    if (data->is_readable)
        data->triangle_count = gltf_triangle_count(
            primitive->mode, is_indexed ? data->indices.count : data->positions.count);
    return true;
}

/* Which of the primitive's corners is corner `k` of triangle `i`, as the specification has it. */
static size_t corner_of(unsigned mode, size_t i, size_t k)
{
    if (mode == MODE_TRIANGLES)
        return 3 * i + k;
    if (mode == MODE_TRIANGLE_FAN)
        return k == 2 ? 0 : i + k + 1;
    const bool swapped = i % 2 == 1 && k > 0; /* every other triangle of a strip is turned round */
    return swapped ? i + 3 - k : i + k;
}

/* False if a coordinate is not finite. */
static bool read_vertex(const gltf_values *positions, size_t vertex, float point[3])
{
    if (positions->component == COMPONENT_FLOAT) {
        memcpy(point, positions->first + vertex * positions->stride, 3 * sizeof *point);
        return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
    }
    for (size_t axis = 0; axis < 3; axis++)
        point[axis] = (float)gltf_value(positions, vertex, axis);
    return true;
}

/* Appends a primitive's triangles to a mesh that has room for them. A primitive that cannot be read
 * whole adds none, and makes the mesh partial. */
static bool append_primitive(gltf_file *file, const gltf_primitive *primitive,
                             const primitive_data *data, scene_mesh *mesh)
{
    bool is_readable = data->is_readable;
    for (size_t i = 0; is_readable && i < data->triangle_count; i++) {
        mesh_triangle *triangle = &mesh->triangles[mesh->count + i];
        triangle->surface = primitive->surface;
        for (size_t k = 0; is_readable && k < 3; k++) {
            size_t vertex = corner_of(primitive->mode, i, k);
            if (data->indices.first)
                vertex = (size_t)gltf_value(&data->indices, vertex, 0);
            if (data->indices.first && vertex == data->restart)
                is_readable = false;
            else if (vertex < data->positions.count)
                is_readable = read_vertex(&data->positions, vertex, triangle->corners[k]);
            else
                return fail(file->error, "accessors[%u]: index %zu is past the last vertex",
                            primitive->indices, vertex);
        }
    }
    if (is_readable)
        mesh->count += data->triangle_count;
    else
        mesh->is_partial = true;
    return true;
}

/* Makes one mesh of some primitives. */
static bool read_mesh(gltf_model *model, const gltf_primitive *primitives, size_t count,
                      uint32_t *number)
{
    gltf_file *file = &model->file;
    primitive_data data;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!open_primitive(file, &primitives[i], &data))
            return false;
        if (data.triangle_count > MAX_TRIANGLES - total)
            return fail(file->error, "its mesh has more than the limit of %d triangles",
                        MAX_TRIANGLES);
        total += data.triangle_count;
    }
    if (!gltf_budget_spend(file, total, BUDGET_PER_TRIANGLE))
        return false;
    scene_mesh mesh = {.triangles = allocate(total, sizeof *mesh.triangles)};
    if (!mesh.triangles)
        return fail_memory(file->error);
    for (size_t i = 0; i < count; i++) {
        if (!open_primitive(file, &primitives[i], &data) ||
            !append_primitive(file, &primitives[i], &data, &mesh)) {
            release(mesh.triangles);
            return false;
        }
    }
    return meshes_add(&model->scene->meshes, mesh, number, file->error);
}

bool gltf_triangles_assign(gltf_model *model, const gltf_node *node, uint32_t primitive,
                           const affine *instance, size_t object)
{
    gltf_mesh *mesh = &model->meshes[node->carries[ROLE_OBJECT]];
    if (!model->file.options->triangles || mesh->target_count)
        return true;
    /* Renderers disagree on which side of a mirrored instance is its front. */
    if (affine_determinant(instance) < 0)
        return true;
    const bool is_whole = primitive == GLTF_NONE;
    uint32_t *known = is_whole ? &mesh->scene_mesh : &mesh->primitives[primitive].scene_mesh;
    if (!*known) {
        uint32_t number;
        if (!read_mesh(model, is_whole ? mesh->primitives : &mesh->primitives[primitive],
                       is_whole ? mesh->primitive_count : 1, &number))
            return false;
        *known = number + 1;
    }
    if (!meshes_assign(&model->scene->meshes, object, *known - 1, model->file.error))
        return false;
    if (node->may_vanish)
        meshes_never_block(&model->scene->meshes, object);
    return true;
}
