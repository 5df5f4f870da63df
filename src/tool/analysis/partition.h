/* Sorts things into named classes, numbered in order of first appearance: objects into assets,
 * and cameras into groups. */
#ifndef FCULL_TOOL_ANALYSIS_PARTITION_H
#define FCULL_TOOL_ANALYSIS_PARTITION_H

#include "tool/analysis/selection.h"

/* All zeros is empty. Free one whatever making it returned. */
typedef struct {
    string_set classes;
    uint32_t *class_of;
} partition;

bool partition_assets(partition *assets, const fcull_scene *scene, fcull_error *error);
bool partition_groups(partition *groups, const selection *chosen, fcull_error *error);
void partition_free(partition *sorted);

#endif
