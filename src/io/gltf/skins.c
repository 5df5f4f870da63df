/* Skins: their joints, and the transforms that bind a mesh to each. */
#include "io/gltf/accessors.h"
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

static bool read_inverse_binds(gltf_file *file, uint32_t accessor, gltf_skin *skin)
{
    gltf_values matrices;
    if (!gltf_accessor_values(file, accessor, 16, &matrices))
        return false;
    if (matrices.count < skin->count)
        return fail(file->error, "it has fewer inverseBindMatrices than joints");
    for (size_t i = 0; i < skin->count; i++) {
        double m[16];
        for (size_t k = 0; k < 16; k++)
            m[k] = gltf_value(&matrices, i, k);
        skin->joints[i].inverse_bind = affine_from_matrix(m);
    }
    return true;
}

static bool read_skin(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    gltf_model *model = context;
    gltf_skin *skin = &model->skins[index];
    const cJSON *joints = NULL;
    uint32_t matrices = GLTF_NONE;
    if (!json_get_list(json, "joints", &joints, file->error) ||
        !gltf_index(file, json, "inverseBindMatrices", GLTF_ACCESSORS, &matrices))
        return false;
    if (!joints || !joints->child)
        return fail(file->error, "it has no joints");
    skin->is_unbounded = gltf_has_moving_extension(json);
    skin->joints = allocate((size_t)cJSON_GetArraySize(joints), sizeof *skin->joints);
    if (!skin->joints)
        return fail_memory(file->error);
    for (const cJSON *item = joints->child; item; item = item->next) {
        gltf_joint *joint = &skin->joints[skin->count++];
        joint->inverse_bind = affine_identity();
        if (!gltf_as_index(file, item, "joint", GLTF_NODES, &joint->node))
            return false;
        /* If a joint is drawn in several places, viewers differ on which one the skin follows. */
        const gltf_node *node = &model->nodes[joint->node];
        if (node->is_unbounded || node->has_copies)
            skin->is_unbounded = true;
    }
    if (matrices == GLTF_NONE)
        return true;
    return read_inverse_binds(file, matrices, skin);
}

const gltf_skin *gltf_skin_get(gltf_model *model, uint32_t index)
{
    const gltf_skin *skin = &model->skins[index];
    if (!skin->joints && !gltf_read(&model->file, GLTF_SKINS, index, read_skin, model))
        return NULL;
    return skin;
}
