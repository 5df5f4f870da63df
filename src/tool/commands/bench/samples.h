/* Repeated timings of one thing, in nanoseconds and in the order taken. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_SAMPLES_H
#define FCULL_TOOL_COMMANDS_BENCH_SAMPLES_H

#include <stddef.h>

enum { LEAST_SAMPLES = 3, MOST_SAMPLES = 120 };

typedef struct {
    double values[MOST_SAMPLES];
    size_t count;
} samples;

/* These are 0 without samples. */
double samples_median(const samples *taken);

double samples_least(const samples *taken);

/* Half the distance between the quartiles, as a share of the median. */
double samples_spread(const samples *taken);

typedef struct {
    double low, high;
} interval;

/* How far the median wandered during the run: the least and greatest median of its thirds, as
 * shares of the whole run's. */
interval samples_drift(const samples *taken);

#endif
