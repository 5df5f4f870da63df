/* Parses the million small, plain elements of a scene, one after another. cJSON spends most of its
 * time on allocating nodes and in strtod, so this lays out the tree that json_parse would give in
 * one buffer. Anything out of the ordinary is left to json_parse. */
#ifndef FCULL_TEXT_JSON_TREE_H
#define FCULL_TEXT_JSON_TREE_H

#include "text/json_cursor.h"

typedef struct json_tree json_tree;

/* NULL without memory. */
json_tree *json_tree_create(void);
void json_tree_free(json_tree *tree);

/* Parses a value that json_skip has passed, and moves past it. Returns NULL on failure. The result
 * belongs to `tree`, and lasts until its next parse. */
const cJSON *json_tree_parse(json_tree *tree, json_cursor *cursor);

#endif
