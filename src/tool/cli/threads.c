#include "tool/cli/threads.h"

#include <pthread.h>
#include <sched.h>

#include "base/parallel.h"
#include "fcull/base.h"

#ifdef __GLIBC__

typedef struct {
    void (*work)(void *argument);
    void *argument;
    cpu_set_t allowed;
} placed_task;

static void work_anywhere(void *argument)
{
    const placed_task *task = argument;
    sched_setaffinity(0, sizeof task->allowed, &task->allowed);
    task->work(task->argument);
}

static void run_on_other_cores(void *context, unsigned threads, void (*work)(void *argument),
                               void *argument)
{
    (void)context;
    placed_task task = {.work = work, .argument = argument};
    sched_getaffinity(0, sizeof task.allowed, &task.allowed);
    cpu_set_t others = task.allowed;
    CPU_CLR((size_t)sched_getcpu(), &others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    run_on_new_threads(threads, &attributes, work_anywhere, &task);
    pthread_attr_destroy(&attributes);
}

#endif

void threads_start_on_other_cores(void)
{
#ifdef __GLIBC__
    fcull_set_task_runner(&(fcull_task_runner){.run = run_on_other_cores});
#endif
}
