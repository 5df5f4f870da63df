/* Repeated timings of one thing, in nanoseconds and in the order taken. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_SAMPLES_H
#define FCULL_TOOL_COMMANDS_BENCH_SAMPLES_H

#include <stddef.h>

/* A round is one stretch of --time. Only the gate asks for more than one. */
enum {
    MIN_ROUND_SAMPLES = 3,
    MAX_ROUND_SAMPLES = 120,
    MAX_ROUNDS = 10,
    MAX_SAMPLES = MAX_ROUNDS * MAX_ROUND_SAMPLES,
};

typedef struct {
    double values[MAX_SAMPLES];
    size_t count;
} samples;

/* The time that `share` of the samples are below, interpolated. These are 0 without samples. */
double samples_quantile(const samples *taken, double share);
double samples_median(const samples *taken);

/* Half the distance between the quartiles, as a share of the median. */
double samples_spread(const samples *taken);

#endif
