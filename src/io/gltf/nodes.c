#include <stdlib.h>

#include "base/memory.h"
#include "io/gltf/model.h"

affine gltf_compose_trs(vec3 translation, const double rotation[4], vec3 scale)
{
    const vec3 imaginary = vec3_from(rotation);
    affine m = affine_identity();
    for (int k = 0; k < 3; k++) {
        const vec3 twice = vec3_scale(vec3_cross(imaginary, m.axis[k]), 2);
        const vec3 change = vec3_add(vec3_scale(twice, rotation[3]), vec3_cross(imaginary, twice));
        m.axis[k] = vec3_scale(vec3_add(m.axis[k], change), scale.v[k]);
    }
    m.origin = translation;
    return m;
}

typedef struct {
    vec3 translation, scale;
    double rotation[4];
} trs;

static bool read_trs(gltf_file *file, const cJSON *json, trs *parts)
{
    *parts = (trs){.scale = {{1, 1, 1}}, .rotation = {0, 0, 0, 1}};
    return gltf_numbers(file, json, "translation", 3, parts->translation.v) &&
           gltf_numbers(file, json, "rotation", 4, parts->rotation) &&
           gltf_numbers(file, json, "scale", 3, parts->scale.v);
}

/* Some exporters write an identity matrix beside the parts that they mean. */
static bool is_identity(const double m[16])
{
    bool same = true;
    for (int i = 0; i < 16; i++)
        same &= m[i] == (i % 5 == 0);
    return same;
}

static bool read_transform(gltf_file *file, const cJSON *json, trs *parts, bool *has_matrix,
                           affine *local)
{
    double m[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    if (!read_trs(file, json, parts) || !gltf_numbers(file, json, "matrix", 16, m))
        return false;
    if (!matrix_is_affine(m))
        return fail(file->error, "matrix must be column-major, with 0, 0, 0, 1 as its last row");
    *has_matrix = !is_identity(m);
    *local = *has_matrix ? affine_from_matrix(m)
                         : gltf_compose_trs(parts->translation, parts->rotation, parts->scale);
    return true;
}

static bool read_instances(gltf_file *file, const cJSON *json, gltf_node *node)
{
    const cJSON *attributes =
        gltf_member(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    if (!attributes || !attributes->child)
        return true;
    gltf_instances *found = node->instances = allocate(1, sizeof *found);
    if (!found)
        return fail_memory(file->error);
    *found = (gltf_instances){GLTF_NONE, GLTF_NONE, GLTF_NONE, GLTF_NONE, 0};
    return gltf_index(file, attributes, "TRANSLATION", GLTF_ACCESSORS, &found->translation) &&
           gltf_index(file, attributes, "ROTATION", GLTF_ACCESSORS, &found->rotation) &&
           gltf_index(file, attributes, "SCALE", GLTF_ACCESSORS, &found->scale) &&
           gltf_index_item(file, attributes->child, "attribute", GLTF_ACCESSORS,
                           &found->counted_by);
}

static bool adopt_children(gltf_model *model, const cJSON *json, uint32_t parent)
{
    gltf_file *file = &model->file;
    const cJSON *children = NULL, *item;
    if (!gltf_array(file, json, "children", &children))
        return false;
    cJSON_ArrayForEach (item, children) {
        uint32_t child;
        if (!gltf_index_item(file, item, "child", GLTF_NODES, &child))
            return false;
        if (model->nodes[child].parent != GLTF_NONE)
            return fail(file->error, "child %u already has a parent, nodes[%u]", child,
                        model->nodes[child].parent);
        model->nodes[child].parent = parent;
    }
    return true;
}

static bool read_node(gltf_file *file, const cJSON *json, void *result)
{
    const model_element *element = result;
    gltf_model *model = element->model;
    gltf_node *node = &model->nodes[element->index];
    const cJSON *light =
        model->options->lights ? gltf_extension(json, "KHR_lights_punctual") : NULL;
    trs parts;
    bool has_matrix;
    node->has_own_weights = gltf_member(json, "weights");
    return read_transform(file, json, &parts, &has_matrix, &node->rest) &&
           gltf_name_read(model, json, &node->name) &&
           gltf_index(file, json, "mesh", GLTF_MESHES, &node->carries[ROLE_OBJECT]) &&
           gltf_index(file, json, "camera", GLTF_CAMERAS, &node->carries[ROLE_CAMERA]) &&
           gltf_index(file, light, "light", GLTF_LIGHTS, &node->carries[ROLE_LIGHT]) &&
           gltf_index(file, json, "skin", GLTF_SKINS, &node->skin) &&
           read_instances(file, json, node) && adopt_children(model, json, element->index);
}

/* Climbs from each node to one that is listed already, and lists the climb in reverse. `climb_of`
 * holds, counting from 1, the climb that first reached each node. */
static bool order_parents_first(gltf_model *model, uint32_t *climb_of)
{
    uint32_t *order = model->parents_first;
    size_t listed = 0;
    for (uint32_t start = 0; start < gltf_count(&model->file, GLTF_NODES); start++) {
        uint32_t at = start;
        for (; at != GLTF_NONE && !climb_of[at]; at = model->nodes[at].parent, listed++)
            climb_of[at] = start + 1;
        if (at != GLTF_NONE && climb_of[at] == start + 1)
            return fail(model->file.error, "nodes[%u]: it is its own ancestor, in a cycle", at);
        size_t place = listed;
        for (uint32_t passed = start; passed != at; passed = model->nodes[passed].parent)
            order[--place] = passed;
    }
    return true;
}

static bool read_scene(gltf_file *file, const cJSON *json, void *result)
{
    gltf_node *nodes = result;
    const cJSON *roots = NULL, *item;
    if (!gltf_array(file, json, "nodes", &roots))
        return false;
    cJSON_ArrayForEach (item, roots) {
        uint32_t root;
        if (!gltf_index_item(file, item, "node", GLTF_NODES, &root))
            return false;
        if (nodes[root].parent != GLTF_NONE)
            return fail(file->error, "node %u is not a root: it is a child of nodes[%u]", root,
                        nodes[root].parent);
        nodes[root].in_scene = true;
    }
    return true;
}

static bool mark_default_scene(gltf_model *model)
{
    gltf_file *file = &model->file;
    if (!gltf_count(file, GLTF_SCENES)) {
        load_warn(model->options, "%s: the file has no scenes, so it adds nothing",
                  file->json.name);
        return true;
    }
    uint32_t scene = 0;
    if (!gltf_index(file, file->header, "scene", GLTF_SCENES, &scene) ||
        !gltf_read(file, GLTF_SCENES, scene, read_scene, model->nodes))
        return false;
    for (size_t i = 0; i < gltf_count(file, GLTF_NODES); i++) {
        gltf_node *node = &model->nodes[model->parents_first[i]];
        node->in_scene |= node->parent != GLTF_NONE && model->nodes[node->parent].in_scene;
    }
    return true;
}

bool gltf_nodes_read(gltf_model *model)
{
    const size_t count = gltf_count(&model->file, GLTF_NODES);
    for (size_t i = 0; i < count; i++)
        model->nodes[i] = (gltf_node){
            .parent = GLTF_NONE, .skin = GLTF_NONE, .carries = {GLTF_NONE, GLTF_NONE, GLTF_NONE}};
    for (uint32_t i = 0; i < count; i++) {
        if (!gltf_read_into(model, GLTF_NODES, i, read_node))
            return false;
    }
    uint32_t *climb_of = allocate_zeroed(count, sizeof *climb_of);
    const bool ok =
        climb_of ? order_parents_first(model, climb_of) : fail_memory(model->file.error);
    release(climb_of);
    return ok && mark_default_scene(model);
}

static bool read_rest_motion(gltf_file *file, const cJSON *json, void *result)
{
    gltf_motion *travel = result;
    trs parts;
    affine local;
    if (!read_transform(file, json, &parts, &travel->has_matrix, &local))
        return false;
    for (int k = 0; k < 3; k++) {
        const double scale = travel->has_matrix ? sweep_of(&local).stretch : parts.scale.v[k];
        travel->translation[k] = (range){local.origin.v[k], local.origin.v[k]};
        travel->scale[k] = (range){scale, scale};
    }
    const double length = hypot(vec3_length(vec3_from(parts.rotation)), parts.rotation[3]);
    for (int k = 0; k < 4; k++)
        travel->rotation[k] = length > 0 ? parts.rotation[k] / length : k == 3;
    travel->flaw = fabs(length * length - 1);
    return true;
}

bool gltf_node_start_motion(gltf_model *model, uint32_t index)
{
    gltf_node *node = &model->nodes[index];
    if (node->motion)
        return true;
    node->motion = allocate_zeroed(1, sizeof *node->motion);
    return node->motion ? gltf_read(&model->file, GLTF_NODES, index, read_rest_motion, node->motion)
                        : fail_memory(model->file.error);
}

static aabb box_of_ranges(const range values[3])
{
    return (aabb){{{values[0].low, values[1].low, values[2].low}},
                  {{values[0].high, values[1].high, values[2].high}}};
}

static sweep local_sweep(const gltf_node *node)
{
    const gltf_motion *travel = node->motion;
    sweep local = sweep_of(&node->rest);
    if (!travel)
        return local;
    if (travel->reshaped) {
        const aabb scale = box_of_ranges(travel->scale);
        /* Under 30 degrees between quaternions, an arc between two stays as close as they are.
         * The rotation within a matrix is not worked out, so it may be any. */
        const double chord = travel->turn < 0.5 && !travel->has_matrix ? 2 * travel->turn : 2;
        /* A quaternion of squared length s is composed as I + s (R - I). */
        const double distortion = 2 * travel->flaw;
        local.middle = gltf_compose_trs((vec3){{0}}, travel->rotation, aabb_center(&scale));
        local.stretch = (1 + distortion) * aabb_max_abs(&scale);
        local.spread =
            (chord + distortion) * aabb_max_abs(&scale) + vec3_max_abs(aabb_half(&scale));
    }
    const aabb translation = box_of_ranges(travel->translation);
    local.middle.origin = aabb_center(&translation);
    local.slack = aabb_half(&translation);
    return local;
}

bool gltf_nodes_place(gltf_model *model)
{
    const gltf_node world = {.rest = affine_identity()};
    for (size_t i = 0; i < gltf_count(&model->file, GLTF_NODES); i++) {
        gltf_node *node = &model->nodes[model->parents_first[i]];
        const gltf_node *parent = node->parent == GLTF_NONE ? &world : &model->nodes[node->parent];
        if (node->motion || parent->moves) {
            const sweep outer = node_sweep(parent), inner = local_sweep(node);
            node->moves = allocate(1, sizeof *node->moves);
            if (!node->moves)
                return fail_memory(model->file.error);
            *node->moves = sweep_compose(&outer, &inner);
        }
        node->rest = affine_compose(&parent->rest, &node->rest);
    }
    return true;
}
