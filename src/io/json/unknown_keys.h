/* What to do with a key that the reader does not know. It is ignored with a warning, unless
 * ignoring it could change the answer. */
#ifndef FCULL_IO_JSON_UNKNOWN_KEYS_H
#define FCULL_IO_JSON_UNKNOWN_KEYS_H

#include "io/json/keys.h"

/* Warns about an unknown key, or fails with the cause. `holder` is the JSON object that has it, or
 * NULL at the top of a scene; `names` are the keys that are known there. */
bool judge_unknown_key(json_reader *reader, const cJSON *holder, const char *key,
                       const cJSON *value, const char *const *names, size_t count);

/* For an element that could not be read: replaces the error if the element is really a vision
 * tool's camera pose, or a file of them. */
void explain_vision_poses(json_reader *reader);

void unknown_keys_free(json_reader *reader);

#endif
