/* Which materials, textures and images a piece of a glTF file refers to. Extensions keep adding
 * such references, so they are recognised by the names of their keys and not from a list. Taking
 * some other number for a reference only keeps something that is not needed. */
#ifndef FCULL_IO_GLTF_REFERENCES_H
#define FCULL_IO_GLTF_REFERENCES_H

#include "io/gltf/graph.h"

/* The graph's vertices are the file's materials, then its textures, and then its images. */
uint32_t gltf_reference_vertex(const gltf_file *file, gltf_list list, size_t index);

/* Makes the graph of what those three refer to. Free it whatever this returns. */
bool gltf_references_read(gltf_file *file, link_graph *graph);

/* Adds to the current search whatever `json` refers to. It is a mesh's primitive, or the
 * `extensions` of anything but those three; it may be NULL. */
bool gltf_references_reach(gltf_file *file, link_graph *graph, const cJSON *json);

#endif
