/* Nanoseconds since some fixed moment. */
#ifndef FCULL_BASE_CLOCK_H
#define FCULL_BASE_CLOCK_H

#include <time.h>

static inline double read_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline double clock_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

/* The time that this process's threads have run for, added up. */
static inline double cpu_clock_ns(void)
{
    return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

#endif
