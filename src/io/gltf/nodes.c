/* Nodes: reading them, and placing them in the world. */
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

static affine local_transform(const gltf_node *node)
{
    return node->has_matrix ? node->matrix : gltf_compose_trs(&node->trs);
}

gltf_node_details *gltf_node_add_details(gltf_model *model, uint32_t index)
{
    gltf_node *node = &model->nodes[index];
    if (node->details)
        return node->details;
    node->details = allocate_bytes(sizeof *node->details);
    if (!node->details) {
        (void)fail_memory(model->file.error);
        return NULL;
    }
    *node->details = (gltf_node_details){.instancing = {.translation = GLTF_NONE,
                                                        .rotation = GLTF_NONE,
                                                        .scale = GLTF_NONE,
                                                        .any_attribute = GLTF_NONE}};
    return node->details;
}

static bool read_transform(const cJSON *json, gltf_node *node, fcull_error *error)
{
    gltf_trs *trs = &node->trs;
    *trs = (gltf_trs){.scale = {{1, 1, 1}}, .rotation = {0, 0, 0, 1}};
    if (!json_get_numbers(json, "translation", FITS_FLOAT, 3, trs->translation.v, error) ||
        !json_get_numbers(json, "rotation", FITS_FLOAT, 4, trs->rotation, error) ||
        !json_get_numbers(json, "scale", FITS_FLOAT, 3, trs->scale.v, error))
        return false;
    const cJSON *written = json_get(json, "matrix");
    if (!written)
        return true;
    double numbers[16];
    if (!json_as_numbers(written, "matrix", FITS_FLOAT, 16, numbers, error))
        return false;
    if (!matrix_is_affine(numbers))
        return fail(error, "matrix must be column-major, with 0, 0, 0, 1 as its last row");
    /* Some exporters write an identity matrix beside the parts that they mean. */
    const affine matrix = affine_from_matrix(numbers);
    node->has_matrix = !affine_is_identity(&matrix);
    if (node->has_matrix)
        node->matrix = matrix;
    return true;
}

static bool read_instancing(gltf_file *file, const cJSON *attributes, gltf_instancing *instancing)
{
    if (!attributes)
        return true;
    if (!json_as_object(attributes, "attributes", file->error))
        return false;
    if (!attributes->child)
        return true;
    return gltf_index(file, attributes, "TRANSLATION", GLTF_ACCESSORS, &instancing->translation) &&
           gltf_index(file, attributes, "ROTATION", GLTF_ACCESSORS, &instancing->rotation) &&
           gltf_index(file, attributes, "SCALE", GLTF_ACCESSORS, &instancing->scale) &&
           gltf_as_index(file, attributes->child, "attribute", GLTF_ACCESSORS,
                         &instancing->any_attribute);
}

static bool read_levels(gltf_file *file, const cJSON *ids, gltf_node_details *details)
{
    if (!ids)
        return true;
    if (!json_as_list(ids, "ids", file->error))
        return false;
    details->levels = allocate((size_t)cJSON_GetArraySize(ids), sizeof *details->levels);
    if (!details->levels)
        return fail_memory(file->error);
    for (const cJSON *item = ids->child; item; item = item->next) {
        uint32_t *level = &details->levels[details->level_count++];
        if (!gltf_as_index(file, item, "level of detail", GLTF_NODES, level))
            return false;
    }
    return true;
}

static bool read_details(gltf_model *model, const cJSON *json, uint32_t index)
{
    gltf_file *file = &model->file;
    const cJSON *extensions = json_get(json, "extensions");
    if (!extensions && !json_get(json, "weights"))
        return true;
    gltf_node *node = &model->nodes[index];
    node->is_unbounded = gltf_has_moving_extension(json);
    const cJSON *visible = json_get(json_get(extensions, "KHR_node_visibility"), "visible");
    node->may_vanish = visible && !cJSON_IsTrue(visible);
    const cJSON *light = json_get(extensions, "KHR_lights_punctual");
    if (file->options->lights &&
        !gltf_index(file, light, "light", GLTF_LIGHTS, &node->carries[ROLE_LIGHT]))
        return false;

    const cJSON *attributes =
        json_get(json_get(extensions, "EXT_mesh_gpu_instancing"), "attributes");
    const cJSON *level_ids = json_get(json_get(extensions, "MSFT_lod"), "ids");
    if (!attributes && !level_ids && !json_get(json, "weights"))
        return true;
    gltf_node_details *details = gltf_node_add_details(model, index);
    if (!details)
        return false;
    return read_instancing(file, attributes, &details->instancing) &&
           read_levels(file, level_ids, details) &&
           gltf_weights_read(file, json, &details->weights);
}

static bool adopt_children(gltf_model *model, const cJSON *json, uint32_t parent)
{
    gltf_file *file = &model->file;
    const cJSON *children = NULL, *item;
    if (!json_get_list(json, "children", &children, file->error))
        return false;
    cJSON_ArrayForEach (item, children) {
        uint32_t child;
        if (!gltf_as_index(file, item, "child", GLTF_NODES, &child))
            return false;
        const uint32_t earlier = model->nodes[child].parent;
        if (earlier != GLTF_NONE && earlier != parent)
            return fail(file->error, "child %u already has a parent, nodes[%u]", child, earlier);
        model->nodes[child].parent = parent;
    }
    return true;
}

static bool read_node(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    gltf_model *model = context;
    gltf_node *node = &model->nodes[index];
    return read_transform(json, node, file->error) && gltf_name_read(model, json, &node->name) &&
           gltf_index(file, json, "mesh", GLTF_MESHES, &node->carries[ROLE_OBJECT]) &&
           gltf_index(file, json, "camera", GLTF_CAMERAS, &node->carries[ROLE_CAMERA]) &&
           gltf_index(file, json, "skin", GLTF_SKINS, &node->skin) &&
           read_details(model, json, index) && adopt_children(model, json, index);
}

bool gltf_nodes_read(gltf_model *model)
{
    const size_t count = gltf_count(&model->file, GLTF_NODES);
    if (!RESERVE(model->nodes, model->node_capacity, count))
        return fail_memory(model->file.error);
    model->node_count = count;
    for (uint32_t i = 0; i < count; i++)
        model->nodes[i] = (gltf_node){.source = i,
                                      .parent = GLTF_NONE,
                                      .skin = GLTF_NONE,
                                      .carries = {GLTF_NONE, GLTF_NONE, GLTF_NONE}};
    return gltf_read_all(&model->file, GLTF_NODES, read_node, model);
}

/* The ranges that hold only the node's rest pose. A matrix is not taken apart: it counts as an
 * unknown rotation with a uniform scale of its greatest stretch. */
static gltf_trs_ranges rest_ranges(const gltf_node *node)
{
    gltf_trs rest = {.rotation = {0, 0, 0, 1}};
    if (node->has_matrix) {
        const double stretch = affine_max_stretch(&node->matrix);
        rest.translation = node->matrix.origin;
        rest.scale = (vec3){{stretch, stretch, stretch}};
    } else {
        rest = node->trs;
    }
    const double length = hypot(vec3_length(vec3_from(rest.rotation)), rest.rotation[3]);
    gltf_trs_ranges ranges = {
        .rest_rotation = {0, 0, 0, 1},
        .max_half_sine = node->has_matrix ? 1 : 0,
        .max_norm_error = fabs(length * length - 1),
        .rest_translation = rest.translation,
        .rest_scale = rest.scale,
        .is_untimed = node->has_matrix,
    };
    for (int k = 0; k < 3; k++) {
        ranges.translation[k] = (value_range){rest.translation.v[k], rest.translation.v[k]};
        ranges.scale[k] = (value_range){rest.scale.v[k], rest.scale.v[k]};
    }
    for (int k = 0; k < 4 && length > 0; k++)
        ranges.rest_rotation[k] = rest.rotation[k] / length;
    return ranges;
}

gltf_trs_ranges *gltf_node_add_animation(gltf_model *model, uint32_t index)
{
    gltf_node_details *details = gltf_node_add_details(model, index);
    if (!details)
        return NULL;
    if (details->animation)
        return details->animation;
    details->animation = allocate_bytes(sizeof *details->animation);
    if (!details->animation) {
        (void)fail_memory(model->file.error);
        return NULL;
    }
    *details->animation = rest_ranges(&model->nodes[index]);
    return details->animation;
}

/* Bounds on a node's local transform, which is `rest` unless `ranges` animate it. */
static pose_bounds local_poses(const affine *rest, const gltf_trs_ranges *ranges)
{
    pose_bounds poses = pose_bounds_of(rest);
    if (!ranges)
        return poses;
    const trs_bounds trs = gltf_bounds_of_ranges(ranges);
    if (ranges->turns_or_scales)
        return pose_bounds_of_trs(&trs);
    poses.center.origin = trs.translation.center;
    poses.max_shift = trs.translation.error;
    return poses;
}

static bool set_poses(gltf_model *model, gltf_node *node, pose_bounds poses)
{
    if (!node->poses)
        node->poses = allocate_bytes(sizeof *node->poses);
    if (!node->poses)
        return fail_memory(model->file.error);
    *node->poses = poses;
    return true;
}

static const gltf_trs_ranges *animation_of(const gltf_model *model, const gltf_node *node)
{
    const gltf_node_details *details = node_details(model, node);
    return details ? details->animation : NULL;
}

static bool place_under(gltf_model *model, gltf_node *node, const gltf_node *parent)
{
    const affine local = local_transform(node);
    const gltf_trs_ranges *animation = animation_of(model, node);
    node->world = affine_compose(&parent->world, &local);
    if (!animation && !parent->poses)
        return true;
    const pose_bounds outer = node_poses(parent), inner = local_poses(&local, animation);
    return set_poses(model, node, pose_bounds_compose(&outer, &inner)) &&
           gltf_rig_add(model, node, parent, &local, animation);
}

static const gltf_node *parent_of(const gltf_model *model, const gltf_node *node,
                                  const gltf_node *scene)
{
    return node->parent == GLTF_NONE ? scene : &model->nodes[node->parent];
}

/* MSFT_lod does not say whether a lower level has its own transform or that of the first level. One
 * without a transform is put where the first level is. Any other is bounded in both places. */
static bool place_level(gltf_model *model, gltf_node *node, const gltf_node *scene)
{
    const gltf_node *first = &model->nodes[node->parent];
    const affine local = local_transform(node);
    if (affine_is_identity(&local) && !animation_of(model, node))
        return place_under(model, node, first);
    const gltf_node *highest = first;
    while (highest->is_level)
        highest = &model->nodes[highest->parent];
    if (!place_under(model, node, parent_of(model, highest, scene)))
        return false;
    if (!first->poses && affines_equal(&node->world, &first->world))
        return true;
    const pose_bounds own = node_poses(node), other = node_poses(first);
    return set_poses(model, node, pose_bounds_union(&own, &other)) &&
           gltf_rig_add_untimed(model, node);
}

bool gltf_nodes_place(gltf_model *model)
{
    gltf_node scene = {.world = affine_identity()};
    scene.world.origin = model->origin;
    for (size_t i = 0; i < model->node_count; i++) {
        gltf_node *node = &model->nodes[model->parents_first[i]];
        const gltf_node *parent = parent_of(model, node, &scene);
        if (parent->is_unbounded)
            node->is_unbounded = true;
        if (parent->may_vanish)
            node->may_vanish = true;
        const bool ok =
            node->is_level ? place_level(model, node, &scene) : place_under(model, node, parent);
        if (!ok)
            return false;
    }
    return true;
}
