#include "io/gltf/graph.h"

bool graph_create(link_graph *graph, size_t vertices, fcull_error *error)
{
    *graph = (link_graph){.starts = allocate_zeroed(vertices + 1, sizeof *graph->starts),
                          .reached = allocate(vertices, sizeof *graph->reached),
                          .is_reached = allocate_zeroed(vertices, sizeof *graph->is_reached)};
    if (!graph->starts || !graph->reached || !graph->is_reached)
        return fail_memory(error);
    return true;
}

void graph_free(link_graph *graph)
{
    release(graph->targets);
    release(graph->starts);
    release(graph->reached);
    release(graph->is_reached);
}

bool graph_link(link_graph *graph, uint32_t target, fcull_error *error)
{
    if (!RESERVE(graph->targets, graph->target_capacity, graph->target_count + 1))
        return fail_memory(error);
    graph->targets[graph->target_count++] = target;
    return true;
}

void graph_end_vertex(link_graph *graph)
{
    graph->starts[++graph->vertex_count] = graph->target_count;
}

static void visit(link_graph *graph, uint32_t vertex)
{
    if (!graph->is_reached[vertex])
        graph->reached[graph->reached_count++] = vertex;
    graph->is_reached[vertex] = true;
}

size_t graph_reach(link_graph *graph, uint32_t start)
{
    size_t followed = 0, next = graph->reached_count;
    visit(graph, start);
    for (; next < graph->reached_count; next++) {
        const uint32_t vertex = graph->reached[next];
        for (size_t i = graph->starts[vertex]; i < graph->starts[vertex + 1]; i++, followed++)
            visit(graph, graph->targets[i]);
    }
    return followed;
}

void graph_start_search(link_graph *graph)
{
    for (size_t i = 0; i < graph->reached_count; i++)
        graph->is_reached[graph->reached[i]] = false;
    graph->reached_count = 0;
}

static bool link_nodes(gltf_file *file, const cJSON *holder, const char *key, link_graph *nodes)
{
    const cJSON *list = NULL, *item;
    if (!json_get_list(holder, key, &list, file->error))
        return false;
    cJSON_ArrayForEach (item, list) {
        uint32_t node;
        if (!gltf_as_index(file, item, "node", GLTF_NODES, &node) ||
            !graph_link(nodes, node, file->error))
            return false;
    }
    return true;
}

typedef struct {
    link_graph *nodes;
    gltf_reader *read;
    void *context;
} node_pass;

static bool link_node(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    const node_pass *pass = context;
    if (!link_nodes(file, json, "children", pass->nodes) ||
        !link_nodes(file, gltf_extension(json, "MSFT_lod"), "ids", pass->nodes))
        return false;
    graph_end_vertex(pass->nodes);
    return pass->read(file, json, index, pass->context);
}

bool gltf_node_graph_read(gltf_file *file, link_graph *nodes, gltf_reader *read, void *context)
{
    node_pass pass = {.nodes = nodes, .read = read, .context = context};
    return graph_create(nodes, gltf_count(file, GLTF_NODES), file->error) &&
           gltf_read_all(file, GLTF_NODES, link_node, &pass);
}

static bool reach_roots(gltf_file *file, const cJSON *json, uint32_t index, void *nodes)
{
    (void)index;
    const cJSON *roots = NULL, *item;
    if (!json_get_list(json, "nodes", &roots, file->error))
        return false;
    cJSON_ArrayForEach (item, roots) {
        uint32_t root;
        if (!gltf_as_index(file, item, "node", GLTF_NODES, &root))
            return false;
        graph_reach(nodes, root);
    }
    return true;
}

bool gltf_reach_other_scenes(gltf_file *file, link_graph *nodes)
{
    const size_t count = gltf_count(file, GLTF_SCENES);
    uint32_t default_scene = 0;
    graph_start_search(nodes);
    if (count && !gltf_index(file, file->header, "scene", GLTF_SCENES, &default_scene))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (i != default_scene && !gltf_read(file, GLTF_SCENES, i, reach_roots, nodes))
            return false;
    }
    return true;
}
