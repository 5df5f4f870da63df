/* Sampling and sorting, for the commands that take medians. */
#ifndef FCULL_TOOL_ANALYSIS_STATISTICS_H
#define FCULL_TOOL_ANALYSIS_STATISTICS_H

#include <stdlib.h>

#include "base/random.h"

/* Stratified sampling cuts `total` things into `count` nearly equal runs, and draws one thing from
 * each, so that no pattern in their order skews the sample. This is where run `i` starts. */
static inline size_t stratum_start(size_t i, size_t count, size_t total)
{
    return (size_t)((uint64_t)i * total / count);
}

/* Draws a thing from run `i`. The same arguments always draw the same one. */
static inline size_t stratified_sample(size_t i, size_t count, size_t total, uint64_t seed)
{
    const size_t begin = stratum_start(i, count, total), end = stratum_start(i + 1, count, total);
    random_source random = {seed << 32 ^ i};
    return begin + random_below(&random, end - begin);
}

/* These two return -1, 0 or 1, as qsort wants for ascending order. */
static inline int compare_doubles(double a, double b)
{
    return (a > b) - (a < b);
}

static inline int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static inline int ascending_doubles(const void *a, const void *b)
{
    return compare_doubles(*(const double *)a, *(const double *)b);
}

static inline void sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending_doubles);
}

#endif
