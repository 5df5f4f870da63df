#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"
#include "fcull/base.h"

/* The host's task runner. All zeros means POSIX threads. */
static fcull_task_runner host;

void fcull_set_task_runner(const fcull_task_runner *runner)
{
    host = runner ? *runner : (fcull_task_runner){0};
}

typedef struct {
    void (*work)(void *context);
    void *context;
} task;

static void *run_task(void *argument)
{
    const task *shared = argument;
    shared->work(shared->context);
    return NULL;
}

void run_on_new_threads(unsigned threads, const pthread_attr_t *attributes,
                        void (*work)(void *context), void *context)
{
    task shared = {work, context};
    pthread_t helpers[MAX_THREADS];
    unsigned started = 0;
    while (started + 1 < threads &&
           pthread_create(&helpers[started], attributes, run_task, &shared) == 0)
        started++;
    work(context);
    for (unsigned i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
}

void parallel_run(unsigned threads, void (*work)(void *context), void *context)
{
    threads = (unsigned)min_size(threads, MAX_THREADS);
    if (threads < 2)
        work(context);
    else if (host.run)
        host.run(host.context, threads, work, context);
    else
        run_on_new_threads(threads, NULL, work, context);
}

unsigned parallel_workers(unsigned threads, size_t count, size_t grain)
{
    const size_t pieces = divide_up(count, grain);
    return (unsigned)max_size(min_size(min_size(threads, MAX_THREADS), pieces), 1);
}

typedef struct {
    void (*work)(void *context, unsigned worker, size_t begin, size_t end);
    void *context;
    size_t count, grain;
    atomic_size_t next;
    atomic_uint next_worker;
} loop;

static void take_pieces(void *argument)
{
    loop *shared = argument;
    const unsigned worker = shared->next_worker++;
    for (;;) {
        const size_t begin = atomic_fetch_add(&shared->next, shared->grain);
        if (begin >= shared->count)
            return;
        shared->work(shared->context, worker, begin,
                     min_size(begin + shared->grain, shared->count));
    }
}

void parallel_for_workers(unsigned threads, size_t count, size_t grain,
                          void (*work)(void *context, unsigned worker, size_t begin, size_t end),
                          void *context)
{
    loop shared = {.work = work, .context = context, .count = count, .grain = grain};
    parallel_run(parallel_workers(threads, count, grain), take_pieces, &shared);
}

typedef struct {
    void (*work)(void *context, size_t begin, size_t end);
    void *context;
} plain_loop;

static void ignore_worker(void *context, unsigned worker, size_t begin, size_t end)
{
    (void)worker;
    const plain_loop *plain = context;
    plain->work(plain->context, begin, end);
}

void parallel_for(unsigned threads, size_t count, size_t grain,
                  void (*work)(void *context, size_t begin, size_t end), void *context)
{
    parallel_for_workers(threads, count, grain, ignore_worker, &(plain_loop){work, context});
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
