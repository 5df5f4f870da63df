#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP, MODE_TRIANGLE_FAN };

static bool count_triangles(gltf_file *file, const cJSON *primitive, uint32_t positions,
                            double *triangles)
{
    uint64_t mode = MODE_TRIANGLES, corners = 0;
    uint32_t accessor = positions;
    if (!gltf_size(file, primitive, "mode", &mode) ||
        !gltf_index(file, primitive, "indices", GLTF_ACCESSORS, &accessor) ||
        !gltf_accessor_count(file, accessor, &corners))
        return false;
    if (mode == MODE_TRIANGLES)
        *triangles += floor((double)corners / 3);
    else if (mode == MODE_TRIANGLE_STRIP || mode == MODE_TRIANGLE_FAN)
        *triangles += greater((double)corners - 2, 0);
    return true;
}

/* `attributes` may have no positions, and then `accessor` is GLTF_NONE. */
static bool include_positions(gltf_file *file, const cJSON *attributes, bool is_draco,
                              uint32_t *accessor, aabb *box)
{
    aabb own = aabb_empty();
    *accessor = GLTF_NONE;
    if (!gltf_index(file, attributes, "POSITION", GLTF_ACCESSORS, accessor) ||
        (*accessor != GLTF_NONE && !gltf_accessor_box(file, *accessor, is_draco, &own)))
        return false;
    aabb_include(box, &own);
    return true;
}

static bool read_primitive(gltf_file *file, const cJSON *json, gltf_mesh *mesh)
{
    const cJSON *attributes = gltf_member(json, "attributes"), *targets = NULL, *target;
    const bool is_draco = gltf_extension(json, "KHR_draco_mesh_compression");
    uint32_t positions, offsets;
    if (!include_positions(file, attributes, is_draco, &positions, &mesh->box) ||
        !gltf_array(file, json, "targets", &targets))
        return false;
    if (positions == GLTF_NONE)
        return true;
    mesh->has_unskinned |= !gltf_member(attributes, "JOINTS_0");
    aabb *box = mesh->targets;
    cJSON_ArrayForEach (target, targets) {
        if (!include_positions(file, target, false, &offsets, box++))
            return false;
    }
    return count_triangles(file, json, positions, &mesh->triangles);
}

/* Weights that the list lacks are 0, and those past the last target count for nothing. */
static bool read_weights(gltf_file *file, const cJSON *json, size_t count, range *weights)
{
    const cJSON *list = NULL;
    if (!gltf_array(file, json, "weights", &list))
        return false;
    const cJSON *item = list ? list->child : NULL;
    for (size_t i = 0; i < count; i++, item = item ? item->next : NULL) {
        double weight = 0;
        if (item && !gltf_number_item(file, item, "weights", &weight))
            return false;
        weights[i] = (range){weight, weight};
    }
    return true;
}

static bool read_mesh(gltf_file *file, const cJSON *json, void *result)
{
    const model_element *element = result;
    gltf_mesh *mesh = &element->model->meshes[element->index];
    const cJSON *primitives = NULL, *primitive;
    mesh->is_read = true;
    mesh->box = aabb_empty();
    if (!gltf_name_read(element->model, json, &mesh->name) ||
        !gltf_array(file, json, "primitives", &primitives))
        return false;
    cJSON_ArrayForEach (primitive, primitives) {
        const int targets = cJSON_GetArraySize(gltf_member(primitive, "targets"));
        mesh->target_count = max_size(mesh->target_count, (size_t)targets);
    }
    if (mesh->target_count) {
        /* Each starts as the zero offset, which is all that a primitive without the target has. */
        mesh->targets = allocate_zeroed(mesh->target_count, sizeof *mesh->targets);
        mesh->weights = allocate(mesh->target_count, sizeof *mesh->weights);
        if (!mesh->targets || !mesh->weights)
            return fail_memory(file->error);
    }
    size_t i = 0;
    cJSON_ArrayForEach (primitive, primitives) {
        if (!read_primitive(file, primitive, mesh))
            return fail_within(file->error, "primitives[%zu]", i);
        i++;
    }
    return read_weights(file, json, mesh->target_count, mesh->weights);
}

bool gltf_node_start_weights(gltf_model *model, gltf_node *node)
{
    const size_t count = model->meshes[node->carries[ROLE_OBJECT]].target_count;
    if (node->weights)
        return true;
    if (!gltf_spend(&model->file, count, sizeof *node->weights))
        return false;
    node->weights = allocate(count, sizeof *node->weights);
    if (!node->weights)
        return fail_memory(model->file.error);
    for (size_t i = 0; i < count; i++)
        node->weights[i] = EMPTY_RANGE;
    return true;
}

static bool read_node_weights(gltf_file *file, const cJSON *json, void *result)
{
    const model_element *element = result;
    gltf_node *node = &element->model->nodes[element->index];
    const gltf_mesh *mesh = &element->model->meshes[node->carries[ROLE_OBJECT]];
    return gltf_node_start_weights(element->model, node) &&
           read_weights(file, json, mesh->target_count, node->weights);
}

bool gltf_meshes_read(gltf_model *model)
{
    for (uint32_t i = 0; i < gltf_count(&model->file, GLTF_NODES); i++) {
        const gltf_node *node = &model->nodes[i];
        if (!node_has_role(node, ROLE_OBJECT))
            continue;
        const uint32_t mesh = node->carries[ROLE_OBJECT];
        if ((!model->meshes[mesh].is_read &&
             !gltf_read_into(model, GLTF_MESHES, mesh, read_mesh)) ||
            (node->has_own_weights && !gltf_read_into(model, GLTF_NODES, i, read_node_weights)))
            return false;
    }
    return true;
}

bool gltf_morphed_box(gltf_model *model, const gltf_node *node, aabb *box)
{
    const gltf_mesh *mesh = &model->meshes[node->carries[ROLE_OBJECT]];
    if (!gltf_spend(&model->file, mesh->target_count, sizeof *mesh->targets))
        return false;
    *box = mesh->box;
    for (size_t i = 0; i < mesh->target_count; i++) {
        range weight = node->weights ? node->weights[i] : EMPTY_RANGE;
        if (!node->has_own_weights || mesh->weights_animated) {
            range_include(&weight, mesh->weights[i].low);
            range_include(&weight, mesh->weights[i].high);
        }
        for (int axis = 0; axis < 3; axis++) {
            const double low = mesh->targets[i].min.v[axis], high = mesh->targets[i].max.v[axis];
            box->min.v[axis] += lesser(weight.high * low, weight.low * high);
            box->max.v[axis] += greater(weight.high * high, weight.low * low);
        }
    }
    return true;
}
