/* Output made in pieces by several threads and written in order, in bounded memory. */
#ifndef FCULL_CULL_ORDERED_H
#define FCULL_CULL_ORDERED_H

#include <stdio.h>

#include "fcull.h"

enum { PIECE_LARGEST_REQUEST = 1 << 16 };

/* Write at `at`, and advance it. */
typedef struct {
    char *bytes, *at, *end;
    size_t number;
    bool finished;
    struct ordered_run *run;
} piece;

/* Waits for the piece's turn and writes out what it has so far. */
void piece_flush(piece *text);

/* Returns `text->at`, with room for `size` bytes, which is at most PIECE_LARGEST_REQUEST. */
static inline char *piece_room(piece *text, size_t size)
{
    if ((size_t)(text->end - text->at) < size)
        piece_flush(text);
    return text->at;
}

/* Told how far the work has come, by one thread at a time. `report` may be NULL. */
typedef struct {
    void (*report)(void *context, size_t done, size_t total);
    void *context;
} progress;

static inline void progress_report(progress listener, size_t done, size_t total)
{
    if (listener.report)
        listener.report(listener.context, done, total);
}

typedef struct {
    FILE *out;
    unsigned threads;
    size_t pieces;
    /* `worker` is below `threads`, and no two calls at once share it. */
    void (*produce)(void *context, unsigned worker, piece *text);
    void *context;
    progress progress;
} ordered_job;

/* Stops at the first write that fails. */
bool ordered_write(const ordered_job *job, fcull_error *error);

#endif
