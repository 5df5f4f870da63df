/* Ids come from names alone wherever those tell nodes apart, so that they survive a reordering. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "io/gltf/model.h"

/* A path with a prefix or an instance number stays within MAX_NAME_LENGTH. */
enum { LONGEST_NAME = 1000, LONGEST_PATH = 4000, MOST_ANCESTORS = 64 };

bool gltf_name_read(gltf_model *model, const cJSON *json, uint32_t *name)
{
    const char *written = cJSON_GetStringValue(gltf_member(json, "name"));
    char text[LONGEST_NAME + 1];
    *name = 0;
    if (!written)
        return true;
    snprintf(text, sizeof text, "%s", written);
    text_make_printable(text);
    return string_set_intern(&model->names, text_of(text), name, model->file.error);
}

/* How many nodes have each name or id: 0, 1, or 2 for several. */
typedef struct {
    uint8_t *in_scene, *in_role, *as_id;
} tallies;

static void tally(uint8_t *count)
{
    *count = *count ? 2 : 1;
}

typedef struct {
    gltf_model *model;
    uint32_t *name;
} name_request;

static bool read_carried_name(gltf_file *file, const cJSON *json, void *result)
{
    (void)file;
    const name_request *request = result;
    return gltf_name_read(request->model, json, request->name);
}

/* The node's name, else that of what it carries. */
static bool last_name(gltf_model *model, const gltf_node *node, node_role role, uint32_t *name)
{
    if (node->name || role == ROLE_OBJECT) {
        *name = node->name ? node->name : model->meshes[node->carries[role]].name;
        return true;
    }
    return gltf_read(&model->file, role == ROLE_CAMERA ? GLTF_CAMERAS : GLTF_LIGHTS,
                     node->carries[role], read_carried_name, &(name_request){model, name});
}

/* The names from the nearest ancestor whose name is its alone, down to `name`. */
static bool path_id(gltf_model *model, gltf_node *node, node_role role, const tallies *counts)
{
    uint32_t name;
    if (!last_name(model, node, role, &name))
        return false;
    char path[LONGEST_PATH], *const end = path + sizeof path, *start = end;
    const gltf_node *at = node;
    for (int climbed = 0;; climbed++) {
        const fcull_text part = string_at(&model->names.list, name);
        if (part.length >= (size_t)(start - path))
            break;
        if (part.length && start < end)
            *--start = '/';
        start -= part.length;
        memcpy(start, part.bytes, part.length);
        if (at->parent == GLTF_NONE || climbed == MOST_ANCESTORS ||
            (climbed && name && counts->in_scene[name] == 1))
            break;
        at = &model->nodes[at->parent];
        name = at->name;
    }
    const fcull_text id = {start, (size_t)(end - start)};
    return gltf_spend(&model->file, id.length, 1) &&
           string_set_intern(&model->names, id, &node->id[role], model->file.error);
}

static bool choose_for_role(gltf_model *model, node_role role, const tallies *counts)
{
    gltf_node *const begin = model->nodes, *const end =
                                               begin + gltf_count(&model->file, GLTF_NODES);
    for (const gltf_node *node = begin; node < end; node++) {
        if (node->in_scene)
            tally(&counts->in_scene[node->name]);
        if (node_has_role(node, role))
            tally(&counts->in_role[node->name]);
    }
    for (gltf_node *node = begin; node < end; node++) {
        if (!node_has_role(node, role))
            continue;
        if (node->name && counts->in_role[node->name] == 1)
            node->id[role] = node->name;
        else if (!path_id(model, node, role, counts))
            return false;
        tally(&counts->as_id[node->id[role]]);
    }
    /* A borrowed name that tells nothing apart is no better than a number. */
    for (gltf_node *node = begin; node < end; node++) {
        if (!node->name && counts->as_id[node->id[role]] > 1)
            node->id[role] = 0;
    }
    return true;
}

bool gltf_ids_choose(gltf_model *model)
{
    bool ok = true;
    for (node_role role = 0; ok && role < ROLE_COUNT; role++) {
        /* Each node may add the name of what it carries, and a path. */
        const size_t most = model->names.list.count + 2 * gltf_count(&model->file, GLTF_NODES);
        uint8_t *counts = allocate_zeroed(most, 3);
        ok = counts ? choose_for_role(model, role,
                                      &(tallies){counts, counts + most, counts + 2 * most})
                    : fail_memory(model->file.error);
        release(counts);
    }
    return ok;
}
