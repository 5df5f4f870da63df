/* Groups items by a small whole number, in linear time. */
#ifndef FCULL_BASE_COUNTING_SORT_H
#define FCULL_BASE_COUNTING_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Sorts `count` values by their keys, which are below `key_count`, keeping the order of those that
 * share a key. If `values` is NULL they are 0, 1, 2 and so on. Afterwards the values with key k
 * run from sorted[starts[k]] up to sorted[starts[k + 1]], so `starts` has key_count + 1 entries. */
void counting_sort(const uint32_t *keys, const uint32_t *values, size_t count, size_t key_count,
                   uint32_t *sorted, size_t *starts);

#endif
