/* Which elements of a glTF file lead to which: a node to its children, a material to its textures.
 * Unlike hierarchy.c, this covers the whole file and not only the default scene. */
#ifndef FCULL_IO_GLTF_GRAPH_H
#define FCULL_IO_GLTF_GRAPH_H

#include "io/gltf/document.h"

/* A directed graph, which may have cycles, and the state of one search through it. Build it one
 * vertex after another: graph_link for each of its edges, and then graph_end_vertex. */
typedef struct {
    uint32_t *targets; /* those of vertex v lie from starts[v] up to starts[v + 1] */
    size_t target_count, target_capacity;
    size_t *starts;
    size_t vertex_count; /* that have been ended */

    uint32_t *reached; /* by the current search */
    size_t reached_count;
    bool *is_reached; /* by vertex */
} link_graph;

/* Free the graph whatever this returns. */
bool graph_create(link_graph *graph, size_t vertices, fcull_error *error);
void graph_free(link_graph *graph);

bool graph_link(link_graph *graph, uint32_t target, fcull_error *error);
void graph_end_vertex(link_graph *graph);

/* Adds a vertex, and all that it leads to, to the current search. Returns how many edges it
 * followed. */
size_t graph_reach(link_graph *graph, uint32_t start);

void graph_start_search(link_graph *graph);

/* Makes the graph in which each node leads to its children and its lower levels of detail. Each
 * node is also passed to `read`. Free the graph whatever this returns. */
bool gltf_node_graph_read(gltf_file *file, link_graph *nodes, gltf_reader *read, void *context);

/* Starts a search that reaches the nodes of every scene but the default one. */
bool gltf_reach_other_scenes(gltf_file *file, link_graph *nodes);

#endif
