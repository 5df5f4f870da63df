/* Fork and join. A thread that cannot be started leaves its share to the others. */
#ifndef FCULL_BASE_PARALLEL_H
#define FCULL_BASE_PARALLEL_H

#include <stddef.h>

enum { MAX_THREADS = 256 };

/* Runs `work` on up to `threads` threads, the caller's among them. */
void parallel_run(unsigned threads, void (*work)(void *context), void *context);

/* Covers [0, count) in pieces that start at multiples of `grain`. */
void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t begin, size_t end), void *context);

/* How many cores this process may run on. */
unsigned usable_cores(void);

#endif
