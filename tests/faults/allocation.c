/* Linked into fcull-faulty in place of the allocator. FCULL_FAIL_ALLOCATION=N fails the N-th
 * call, cJSON's included. At exit it reports the number of calls, and of leaks. */
#include <cjson/cJSON.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names */

enum { MOST_LIVE = 1 << 16 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long calls, failing_call;
static void *live[MOST_LIVE];
static size_t live_count;

static bool may_allocate(void)
{
    pthread_mutex_lock(&lock);
    const bool fails = ++calls == failing_call;
    pthread_mutex_unlock(&lock);
    if (fails)
        errno = ENOMEM;
    return !fails;
}

static void *track(void *released, void *acquired)
{
    pthread_mutex_lock(&lock);
    for (size_t i = live_count; released && i-- > 0;) {
        if (live[i] == released) {
            live[i] = live[--live_count];
            break;
        }
    }
    if (acquired && failing_call && live_count < MOST_LIVE)
        live[live_count++] = acquired;
    pthread_mutex_unlock(&lock);
    return acquired;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments, released)                                                \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        void *memory = may_allocate() ? __real_##name arguments : NULL;                            \
        return memory ? track(released, memory) : NULL;                                            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(malloc, (size_t size), (size), NULL)
WRAP(calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(realloc, (void *old, size_t size), (old, size), old)
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
WRAP(strdup, (const char *text), (text), NULL)
WRAP(strndup, (const char *text, size_t size), (text, size), NULL)

void __real_free(void *memory);
void __wrap_free(void *memory);

void __wrap_free(void *memory)
{
    track(memory, NULL);
    __real_free(memory);
}

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FCULL_FAIL_ALLOCATION");
    failing_call = number ? strtol(number, NULL, 10) : 0;
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
}

__attribute__((destructor)) static void finish(void)
{
    if (failing_call)
        fprintf(stderr, "[allocations %ld, leaked %zu]\n", calls, live_count);
}

/* NOLINTEND(bugprone-reserved-identifier) */
