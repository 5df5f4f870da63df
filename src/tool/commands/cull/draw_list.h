/* Turns visible objects into indirect draws: a command for each asset, and its instances. */
#ifndef FCULL_TOOL_COMMANDS_CULL_DRAW_LIST_H
#define FCULL_TOOL_COMMANDS_CULL_DRAW_LIST_H

#include "base/bitset.h"
#include "tool/analysis/partition.h"

/* The words of a VkDrawIndexedIndirectCommand. fcull knows no meshes, so the others stay 0. */
enum { COMMAND_INSTANCE_COUNT = 1, COMMAND_FIRST_INSTANCE = 4, COMMAND_WORDS = 5 };

/* One worker's draws. It serves for one camera after another. */
typedef struct {
    size_t count;        /* of assets that have a visible object */
    uint32_t *assets;    /* their numbers, ascending */
    uint32_t *commands;  /* COMMAND_WORDS for each */
    uint32_t *instances; /* the objects: by asset, and then ascending */

    const uint32_t *asset_of; /* by object; NULL if each is its own asset */
    bitset seen;
    uint32_t *tally; /* by asset; all zeros between cameras */
} draw_list;

/* `objects` must ascend. The time follows their count, and not the number of assets. */
void draw_list_fill(draw_list *draws, const uint32_t *objects, size_t count);

/* A list for each worker. All zeros is empty. Free it whatever creating it returned. */
typedef struct {
    partition assets;
    draw_list *lists;
    size_t count;
} draw_lists;

bool draw_lists_create(draw_lists *all, const fcull_scene *scene, size_t workers,
                       fcull_error *error);
void draw_lists_free(draw_lists *all);

#endif
