/* Keys as people and engines spell them. */
#ifndef FCULL_IO_JSON_KEYS_H
#define FCULL_IO_JSON_KEYS_H

#include "base/string_list.h"
#include "text/json_values.h"

typedef enum { LAYOUT_UNSTATED, LAYOUT_COLUMN_MAJOR, LAYOUT_ROW_MAJOR } matrix_layout;

/* What reading one element of a scene file needs. */
typedef struct {
    const fcull_load_options *options;
    fcull_error *error;
    matrix_layout layout; /* the file's */
    json_cursor element;  /* at the start of the element being read */
    const cJSON *tree;    /* the element */
    const cJSON *culprit; /* the value last looked at, which an error is reported at */
    bool is_camera;       /* whether the element is one */

    /* For unknown_keys.c: the keys met so far, and the rules that name each judged one. */
    string_set judged_keys, warned_keys;
    uint32_t *key_rules;
    size_t key_rule_capacity;
} json_reader;

/* Whether `key` is `name` in any letter case, with or without '_', '-' and spaces. */
bool key_is(const char *key, const char *name);

/* The key in lower case and without separators, cut if long. Returns `folded`. */
const char *key_fold(char folded[JSON_KEY_SIZE], const char *key);

/* The index in `names` of what `key` spells, engines' spellings included; else -1. */
int key_find(const char *key, const char *const *names, size_t count);

/* The name that a key which key_find missed is one slip from; else NULL. */
const char *key_near_miss(const char *key, const char *const *names, size_t count);

/* Sets the error for a near miss. Always false. */
bool key_misspelt(json_reader *reader, const char *key, const char *meant);

/* The first member that spells `name`, or NULL. */
const cJSON *json_member(const cJSON *object, const char *name);

/* A cursor at the value of the element's member that is or holds `item`; else at the element. */
json_cursor json_place_of(const json_reader *reader, const cJSON *item);

#endif
