/* Changes to JSON text that leave every other byte as it is. */
#ifndef FCULL_TEXT_JSON_EDITS_H
#define FCULL_TEXT_JSON_EDITS_H

#include <stdio.h>

#include "text/json_cursor.h"

/* Collect edits in any order, then settle them, and then measure or write. All zeros is empty. */
typedef struct {
    struct json_edit *items;
    size_t count, capacity;
} json_edits;

/* `text` is not copied. */
bool json_edits_insert(json_edits *edits, const char *at, const char *text, fcull_error *error);

/* Removes, with their commas, the members or items that `is_removed` picks from the object or list
 * at the cursor. It is asked with the loop at each of them. Any other value is left alone. */
bool json_edits_remove(json_edits *edits, json_cursor cursor,
                       bool (*is_removed)(const void *context, const json_loop *loop),
                       const void *context);

/* Sorts the edits, and drops those that lie within removed text. */
void json_edits_settle(json_edits *edits);

/* `text` is the whole that the edits point into. Write errors are left in `out` for ferror. */
size_t json_edits_length(const json_edits *edits, fcull_text text);
void json_edits_write(const json_edits *edits, fcull_text text, FILE *out);

void json_edits_free(json_edits *edits);

#endif
