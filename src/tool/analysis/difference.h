/* The difference between two lists of small numbers, in time that follows their lengths. */
#ifndef FCULL_TOOL_ANALYSIS_DIFFERENCE_H
#define FCULL_TOOL_ANALYSIS_DIFFERENCE_H

#include "base/bitset.h"

/* It serves for one comparison after another. All zeros may be freed. */
typedef struct {
    uint32_t *missing; /* expected and not found, ascending */
    size_t missing_count;
    uint32_t *extra; /* found and not expected, or found again; in the order found */
    size_t extra_count, extra_capacity;
    bitset unmatched;
} set_difference;

/* Expected numbers will be below `size`. These two return false without memory. */
bool difference_create(set_difference *difference, size_t size);

/* `found` may hold any numbers. */
bool difference_find(set_difference *difference, const uint32_t *expected, size_t expected_count,
                     const uint32_t *found, size_t found_count);

/* Takes numbers out of `missing`. They too may be any numbers. */
void difference_excuse(set_difference *difference, const uint32_t *excused, size_t count);

void difference_free(set_difference *difference);

#endif
