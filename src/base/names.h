/* The names that results use: those written, with gaps filled and repeats told apart. */
#ifndef FCULL_BASE_NAMES_H
#define FCULL_BASE_NAMES_H

#include "base/string_list.h"

/* Names `count` things. An absent name becomes the thing's number, and a repeated one takes the
 * first free NAME~2, NAME~3, with one warning. `written` is empty or has `count` entries. `what`
 * is "object id" or "camera name". Leaves `names` empty if `written` serves as it is. */
bool names_make_unique(const string_list *written, size_t count, const char *what,
                       const fcull_load_options *options, string_list *names, fcull_error *error);

#endif
