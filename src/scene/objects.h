/* Putting objects into a table, and taking copies out. */
#ifndef FCULL_SCENE_OBJECTS_H
#define FCULL_SCENE_OBJECTS_H

#include "scene/object_table.h"

extern const object_record OBJECT_DEFAULTS;

/* Replaces the record's box, sphere and transform with those that `bounds` has. */
void object_take_bounds(object_record *object, const fcull_bounds *bounds);

/* Bytes per object. */
size_t column_width(column_id column);

/* Makes room for `more` objects, or refuses at once if that passes the limit. */
bool objects_reserve(object_table *objects, size_t more, fcull_error *error);

/* Makes sure that the column exists, filled with defaults if it is new, and may be written to. */
bool objects_own_column(object_table *objects, column_id column, fcull_error *error);

/* Gives object `i` the defaults in every column. They must all be writable. */
void objects_reset(object_table *objects, size_t i);

/* Copies each row of `rows` over the object that `targets` gives for it, in the columns that `rows`
 * has. Those must be writable. */
void objects_scatter(object_table *objects, const object_table *rows, const uint32_t *targets);

/* Appends the id and asset of object `i`, which must be the next to lack them. */
bool objects_add_names(object_table *objects, size_t i, fcull_text id, fcull_text asset,
                       fcull_error *error);

/* Checks the object, then appends it. */
bool objects_add(object_table *objects, const object_record *object, fcull_error *error);

/* Replaces an object's kind and numbers, not its id or asset. Checks them first. */
bool objects_set(object_table *objects, size_t i, const object_record *object, fcull_error *error);

void objects_get(const object_table *objects, size_t i, object_record *object);

/* Copies the objects of another table to the end, without checking them again. */
bool objects_append(object_table *objects, const object_table *other, fcull_error *error);

/* Moves `other`'s objects to the end. It must be freed all the same. */
bool objects_join(object_table *objects, object_table *other, fcull_error *error);

/* Whether the answer for some object depends on how far it is from the eye. */
bool objects_have_distances(const object_table *objects);

/* Forgets the objects, but keeps their memory for the next ones. */
void objects_clear(object_table *objects);

void objects_free(object_table *objects);

#endif
