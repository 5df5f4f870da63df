#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct {
    void (*work)(void *context);
    void *context;
#ifdef __GLIBC__
    cpu_set_t allowed;
#endif
} task;

/* Linux may start a thread on its creator's core and leave it there for milliseconds, which is as
 * long as most of these jobs last. So a helper starts elsewhere, and is then free to move. */
static void start_elsewhere(task *shared, pthread_attr_t *attributes)
{
#ifdef __GLIBC__
    sched_getaffinity(0, sizeof shared->allowed, &shared->allowed);
    cpu_set_t others = shared->allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
#endif
}

static void *run_task(void *argument)
{
    const task *shared = argument;
#ifdef __GLIBC__
    sched_setaffinity(0, sizeof shared->allowed, &shared->allowed);
#endif
    shared->work(shared->context);
    return NULL;
}

void parallel_run(unsigned threads, void (*work)(void *context), void *context)
{
    pthread_attr_t attributes;
    if (threads < 2 || pthread_attr_init(&attributes) != 0) {
        work(context);
        return;
    }
    task shared = {.work = work, .context = context};
    start_elsewhere(&shared, &attributes);
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < min_size(threads, MAX_THREADS) &&
           pthread_create(&helpers[started], &attributes, run_task, &shared) == 0)
        started++;
    work(context);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_attr_destroy(&attributes);
}

typedef struct {
    void (*work)(void *context, size_t begin, size_t end);
    void *context;
    size_t count, grain;
    atomic_size_t next;
} loop;

static void take_pieces(void *argument)
{
    loop *shared = argument;
    size_t begin;
    while ((begin = atomic_fetch_add(&shared->next, shared->grain)) < shared->count)
        shared->work(shared->context, begin, min_size(begin + shared->grain, shared->count));
}

void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t begin, size_t end), void *context)
{
    loop shared = {work, context, count, grain, 0};
    parallel_run((unsigned)min_size(threads, divide_up(count, grain)), take_pieces, &shared);
}

unsigned usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : (unsigned)min_size((size_t)cores, MAX_THREADS);
}
