#ifndef FCULL_BASE_CLOCK_H
#define FCULL_BASE_CLOCK_H

#include <time.h>

/* Nanoseconds since some fixed moment. */
static inline double clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif
