/* Many strings packed end to end, and a set that numbers distinct ones. All zeros is empty. */
#ifndef FCULL_BASE_STRING_LIST_H
#define FCULL_BASE_STRING_LIST_H

#include "base/text.h"

typedef struct {
    char *bytes;
    uint32_t *offsets; /* count + 1 of them, once there is a string */
    size_t count;
    size_t byte_capacity, offset_capacity;
    bool borrowed; /* the arrays lie in a loaded file, and are copied before they grow */
} string_list;

static inline fcull_text string_at(const string_list *list, size_t i)
{
    return (fcull_text){list->bytes + list->offsets[i], list->offsets[i + 1] - list->offsets[i]};
}

static inline size_t string_list_size(const string_list *list)
{
    return list->count ? list->offsets[list->count] : 0;
}

/* Fails without memory, or past 4 GiB in all. `text` must not point into the list. */
bool string_list_add(string_list *list, fcull_text text, fcull_error *error);

/* Adds all the strings of another list, which must have some. */
bool string_list_append(string_list *list, const string_list *other, fcull_error *error);
void string_list_free(string_list *list);

typedef struct {
    string_list list; /* in order of first appearance */
    struct string_slot *slots;
    size_t slot_count;
} string_set;

#define STRING_ABSENT UINT32_MAX

uint32_t string_set_find(const string_set *set, fcull_text text);

/* Finds the strings of a list from `begin` up to `end`, and puts string i's number in numbers[i].
 * In a large set that is several times as quick as finding each, since the cache misses overlap.
 * The set must have slots. */
void string_set_find_all(const string_set *set, const string_list *list, size_t begin, size_t end,
                         uint32_t *numbers);

/* Gives the string's number, adding it if it is new. */
bool string_set_intern(string_set *set, fcull_text text, uint32_t *number, fcull_error *error);

/* Makes a set that borrows the strings of a list, with their numbers. That is much quicker than
 * adding each. If the list repeats a string, `repeats` is set and the set may only be freed. */
bool string_set_borrow(string_set *set, const string_list *list, bool *repeats, fcull_error *error);

/* Starts loading what a look-up of `text` will need. The set must have slots. */
void string_set_prefetch(const string_set *set, fcull_text text);

/* Saves rehashing when the number of strings is known. */
bool string_set_reserve(string_set *set, size_t count, fcull_error *error);
void string_set_free(string_set *set);

/* XXH3-64 with seed 0: the hash that digests are sums of. */
uint64_t text_hash(fcull_text text);

#endif
