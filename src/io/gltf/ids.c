/* Ids for objects, cameras and lights. They come from names alone wherever those tell nodes apart,
 * so that they survive a reordering of the nodes. */
#include "io/gltf/model.h"

/* These keep a path within MAX_NAME_LENGTH, even with a prefix or an instance number. */
enum { MAX_PATH_BYTES = 4000, MAX_PATH_ANCESTORS = 64 };

bool gltf_name_read(gltf_model *model, const cJSON *json, uint32_t *name)
{
    const cJSON *item = json_get(json, "name");
    const char *written = cJSON_GetStringValue(item);
    *name = 0;
    /* A name that is not a string counts as none, but two different names are refused. */
    if (cJSON_IsInvalid(item))
        return json_as_string(item, "name", &written, model->file.error);
    if (!written)
        return true;
    char text[MAX_NAME_BYTES + 1];
    const size_t length = strnlen(written, MAX_NAME_BYTES);
    memcpy(text, written, length);
    text[length] = '\0';
    text_make_printable(text);
    return string_set_intern(&model->names, text_of(text), name, model->file.error);
}

enum { SEVERAL = 2 };

/* How many nodes use one string, counting no higher than SEVERAL. */
typedef struct {
    uint8_t in_scene; /* as their name, among all nodes of the scene */
    uint8_t in_role;  /* as their name, among those with the role */
    uint8_t as_id;
} string_uses;

static void count_use(uint8_t *count)
{
    if (*count < SEVERAL)
        ++*count;
}

/* The name of the node's mesh, camera or light. */
static uint32_t carried_name(const gltf_model *model, const gltf_node *node, node_role role)
{
    const uint32_t index = node->carries[role];
    if (role == ROLE_OBJECT)
        return model->meshes[index].name;
    if (role == ROLE_CAMERA)
        return model->cameras[index].name;
    return model->lights[index].name;
}

/* Sets the node's id to a path of names, from the nearest ancestor whose name is unique. The path
 * ends in the node's name, or else in that of what it carries. It is written backwards. */
static bool choose_path(gltf_model *model, gltf_node *node, node_role role, const string_uses *uses)
{
    char path[MAX_PATH_BYTES];
    char *const end = path + sizeof path;
    char *start = end;
    const gltf_node *at = node;
    uint32_t name = node->name ? node->name : carried_name(model, node, role);
    for (int climbed = 0; climbed <= MAX_PATH_ANCESTORS; climbed++) {
        const fcull_text part = string_at(&model->names.list, name);
        if (part.length >= (size_t)(start - path))
            break;
        if (part.length && start < end)
            *--start = '/';
        start -= part.length;
        memcpy(start, part.bytes, part.length);
        const bool is_unique_ancestor = at != node && name && uses[name].in_scene == 1;
        if (is_unique_ancestor || at->parent == GLTF_NONE)
            break;
        at = &model->nodes[at->parent];
        name = at->name;
    }
    const fcull_text id = {start, (size_t)(end - start)};
    return gltf_budget_spend(&model->file, id.length, 1) &&
           string_set_intern(&model->names, id, &node->id[role], model->file.error);
}

static bool choose_for_role(gltf_model *model, node_role role, string_uses *uses)
{
    for (size_t i = 0; i < model->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        if (node->in_scene)
            count_use(&uses[node->name].in_scene);
        if (node_has_role(node, role))
            count_use(&uses[node->name].in_role);
    }
    for (size_t i = 0; i < model->node_count; i++) {
        gltf_node *node = &model->nodes[i];
        if (!node_has_role(node, role))
            continue;
        if (node->name && uses[node->name].in_role == 1)
            node->id[role] = node->name;
        else if (!choose_path(model, node, role, uses))
            return false;
        count_use(&uses[node->id[role]].as_id);
    }
    /* An unnamed node whose path is not unique gets no id, and so is known by its number. */
    for (size_t i = 0; i < model->node_count; i++) {
        gltf_node *node = &model->nodes[i];
        if (!node->name && uses[node->id[role]].as_id == SEVERAL)
            node->id[role] = 0;
    }
    return true;
}

bool gltf_ids_choose(gltf_model *model)
{
    for (node_role role = 0; role < ROLE_COUNT; role++) {
        /* Each node may add one path to the strings. */
        string_uses *uses =
            allocate_zeroed(model->names.list.count + model->node_count, sizeof *uses);
        if (!uses)
            return fail_memory(model->file.error);
        const bool ok = choose_for_role(model, role, uses);
        release(uses);
        if (!ok)
            return false;
    }
    return true;
}
