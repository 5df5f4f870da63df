/* The names that results use: those written, with gaps filled and repeats told apart. An absent
 * name becomes the thing's number, and a repeated one takes the first free of NAME~2, NAME~3 and
 * so on. */
#ifndef FCULL_BASE_NAMES_H
#define FCULL_BASE_NAMES_H

#include "base/error.h"
#include "base/string_list.h"

/* Names that are given out one at a time. All zeros is empty. */
typedef struct {
    string_set set; /* in the order that they were given out */
    /* For each name, how many of its suffixes are known to be taken, so that many repeats of one
     * name take linear time. It only reaches as far as the last name that has been repeated. */
    uint32_t *suffixes_taken;
    size_t suffix_count, suffix_capacity;
    size_t repeats;
    uint32_t first_repeated; /* the number of that name in `set`, if there are repeats */
} name_set;

/* Adds exactly one name to the set, for the thing numbered `number` that was written as `name`. */
bool name_set_add(name_set *names, fcull_text name, size_t number, fcull_error *error);
void name_set_free(name_set *names);

/* Names `count` things at once, with one warning if there are repeats. `written` is empty or has
 * `count` entries. `what` is "object id" or "camera name". Leaves `names` empty if `written`
 * serves as it is. */
bool names_make_unique(const string_list *written, size_t count, const char *what,
                       warning_sink warnings, string_list *names, fcull_error *error);

#endif
