/* Work in numbered pieces, done by several threads, whose output is written in the order of the
 * pieces and in bounded memory. */
#ifndef FCULL_CULL_ORDERED_H
#define FCULL_CULL_ORDERED_H

#include "fcull.h"

typedef struct {
    unsigned threads;
    size_t pieces;
    /* Does one piece. `worker` is below `threads`, and no two calls at once have the same.
     * `output` is NULL if there is no writer. */
    bool (*produce)(void *context, unsigned worker, size_t piece, fcull_output *output,
                    fcull_error *error);
    /* Told how many pieces from the first are done and written, by one thread at a time. */
    void (*advanced)(void *context, size_t pieces_done);
    void *context;
    fcull_writer writer; /* all zeros if there is no output */
} ordered_job;

/* Stops at the first piece or write that fails. */
bool ordered_run(const ordered_job *job, fcull_error *error);

#endif
