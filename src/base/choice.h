/* Picks a row of a table by a name that a user typed. */
#ifndef FCULL_BASE_CHOICE_H
#define FCULL_BASE_CHOICE_H

#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

/* Each row is `row_size` bytes and starts with its name. Returns the row's index; or -1, with an
 * error that suggests the nearest name or lists them all. */
int choose(const char *what, const char *typed, const void *rows, size_t count, size_t row_size,
           fcull_error *error);

/* Whether a name leaves the choice to fcull: it is "auto", or absent. */
static inline bool means_auto(const char *name)
{
    return !name || strcasecmp(name, "auto") == 0;
}

#define CHOOSE(what, typed, table, error)                                                          \
    choose(what, typed, table, COUNT_OF(table), sizeof *(table), error)

#endif
