/* The boxes of POSITION accessors. Exporters often state a wrong min and max, so the vertices are
 * measured wherever they are at hand. Add every accessor to a queue, measure the queue, and then
 * ask for boxes. */
#ifndef FCULL_IO_GLTF_POSITIONS_H
#define FCULL_IO_GLTF_POSITIONS_H

#include "base/string_list.h"
#include "io/gltf/accessors.h"

/* All zeros is empty. */
typedef struct {
    struct position_task *tasks; /* pieces of distinct runs of vertices, for threads to share */
    size_t task_count, task_capacity;
    uint64_t bytes; /* that the tasks will read */

    /* Accessors may describe the very same vertices, which are measured once. */
    string_set runs;
    struct position_user *users;
    size_t user_count, user_capacity;

    bool has_warned;
} position_queue;

/* Fails if the accessor is not valid. Absent data is no failure, unless --root alone keeps it
 * from being read and no box is stated in its place. */
bool gltf_positions_add(gltf_file *file, position_queue *queue, uint32_t accessor);

/* Sets each added accessor's `measured` box. */
bool gltf_positions_measure(gltf_file *file, position_queue *queue);
void gltf_positions_free(position_queue *queue);

typedef enum {
    POSITIONS_PLAIN,   /* a primitive's vertices */
    POSITIONS_DRACO,   /* the same, where viewers draw Draco data in the accessor's place */
    POSITIONS_OFFSETS, /* a morph target's offsets */
} position_use;

/* The box of an accessor that was measured. It is as large as floats go if nothing bounds it. */
aabb gltf_positions_box(const gltf_accessor *accessor, position_use use);

#endif
