/* A radix sort of 32-bit keys that may stop short of a full order. */
#ifndef FCULL_BASE_RADIX_SORT_H
#define FCULL_BASE_RADIX_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t value, key;
} keyed_value;

typedef struct {
    unsigned threads;
    /* A bucket of up to this many items, which share their keys' leading bits, is left unsorted.
     * Items are always in order by the two highest bits in which any differ. */
    size_t unsorted_run;
    uint32_t *counters; /* working memory: radix_counter_count() of them */
} radix_options;

/* Enough counters for any sort of up to `count` items. */
size_t radix_counter_count(size_t count, unsigned threads);

/* Sorts by key, keeping the order of equal keys. `spare` has room for as many items. */
void radix_sort(keyed_value *items, keyed_value *spare, size_t count, const radix_options *options);

#endif
