/* A shortcut for the million small, plain objects of a scene. It lays out the tree that json_parse
 * would give in a buffer of the caller's, since cJSON spends most of its time on allocating nodes
 * and in strtod. Anything out of the ordinary is left to json_parse. */
#ifndef FCULL_TEXT_JSON_SMALL_H
#define FCULL_TEXT_JSON_SMALL_H

#include "text/json_cursor.h"

/* Enough for an object with every key that fcull reads. It need not be initialised. */
typedef struct {
    cJSON nodes[64];
    char strings[1024];
    size_t node_count, string_bytes;
} json_small_tree;

/* Parses a JSON object that json_skip has passed, and moves past it. The result lies in `tree`; do
 * not give it to cJSON_Delete. Returns NULL, with no error and without moving, if the value is not
 * an object, does not fit, or has an escape. */
const cJSON *json_parse_small(json_cursor *cursor, json_small_tree *tree);

#endif
