/* Fork and join, on the host's task runner or else on POSIX threads. */
#ifndef FCULL_BASE_PARALLEL_H
#define FCULL_BASE_PARALLEL_H

#include <pthread.h>
#include <stddef.h>

enum { MAX_THREADS = 256 };

/* Calls `work` from 1 to `threads` times at once. A thread may fail to start, so the calls must
 * take their work from a shared queue. */
void parallel_run(unsigned threads, void (*work)(void *context), void *context);

/* What parallel_run does if the host has no task runner. `attributes` may be NULL. */
void run_on_new_threads(unsigned threads, const pthread_attr_t *attributes,
                        void (*work)(void *context), void *context);

/* Covers [0, count) in pieces that start at multiples of `grain`. */
void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t begin, size_t end), void *context);

/* How many threads such a loop can use: at least 1. */
unsigned parallel_workers(unsigned threads, size_t count, size_t grain);

/* parallel_for, for work that needs memory for each thread. `worker` is below parallel_workers,
 * and no two calls at once have the same. */
void parallel_for_workers(unsigned threads, size_t count, size_t grain,
                          void (*work)(void *context, unsigned worker, size_t begin, size_t end),
                          void *context);

/* How many cores this process may run on. */
unsigned usable_cores(void);

#endif
