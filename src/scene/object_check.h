/* What makes an object valid, whichever format it came from. */
#ifndef FCULL_SCENE_OBJECT_CHECK_H
#define FCULL_SCENE_OBJECT_CHECK_H

#include "scene/objects.h"

bool object_check(const object_record *object, fcull_error *error);

/* For ids, assets and the names of cameras and groups. `what` is the key, for the message. */
bool name_check(fcull_text name, const char *what, fcull_error *error);

/* Turns the engines' marks for "no vertices" (radius -1, or min at +FLT_MAX with max at
 * -FLT_MAX) into OBJECT_EMPTY. */
void object_note_emptiness(object_record *object);

/* Checks columns and names that were filled without objects_add. */
bool objects_check_all(const object_table *objects, unsigned threads, fcull_error *error);

#endif
