/* What makes an object valid, whichever format it came from. */
#ifndef FCULL_SCENE_OBJECT_CHECK_H
#define FCULL_SCENE_OBJECT_CHECK_H

#include "scene/object_table.h"

bool object_check(const object_record *object, fcull_error *error);

/* Whether an object of this kind needs a box or sphere, and has neither. */
static inline bool lacks_bounds(unsigned kind)
{
    return !(kind & (OBJECT_VOLUMES | OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY));
}

/* Sets the error for that. Always false. */
bool refuse_lack_of_bounds(fcull_error *error);

/* Checks the numbers in whichever columns the table has, so that it may hold only some of each
 * object's fields. On failure `faulty` is the object that the error is about. */
bool objects_check_numbers(const object_table *objects, size_t *faulty, fcull_error *error);

/* For ids, assets and the names of cameras and groups. `what` is the key, for the message. */
bool name_check(fcull_text name, const char *what, fcull_error *error);

/* Whether the bounds are an engine's mark for "no vertices": a radius of -1, or min at +FLT_MAX
 * with max at -FLT_MAX. */
bool object_is_marked_empty(const object_table *objects, size_t i);

/* Replaces bounds that are such a mark with OBJECT_EMPTY. */
void object_note_emptiness(object_record *object);

/* Checks columns and names that were filled without objects_add. */
bool objects_check_all(const object_table *objects, unsigned threads, fcull_error *error);

#endif
