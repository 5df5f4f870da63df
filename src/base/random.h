/* SplitMix64. It uses only exact arithmetic, so a seed gives the same numbers everywhere. */
#ifndef FCULL_BASE_RANDOM_H
#define FCULL_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *source)
{
    uint64_t z = source->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* In [0, limit), for a limit of at most 2^32. */
static inline size_t random_below(random_source *source, size_t limit)
{
    return (size_t)((random_bits(source) >> 32) * limit >> 32);
}

static inline double random_between(random_source *source, double low, double high)
{
    return low + (high - low) * ((double)(random_bits(source) >> 11) * 0x1p-53);
}

/* Nearly normal, with deviation 1: the sum of four uniform numbers. */
static inline double random_bell(random_source *source)
{
    const uint64_t bits = random_bits(source);
    const uint64_t sum =
        (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
    return ((double)sum - 2 * 65535.0) * (1.7320508075688772 / 65536);
}

#endif
