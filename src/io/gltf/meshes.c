/* Meshes: their primitives, their boxes, and their morph targets. */
#include <stdio.h>

#include "io/gltf/extensions.h"
#include "io/gltf/model.h"
#include "io/gltf/positions.h"

bool gltf_weights_read(gltf_file *file, const cJSON *json, gltf_weights *weights)
{
    const cJSON *list = NULL;
    if (!json_get_list(json, "weights", &list, file->error))
        return false;
    if (!list)
        return true;
    weights->rest_count = (size_t)cJSON_GetArraySize(list);
    weights->rest = allocate(weights->rest_count, sizeof *weights->rest);
    if (!weights->rest)
        return fail_memory(file->error);
    return json_as_numbers(list, "weights", FITS_FLOAT, weights->rest_count, weights->rest,
                           file->error);
}

static bool has_moving_material(const gltf_model *model, const cJSON *json)
{
    const double index = cJSON_GetNumberValue(json_get(json, "material"));
    if (index >= 0 && index < (double)gltf_count(&model->file, GLTF_MATERIALS))
        return model->material_moves[(size_t)index];
    return false;
}

/* Whether the primitive's material, or that of any of its variants, can displace vertices. */
static bool is_displaced(const gltf_model *model, const cJSON *primitive)
{
    if (!model->material_moves)
        return false;
    const cJSON *variants = gltf_extension(primitive, "KHR_materials_variants");
    const cJSON *mappings = json_get(variants, "mappings"), *mapping;
    cJSON_ArrayForEach (mapping, mappings) {
        if (has_moving_material(model, mapping))
            return true;
    }
    return has_moving_material(model, primitive);
}

static bool read_targets(gltf_file *file, const cJSON *json, size_t count,
                         gltf_primitive *primitive)
{
    const cJSON *targets = NULL, *target;
    if (!json_get_list(json, "targets", &targets, file->error))
        return false;
    if (!targets)
        return true;
    if (!gltf_budget_spend(file, count, sizeof(aabb)))
        return false;
    primitive->target_positions = allocate(count, sizeof *primitive->target_positions);
    if (!primitive->target_positions)
        return fail_memory(file->error);
    for (size_t i = 0; i < count; i++)
        primitive->target_positions[i] = GLTF_NONE;
    uint32_t *positions = primitive->target_positions;
    cJSON_ArrayForEach (target, targets) {
        if (!gltf_index(file, target, "POSITION", GLTF_ACCESSORS, positions++))
            return false;
    }
    return true;
}

/* Sets that are not valid, or too many, are no error: the skin is then bounded without them. */
static bool read_influences(gltf_file *file, const cJSON *attributes, gltf_primitive *primitive)
{
    enum { MAX_SETS = 15 };
    gltf_influences sets[MAX_SETS];
    size_t count = 0;
    for (;; count++) {
        char joints[32], weights[32];
        snprintf(joints, sizeof joints, "JOINTS_%zu", count);
        snprintf(weights, sizeof weights, "WEIGHTS_%zu", count);
        if (!json_get(attributes, joints))
            break;
        gltf_influences set = {.joints = GLTF_NONE, .weights = GLTF_NONE};
        (void)gltf_index(file, attributes, joints, GLTF_ACCESSORS, &set.joints);
        (void)gltf_index(file, attributes, weights, GLTF_ACCESSORS, &set.weights);
        if (count == MAX_SETS || set.joints == GLTF_NONE || set.weights == GLTF_NONE)
            return true;
        sets[count] = set;
    }
    primitive->influences = allocate_bytes(count * sizeof *sets);
    if (!primitive->influences)
        return fail_memory(file->error);
    memcpy(primitive->influences, sets, count * sizeof *sets);
    primitive->influence_count = (uint8_t)count;
    return true;
}

static bool count_triangles(gltf_file *file, gltf_primitive *primitive, double *triangles)
{
    const bool is_indexed = primitive->indices != GLTF_NONE;
    const gltf_accessor *accessor =
        gltf_accessor_get(file, is_indexed ? primitive->indices : primitive->positions);
    if (!accessor)
        return false;
    primitive->triangles =
        (double)gltf_triangle_count(primitive->mode, accessor->dense.values.count);
    *triangles += primitive->triangles;
    return true;
}

typedef struct {
    gltf_model *model;
    position_queue queue;
} mesh_reader;

static bool queue_positions(mesh_reader *reader, const gltf_mesh *mesh,
                            const gltf_primitive *primitive)
{
    gltf_file *file = &reader->model->file;
    if (!gltf_positions_add(file, &reader->queue, primitive->positions))
        return false;
    for (size_t i = 0; primitive->target_positions && i < mesh->target_count; i++) {
        const uint32_t offsets = primitive->target_positions[i];
        if (offsets != GLTF_NONE && !gltf_positions_add(file, &reader->queue, offsets))
            return false;
    }
    return true;
}

static bool read_primitive(mesh_reader *reader, const cJSON *json, size_t number, gltf_mesh *mesh)
{
    gltf_file *file = &reader->model->file;
    const cJSON *attributes = json_get(json, "attributes");
    uint32_t positions = GLTF_NONE;
    if (!gltf_index(file, attributes, "POSITION", GLTF_ACCESSORS, &positions))
        return false;
    if (positions == GLTF_NONE)
        return true;
    gltf_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
    *primitive = (gltf_primitive){
        .positions = positions,
        .indices = GLTF_NONE,
        .number = (uint32_t)number,
        .is_draco = gltf_extension(json, "KHR_draco_mesh_compression"),
        .surface = gltf_primitive_surface(reader->model, json),
    };
    uint64_t mode = MODE_TRIANGLES;
    if (!json_get_count(json, "mode", UINT8_MAX, &mode, file->error) ||
        !gltf_index(file, json, "indices", GLTF_ACCESSORS, &primitive->indices) ||
        !read_targets(file, json, mesh->target_count, primitive))
        return false;
    primitive->mode = (uint8_t)mode;
    if (!json_get(attributes, "JOINTS_0"))
        mesh->has_unskinned = true;
    else if (!read_influences(file, attributes, primitive))
        return false;
    if (gltf_has_moving_extension(json) || is_displaced(reader->model, json))
        mesh->is_unbounded = true;
    return queue_positions(reader, mesh, primitive) &&
           count_triangles(file, primitive, &mesh->triangles);
}

static bool read_mesh(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    mesh_reader *reader = context;
    gltf_mesh *mesh = &reader->model->meshes[index];
    const cJSON *primitives = NULL, *primitive;
    mesh->is_read = true;
    mesh->is_unbounded |= gltf_has_moving_extension(json);
    if (!gltf_name_read(reader->model, json, &mesh->name) ||
        !gltf_weights_read(file, json, &mesh->weights) ||
        !json_get_list(json, "primitives", &primitives, file->error))
        return false;
    size_t count = 0;
    cJSON_ArrayForEach (primitive, primitives) {
        const int targets = cJSON_GetArraySize(json_get(primitive, "targets"));
        mesh->target_count = max_size(mesh->target_count, (size_t)targets);
        count++;
    }
    if (!count)
        return true;
    mesh->primitives = allocate_bytes(count * sizeof *mesh->primitives);
    if (!mesh->primitives)
        return fail_memory(file->error);
    size_t i = 0;
    cJSON_ArrayForEach (primitive, primitives) {
        if (!read_primitive(reader, primitive, i, mesh))
            return fail_within(file->error, "primitives[%zu]", i);
        i++;
    }
    return true;
}

static void include_positions(gltf_mesh *mesh, const gltf_accessor *accessor, position_use use,
                              aabb *box)
{
    const aabb own = gltf_positions_box(accessor, use);
    aabb_include(box, &own);
    mesh->is_unbounded |= accessor->is_unbounded;
}

/* Joins the boxes of the mesh's accessors, which must have been measured. */
static bool find_boxes(gltf_file *file, gltf_mesh *mesh)
{
    mesh->box = aabb_empty();
    if (mesh->target_count) {
        /* Each starts as the zero offset, which is what a primitive without the target has. */
        mesh->target_boxes = allocate_zeroed(mesh->target_count, sizeof *mesh->target_boxes);
        if (!mesh->target_boxes)
            return fail_memory(file->error);
    }
    for (size_t p = 0; p < mesh->primitive_count; p++) {
        const gltf_primitive *primitive = &mesh->primitives[p];
        include_positions(mesh, file->accessors[primitive->positions],
                          primitive->is_draco ? POSITIONS_DRACO : POSITIONS_PLAIN, &mesh->box);
        for (size_t i = 0; primitive->target_positions && i < mesh->target_count; i++) {
            const uint32_t offsets = primitive->target_positions[i];
            if (offsets != GLTF_NONE)
                include_positions(mesh, file->accessors[offsets], POSITIONS_OFFSETS,
                                  &mesh->target_boxes[i]);
        }
    }
    return true;
}

static bool read_scene_meshes(mesh_reader *reader)
{
    gltf_model *model = reader->model;
    for (size_t i = 0; i < model->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        const uint32_t mesh = node->carries[ROLE_OBJECT];
        if (!node_has_role(node, ROLE_OBJECT) || model->meshes[mesh].is_read)
            continue;
        if (!gltf_read(&model->file, GLTF_MESHES, mesh, read_mesh, reader))
            return false;
    }
    return true;
}

bool gltf_meshes_read(gltf_model *model)
{
    gltf_file *file = &model->file;
    mesh_reader reader = {.model = model};
    bool ok = read_scene_meshes(&reader) && gltf_positions_measure(file, &reader.queue);
    gltf_positions_free(&reader.queue);
    for (size_t i = 0; ok && i < gltf_count(file, GLTF_MESHES); i++)
        ok = find_boxes(file, &model->meshes[i]);
    return ok;
}

static bool split_mesh(gltf_file *file, gltf_mesh *mesh)
{
    const gltf_mesh whole = *mesh;
    mesh->parts = allocate_zeroed(mesh->primitive_count, sizeof *mesh->parts);
    if (!mesh->parts)
        return fail_memory(file->error);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        gltf_mesh *part = &mesh->parts[i];
        *part = whole;
        part->primitives = &mesh->primitives[i];
        part->primitive_count = 1;
        part->triangles = part->primitives->triangles;
        part->target_boxes = NULL;
        if (!gltf_budget_spend(file, mesh->target_count, sizeof(aabb)) || !find_boxes(file, part))
            return false;
    }
    return true;
}

bool gltf_meshes_split(gltf_model *model)
{
    gltf_file *file = &model->file;
    for (size_t i = 0; file->options->primitives && i < gltf_count(file, GLTF_MESHES); i++) {
        if (model->meshes[i].primitive_count && !split_mesh(file, &model->meshes[i]))
            return false;
    }
    return true;
}

/* A node's own weights override its mesh's. */
double gltf_rest_weight(const gltf_model *model, const gltf_node *node, size_t target)
{
    const gltf_weights *weights = node_weights(model, node);
    if (!weights->rest)
        weights = &model->meshes[node->carries[ROLE_OBJECT]].weights;
    return target < weights->rest_count ? weights->rest[target] : 0;
}

static void include_animated(value_range *range, const gltf_weights *weights, size_t target)
{
    if (weights->animated) {
        range->low = lesser(range->low, weights->animated[target].low);
        range->high = greater(range->high, weights->animated[target].high);
    }
}

value_range gltf_weight_range(const gltf_model *model, const gltf_node *node, size_t target,
                              bool *is_driven)
{
    value_range range = EMPTY_RANGE;
    include_animated(&range, node_weights(model, node), target);
    include_animated(&range, &model->meshes[node->carries[ROLE_OBJECT]].weights, target);
    range_include(&range, gltf_rest_weight(model, node, target));
    /* A target that no animation changes is there for a program to drive. */
    *is_driven = range.low != range.high;
    if (!*is_driven) {
        range_include(&range, 0);
        range_include(&range, 1);
    }
    return range;
}

bool gltf_morphed_box(gltf_model *model, const gltf_node *node, const gltf_mesh *mesh, aabb *box)
{
    *box = mesh->box;
    if (!mesh->target_count)
        return true;
    if (!gltf_budget_spend(&model->file, mesh->target_count, sizeof *mesh->target_boxes))
        return false;
    for (size_t i = 0; i < mesh->target_count; i++) {
        bool is_driven;
        const value_range weight = gltf_weight_range(model, node, i, &is_driven);
        /* A target's box holds zero, so two of the four products give each extreme. */
        for (int axis = 0; axis < 3; axis++) {
            const double low = mesh->target_boxes[i].min.v[axis];
            const double high = mesh->target_boxes[i].max.v[axis];
            box->min.v[axis] += lesser(weight.high * low, weight.low * high);
            box->max.v[axis] += greater(weight.high * high, weight.low * low);
        }
    }
    return true;
}
