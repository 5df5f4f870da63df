/* Each piece in progress has a slot in a ring, with a buffer. The ring lets a thread go on while an
 * earlier, larger piece is still being made. A piece that fills its buffer waits until it is the
 * earliest, and from then on writes as it goes. */
#include "cull/ordered.h"

#include <assert.h>
#include <pthread.h>
#include <stdalign.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

enum {
    RING_BYTES = 16 << 20,
    SMALLEST_BUFFER = 4 * FCULL_MAX_OUTPUT_RESERVE,
    SLOTS_WITHOUT_OUTPUT = 1024, /* they cost next to nothing, so threads need hardly ever wait */
};

typedef struct ring ring;

typedef struct {
    alignas(CACHE_LINE) fcull_output output; /* first, so that a pointer to it finds the slot */
    char *buffer;
    size_t piece;
    bool finished;
    ring *owner;
} slot;

/* The lock guards everything from `started` on, and the slots' `finished`. */
struct ring {
    const ordered_job *job;
    slot *slots;
    size_t size;
    pthread_mutex_t lock;
    pthread_cond_t advanced;
    size_t started, written;
    unsigned workers;
    bool writing; /* some thread is writing finished pieces, and will find any that are added */
    bool failed;
    fcull_error error; /* of the first failure */
};

static void note_failure(ring *shared, const fcull_error *error)
{
    if (!shared->failed)
        shared->error = *error;
    shared->failed = true;
}

/* Empties the buffer of the earliest piece. The lock is held on entry and on return. */
static void write_buffer(ring *shared, slot *earliest)
{
    const fcull_writer *writer = &shared->job->writer;
    if (!writer->write)
        return;
    const size_t size = (size_t)(earliest->output.at - earliest->buffer);
    earliest->output.at = earliest->buffer;
    if (!size || shared->failed)
        return;
    fcull_error error;
    pthread_mutex_unlock(&shared->lock);
    const bool written = writer->write(writer->context, earliest->buffer, size, &error);
    pthread_mutex_lock(&shared->lock);
    if (!written)
        note_failure(shared, &error);
}

char *fcull_output_reserve(fcull_output *output, size_t size)
{
    assert(size <= FCULL_MAX_OUTPUT_RESERVE);
    if ((size_t)(output->end - output->at) >= size)
        return output->at;
    slot *own = (slot *)output;
    ring *shared = own->owner;
    pthread_mutex_lock(&shared->lock);
    while (shared->written != own->piece)
        pthread_cond_wait(&shared->advanced, &shared->lock);
    write_buffer(shared, own);
    pthread_mutex_unlock(&shared->lock);
    return output->at;
}

static void write_finished_pieces(ring *shared)
{
    shared->writing = true;
    for (;;) {
        slot *earliest = &shared->slots[shared->written % shared->size];
        if (!earliest->finished)
            break;
        write_buffer(shared, earliest);
        earliest->finished = false;
        shared->written++;
        if (!shared->failed)
            shared->job->advanced(shared->job->context, shared->written);
        pthread_cond_broadcast(&shared->advanced);
    }
    shared->writing = false;
}

static void do_pieces(void *context)
{
    ring *shared = context;
    const ordered_job *job = shared->job;
    pthread_mutex_lock(&shared->lock);
    const unsigned worker = shared->workers++;
    while (shared->started < job->pieces && !shared->failed) {
        if (shared->started == shared->written + shared->size) { /* the ring is full */
            pthread_cond_wait(&shared->advanced, &shared->lock);
            continue;
        }
        slot *own = &shared->slots[shared->started % shared->size];
        own->piece = shared->started++;
        pthread_mutex_unlock(&shared->lock);
        fcull_error error;
        const bool produced = job->produce(job->context, worker, own->piece,
                                           job->writer.write ? &own->output : NULL, &error);
        pthread_mutex_lock(&shared->lock);
        if (!produced)
            note_failure(shared, &error);
        own->finished = true;
        if (!shared->writing)
            write_finished_pieces(shared);
    }
    pthread_mutex_unlock(&shared->lock);
}

/* `buffers` gets the memory to release afterwards. */
static bool make_slots(ring *shared, size_t threads, char **buffers)
{
    const ordered_job *job = shared->job;
    size_t buffer_size = SMALLEST_BUFFER;
    if (threads == 1) { /* it can write at any time, and is better off within its cache */
        shared->size = 1;
    } else if (job->writer.write) {
        shared->size = 2 * threads + 4;
        buffer_size = max_size(buffer_size, RING_BYTES / shared->size);
    } else {
        shared->size = min_size(SLOTS_WITHOUT_OUTPUT, job->pieces);
    }
    shared->slots = allocate_zeroed(shared->size, sizeof *shared->slots);
    if (!shared->slots)
        return false;
    if (!job->writer.write)
        return true;
    *buffers = allocate(shared->size, buffer_size);
    if (!*buffers)
        return false;
    for (size_t i = 0; i < shared->size; i++) {
        char *start = *buffers + i * buffer_size;
        shared->slots[i] =
            (slot){.output = {start, start + buffer_size}, .buffer = start, .owner = shared};
    }
    return true;
}

bool ordered_run(const ordered_job *job, fcull_error *error)
{
    const unsigned threads = parallel_workers(job->threads, job->pieces, 1);
    ring shared = {
        .job = job, .lock = PTHREAD_MUTEX_INITIALIZER, .advanced = PTHREAD_COND_INITIALIZER};
    char *buffers = NULL;
    const bool ready = make_slots(&shared, threads, &buffers);
    if (ready)
        parallel_run(threads, do_pieces, &shared);
    release(buffers);
    release(shared.slots);
    pthread_cond_destroy(&shared.advanced);
    pthread_mutex_destroy(&shared.lock);
    if (!ready)
        return fail_memory(error);
    if (shared.failed && error)
        *error = shared.error;
    return !shared.failed;
}
