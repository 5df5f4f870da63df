/* Working memory for one thread's queries. */
#ifndef FCULL_CULL_QUERY_H
#define FCULL_CULL_QUERY_H

#include "cull/kernel/kernel.h"
#include "cull/timed_query.h"

struct fcull_scratch {
    size_t capacity;            /* in objects */
    uint32_t *visible;          /* as in kernel_query */
    uint32_t *pending;          /* likewise */
    span_list *spans;           /* likewise; the batch runner owns it */
    const instruction_set *isa; /* NULL for each index's own */
    unsigned threads;           /* that one `scalar` query may use; the batch runner sets it */
    timed_scratch *timed;
};

#endif
