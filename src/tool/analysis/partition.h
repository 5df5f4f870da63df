/* Sorts things into named classes, numbered in order of first appearance: objects into assets,
 * and cameras into groups. */
#ifndef FCULL_TOOL_ANALYSIS_PARTITION_H
#define FCULL_TOOL_ANALYSIS_PARTITION_H

#include "base/string_list.h"
#include "tool/analysis/selection.h"

/* The ids of a loaded scene, as a list that borrows from it. */
static inline string_list scene_id_list(const fcull_scene *scene)
{
    const fcull_scene_info info = fcull_scene_describe(scene);
    return (string_list){.bytes = (char *)info.id_bytes,
                         .offsets = (uint32_t *)info.id_offsets,
                         .count = fcull_object_count(scene),
                         .borrowed = true};
}

/* All zeros is empty. Free one whatever making it returned. */
typedef struct {
    string_set classes;
    uint32_t *class_of;
} partition;

bool partition_assets(partition *assets, const fcull_scene *scene, fcull_error *error);
bool partition_groups(partition *groups, const selection *chosen, fcull_error *error);
void partition_free(partition *sorted);

/* Gives each selected camera its frame or step: the N of a name GROUP/N or of a step's NAME/N, and
 * else its place among all the scene's cameras of its group, from 0. */
bool number_in_groups(const selection *chosen, uint32_t *numbers, fcull_error *error);

#endif
