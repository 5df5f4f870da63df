#include <stdlib.h>

#include "base/memory.h"
#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

static bool read_inverse_binds(gltf_file *file, uint32_t accessor, gltf_skin *skin)
{
    gltf_values matrices = {0};
    const bool ok = gltf_accessor_values(file, accessor, 16, &matrices) &&
                    (matrices.count >= skin->count ||
                     fail(file->error, "it has fewer inverseBindMatrices than joints"));
    for (size_t i = 0; ok && i < skin->count; i++) {
        double m[16];
        for (size_t k = 0; k < 16; k++)
            m[k] = (double)matrices.numbers[16 * i + k];
        skin->joints[i].inverse_bind = affine_from_matrix(m);
    }
    release(matrices.numbers);
    return ok;
}

static bool read_skin(gltf_file *file, const cJSON *json, void *result)
{
    gltf_skin *skin = result;
    const cJSON *joints = NULL;
    uint32_t matrices = GLTF_NONE;
    if (!gltf_array(file, json, "joints", &joints) ||
        !gltf_index(file, json, "inverseBindMatrices", GLTF_ACCESSORS, &matrices))
        return false;
    if (!joints || !joints->child)
        return fail(file->error, "it has no joints");
    skin->joints = allocate((size_t)cJSON_GetArraySize(joints), sizeof *skin->joints);
    if (!skin->joints)
        return fail_memory(file->error);
    for (const cJSON *item = joints->child; item; item = item->next) {
        gltf_joint *joint = &skin->joints[skin->count++];
        joint->inverse_bind = affine_identity();
        if (!gltf_index_item(file, item, "joint", GLTF_NODES, &joint->node))
            return false;
    }
    return matrices == GLTF_NONE || read_inverse_binds(file, matrices, skin);
}

/* A vertex is a weighted mean of where its joints would each carry it, so it lies in any box that
 * holds all of those places. */
bool gltf_skinned_box(gltf_model *model, uint32_t index, const aabb *local, aabb *world)
{
    gltf_skin *skin = &model->skins[index];
    if ((!skin->joints && !gltf_read(&model->file, GLTF_SKINS, index, read_skin, skin)) ||
        !gltf_spend(&model->file, skin->count, sizeof *skin->joints))
        return false;
    *world = aabb_empty();
    for (size_t i = 0; i < skin->count; i++) {
        const sweep joint = node_sweep(&model->nodes[skin->joints[i].node]);
        const aabb carried = sweep_box(&joint, &skin->joints[i].inverse_bind, local);
        aabb_include(world, &carried);
    }
    return true;
}
