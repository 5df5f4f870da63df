/* Allocation. Everything here may fail, and everything is given back with release(). */
#ifndef FCULL_BASE_MEMORY_H
#define FCULL_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { CACHE_LINE = 64 };

/* Uninitialised, aligned to a cache line, and on huge pages if large. `count` may be 0. */
void *allocate(size_t count, size_t size);
void *allocate_zeroed(size_t count, size_t size);

/* Exactly `size` bytes, aligned for any number. Sanitizers see a read just past their end. */
void *allocate_bytes(size_t size);

/* Accepts NULL. */
void release(void *memory);

/* Makes room for `needed` items, at least doubling. `array` is the address of the pointer. */
bool grow_array(void *array, size_t *capacity, size_t needed, size_t size);

#define RESERVE(array, capacity, needed)                                                           \
    ((needed) <= (capacity) || grow_array(&(array), &(capacity), needed, sizeof *(array)))

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit;
}

#endif
