/* Times one stretch of a culler's work. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_STOPWATCH_H
#define FCULL_TOOL_COMMANDS_BENCH_STOPWATCH_H

#include <math.h>
#include <sys/resource.h>

#include "base/clock.h"

typedef struct {
    unsigned threads;
    long waits;
    double wall_ns, cpu_ns;
} stopwatch;

/* How often the process has given up a CPU of its own accord. */
static inline long count_waits(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

/* `threads` is how many the work is meant to use. */
static inline stopwatch stopwatch_start(unsigned threads)
{
    stopwatch watch = {.threads = threads, .waits = count_waits()};
    watch.wall_ns = clock_ns();
    watch.cpu_ns = cpu_clock_ns();
    return watch;
}

/* On several threads this is wall time. On one it is CPU time, which other processes do not add to.
 * That of the whole process is taken, and at least the wall time if the work waited, so that a
 * culler cannot seem fast by handing its work to other threads or to a device. */
static inline double stopwatch_ns(const stopwatch *watch)
{
    const double cpu_ns = cpu_clock_ns() - watch->cpu_ns;
    const double wall_ns = clock_ns() - watch->wall_ns;
    if (watch->threads > 1)
        return wall_ns;
    return count_waits() == watch->waits ? cpu_ns : fmax(cpu_ns, wall_ns);
}

#endif
