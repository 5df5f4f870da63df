#include "io/gltf/prune_plan.h"

#include "io/gltf/graph.h"

/* ---- What the file says */

/* Marks each node whose index stands under the key "node", as in a physics collider that is made
 * of another node's mesh. MAX_JSON_DEPTH bounds the recursion. */
static void mark_named_nodes(const gltf_file *file, const cJSON *json, planned_node *nodes)
{
    const double index = cJSON_GetNumberValue(json);
    if (index >= 0 && index < (double)gltf_count(file, GLTF_NODES) && json->string &&
        strcmp(json->string, "node") == 0)
        nodes[(size_t)index].is_named_by_extension = true;
    for (const cJSON *child = json->child; child; child = child->next)
        mark_named_nodes(file, child, nodes);
}

static bool read_node(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    planned_node *nodes = context;
    const cJSON *extensions = json_get(json, "extensions");
    if (extensions)
        mark_named_nodes(file, extensions, nodes);
    nodes[index].has_levels = gltf_extension(json, "MSFT_lod");
    nodes[index].mesh = GLTF_NONE;
    return gltf_index(file, json, "mesh", GLTF_MESHES, &nodes[index].mesh);
}

/* The node whose morph weights a channel drives, or GLTF_NONE. */
static bool find_morphed_node(gltf_file *file, const cJSON *target, uint32_t *node)
{
    const char *property = "", *pointer = NULL;
    if (!json_get_string(gltf_extension(target, "KHR_animation_pointer"), "pointer", &pointer,
                         file->error) ||
        !json_get_string(target, "path", &property, file->error) ||
        !gltf_index(file, target, "node", GLTF_NODES, node))
        return false;
    if (pointer && gltf_pointer_take(&pointer, "/nodes/", gltf_count(file, GLTF_NODES), node))
        property = pointer;
    if (!has_prefix(property, "weights"))
        *node = GLTF_NONE;
    return true;
}

static bool read_animation(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)index;
    planned_node *nodes = context;
    const cJSON *channels = json_get(json, "channels"), *channel;
    cJSON_ArrayForEach (channel, channels) {
        uint32_t node = GLTF_NONE;
        if (!find_morphed_node(file, json_get(channel, "target"), &node))
            return false;
        if (node != GLTF_NONE)
            nodes[node].has_animated_weights = true;
    }
    return true;
}

/* An extension that names a node means the tree below it too. */
static void spread_extension_marks(link_graph *graph, planned_node *nodes)
{
    graph_start_search(graph);
    for (uint32_t i = 0; i < graph->vertex_count; i++) {
        if (nodes[i].is_named_by_extension)
            graph_reach(graph, i);
    }
    for (size_t i = 0; i < graph->reached_count; i++)
        nodes[graph->reached[i]].is_named_by_extension = true;
}

/* ---- What the cameras see */

static bool make_primitive_states(prune_plan *plan, const fcull_scene *scene, fcull_error *error)
{
    /* A node's last object is of its last primitive, so going backwards sizes each mesh once. */
    for (size_t object = fcull_object_count(scene); object-- > 0;) {
        const fcull_origin origin = fcull_object_origin(scene, object);
        if (origin.file != 0)
            continue;
        plan->nodes[origin.node].has_objects = true;
        if (origin.primitive == FCULL_NO_INDEX)
            continue;
        planned_mesh *mesh = &plan->meshes[plan->nodes[origin.node].mesh];
        if (!mesh->primitives) {
            mesh->primitive_count = (size_t)origin.primitive + 1;
            mesh->primitives = allocate_zeroed(mesh->primitive_count, sizeof *mesh->primitives);
        }
        if (!mesh->primitives)
            return fail_memory(error);
        if (origin.primitive < mesh->primitive_count)
            mesh->primitives[origin.primitive] = PRIMITIVE_UNSEEN;
    }
    return true;
}

static void mark_seen(prune_plan *plan, const fcull_scene *scene, const uint32_t *seen,
                      size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const fcull_origin origin = fcull_object_origin(scene, seen[i]);
        if (origin.file != 0)
            continue;
        planned_node *node = &plan->nodes[origin.node];
        planned_mesh *mesh = &plan->meshes[node->mesh];
        node->is_seen = mesh->is_seen = true;
        if (origin.primitive < mesh->primitive_count)
            mesh->primitives[origin.primitive] = PRIMITIVE_SEEN;
    }
}

/* Union-find, with path halving. */
static uint32_t find_family(uint32_t *family, uint32_t node)
{
    while (family[node] != node) {
        family[node] = family[family[node]];
        node = family[node];
    }
    return node;
}

/* A viewer chooses a level of detail by the bounds of the first, and may expect each to have a
 * mesh. So a node with levels, those levels and the trees below them stay or go as one family. */
static bool mark_seen_levels(link_graph *graph, planned_node *nodes, fcull_error *error)
{
    uint32_t *family = allocate(graph->vertex_count, sizeof *family);
    if (!family)
        return fail_memory(error);
    graph_start_search(graph);
    for (uint32_t i = 0; i < graph->vertex_count; i++) {
        family[i] = i;
        if (nodes[i].has_levels)
            graph_reach(graph, i);
    }
    const uint32_t *members = graph->reached;
    for (size_t i = 0; i < graph->reached_count; i++) {
        const uint32_t own = find_family(family, members[i]);
        for (size_t k = graph->starts[members[i]]; k < graph->starts[members[i] + 1]; k++)
            family[find_family(family, graph->targets[k])] = own;
    }
    for (size_t i = 0; i < graph->reached_count; i++)
        nodes[find_family(family, members[i])].has_seen_level |= nodes[members[i]].is_seen;
    for (size_t i = 0; i < graph->reached_count; i++)
        nodes[members[i]].has_seen_level = nodes[find_family(family, members[i])].has_seen_level;
    release(family);
    return true;
}

/* ---- The decision */

static void decide_node(planned_node *node, fcull_prune_report *report)
{
    report->nodes++;
    if (node->is_seen)
        return;
    if (node->is_in_other_scene) {
        report->in_other_scene++;
    } else if (node->has_animated_weights) {
        report->animated_weights++;
    } else if (node->has_seen_level || node->is_named_by_extension) {
        report->in_extension++;
    } else {
        report->pruned++;
        node->is_pruned = true;
    }
}

static void decide(prune_plan *plan, const gltf_file *file)
{
    for (size_t i = 0; i < gltf_count(file, GLTF_NODES); i++) {
        planned_node *node = &plan->nodes[i];
        if (node->has_objects)
            decide_node(node, &plan->report);
        if (node->mesh == GLTF_NONE || node->is_pruned)
            continue;
        if (!node->is_seen || node->is_in_other_scene || node->is_named_by_extension)
            plan->meshes[node->mesh].stays_whole = true;
    }
    /* A behaviour graph may point at a primitive by its index. */
    const bool has_behaviour = json_get(file->extensions, "KHR_interactivity");
    for (size_t i = 0; i < plan->mesh_count; i++) {
        planned_mesh *mesh = &plan->meshes[i];
        mesh->stays_whole |= has_behaviour;
        for (size_t k = 0; k < mesh->primitive_count; k++)
            plan->report.primitives += is_primitive_pruned(mesh, k);
    }
}

static bool read_file(prune_plan *plan, gltf_file *file, link_graph *graph)
{
    if (!gltf_node_graph_read(file, graph, read_node, plan->nodes) ||
        !gltf_read_all(file, GLTF_ANIMATIONS, read_animation, plan->nodes) ||
        !gltf_reach_other_scenes(file, graph))
        return false;
    for (size_t i = 0; i < graph->reached_count; i++)
        plan->nodes[graph->reached[i]].is_in_other_scene = true;
    spread_extension_marks(graph, plan->nodes);
    return true;
}

bool prune_plan_make(prune_plan *plan, gltf_file *file, const fcull_scene *scene,
                     const uint32_t *seen, size_t count)
{
    *plan = (prune_plan){
        .nodes = allocate_zeroed(gltf_count(file, GLTF_NODES), sizeof *plan->nodes),
        .meshes = allocate_zeroed(gltf_count(file, GLTF_MESHES), sizeof *plan->meshes),
        .mesh_count = gltf_count(file, GLTF_MESHES),
    };
    if (!plan->nodes || !plan->meshes)
        return fail_memory(file->error);
    link_graph graph = {0};
    bool ok = read_file(plan, file, &graph) && make_primitive_states(plan, scene, file->error);
    if (ok) {
        mark_seen(plan, scene, seen, count);
        ok = mark_seen_levels(&graph, plan->nodes, file->error);
    }
    graph_free(&graph);
    if (ok)
        decide(plan, file);
    return ok;
}

void prune_plan_free(prune_plan *plan)
{
    for (size_t i = 0; plan->meshes && i < plan->mesh_count; i++)
        release(plan->meshes[i].primitives);
    release(plan->nodes);
    release(plan->meshes);
}
