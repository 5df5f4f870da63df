#include "cull/ordered.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { RING_BYTES = 16 << 20, SMALLEST_PIECE = 4 * PIECE_LARGEST_REQUEST };

/* A ring of pieces lets a thread go on while an earlier, larger piece is still being made. */
struct ordered_run {
    const ordered_job *job;
    pthread_mutex_t lock;
    pthread_cond_t advanced;
    piece *ring;
    size_t ring_size;
    size_t started, written;
    unsigned workers;
    bool writing;
    int failure; /* errno of the first write that failed */
};

/* Called with the lock held, by the only thread whose turn it is. */
static void write_out(struct ordered_run *run, piece *text)
{
    const size_t size = run->failure ? 0 : (size_t)(text->at - text->bytes);
    pthread_mutex_unlock(&run->lock);
    const int failure = fwrite(text->bytes, 1, size, run->job->out) == size ? 0 : errno;
    text->at = text->bytes;
    pthread_mutex_lock(&run->lock);
    run->failure = failure ? failure : run->failure;
}

void piece_flush(piece *text)
{
    struct ordered_run *run = text->run;
    pthread_mutex_lock(&run->lock);
    while (run->written != text->number)
        pthread_cond_wait(&run->advanced, &run->lock);
    write_out(run, text);
    pthread_mutex_unlock(&run->lock);
}

static void write_finished_pieces(struct ordered_run *run)
{
    run->writing = true;
    for (piece *next; (next = &run->ring[run->written % run->ring_size])->finished;) {
        write_out(run, next);
        next->finished = false;
        progress_report(run->job->progress, ++run->written, run->job->pieces);
        pthread_cond_broadcast(&run->advanced);
    }
    run->writing = false;
}

static void make_pieces(void *context)
{
    struct ordered_run *run = context;
    pthread_mutex_lock(&run->lock);
    const unsigned worker = run->workers++;
    while (run->started < run->job->pieces && !run->failure) {
        if (run->started == run->written + run->ring_size) {
            pthread_cond_wait(&run->advanced, &run->lock);
            continue;
        }
        piece *slot = &run->ring[run->started % run->ring_size];
        piece text = *slot; /* on this thread's stack, away from its neighbours' cache lines */
        text.number = run->started++;
        pthread_mutex_unlock(&run->lock);
        run->job->produce(run->job->context, worker, &text);
        pthread_mutex_lock(&run->lock);
        slot->at = text.at;
        slot->finished = true;
        if (!run->writing)
            write_finished_pieces(run);
    }
    pthread_mutex_unlock(&run->lock);
}

bool ordered_write(const ordered_job *job, fcull_error *error)
{
    const size_t threads = max_size(min_size(job->threads, job->pieces), 1);
    const size_t ring_size = threads > 1 ? 2 * threads + 4 : 1;
    /* Alone, a thread can flush at any time, and is better off within its cache. */
    const size_t piece_size = max_size(SMALLEST_PIECE, threads > 1 ? RING_BYTES / ring_size : 0);
    struct ordered_run run = {job, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                              .ring = allocate_zeroed(ring_size, sizeof(piece)),
                              .ring_size = ring_size};
    char *bytes = allocate(ring_size, piece_size);
    const bool ready = run.ring && bytes;
    for (size_t i = 0; ready && i < ring_size; i++) {
        char *start = bytes + i * piece_size;
        run.ring[i] = (piece){start, start, start + piece_size, .run = &run};
    }
    if (ready)
        parallel_run((unsigned)threads, make_pieces, &run);
    release(bytes);
    release(run.ring);
    pthread_cond_destroy(&run.advanced);
    pthread_mutex_destroy(&run.lock);
    errno = run.failure;
    return ready ? !run.failure || fail_errno(error, "writing the output") : fail_memory(error);
}
