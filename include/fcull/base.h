/* What every part of the library shares: errors, text, and the hooks for a host program. */
#ifndef FCULL_PUBLIC_BASE_H
#define FCULL_PUBLIC_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FCULL_VERSION "0.1.0"

/* What stands between these two has C linkage, and is exported from the shared library. */
#if defined(__GNUC__)
#define FCULL_EXPORT_ON _Pragma("GCC visibility push(default)")
#define FCULL_EXPORT_OFF _Pragma("GCC visibility pop")
#else
#define FCULL_EXPORT_ON
#define FCULL_EXPORT_OFF
#endif
#ifdef __cplusplus
#define FCULL_BEGIN_DECLARATIONS                                                                   \
    extern "C" {                                                                                   \
    FCULL_EXPORT_ON
#define FCULL_END_DECLARATIONS                                                                     \
    FCULL_EXPORT_OFF                                                                               \
    }
#else
#define FCULL_BEGIN_DECLARATIONS FCULL_EXPORT_ON
#define FCULL_END_DECLARATIONS FCULL_EXPORT_OFF
#endif

FCULL_BEGIN_DECLARATIONS

typedef enum {
    FCULL_OK,
    FCULL_BAD_INPUT, /* a file, number or name that makes no sense, or is past a limit */
    FCULL_IO,        /* the system refused to read or write */
    FCULL_NO_MEMORY,
    FCULL_DEVICE_FAILED, /* there is no GPU to use, or it stopped working */
} fcull_status;

typedef struct {
    fcull_status status;
    char message[1024]; /* one line of UTF-8: where, what, and often the fix */
} fcull_error;

/* UTF-8 that belongs to the scene. It is not NUL-terminated: print it with "%.*s". */
typedef struct {
    const char *bytes;
    size_t length;
} fcull_text;

/* ---- Hooks for a host program. They are the library's only global state. Set them before any
 * other call, or while nothing that the library made is alive. NULL restores the default. */

/* Both functions may be called from several threads at once. */
typedef struct {
    /* Returns NULL on failure. `alignment` is a power of two that divides `size`. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory); /* never given NULL */
    void *context;
} fcull_allocator;

/* cJSON, which the file readers use, has hooks of its own: see cJSON_InitHooks. */
void fcull_set_allocator(const fcull_allocator *allocator);

typedef struct {
    /* Calls work(argument) from 1 to `threads` times, at once if it can, and returns when every
     * call has. The calls share one queue, so a single call does the whole job. A call may wait
     * for another that has begun, never for one that has not, and may itself ask to `run`. */
    void (*run)(void *context, unsigned threads, void (*work)(void *argument), void *argument);
    void *context;
} fcull_task_runner;

/* It is used only where an option asks for several threads. By default the library starts POSIX
 * threads for the job, and leaves their affinity alone. */
void fcull_set_task_runner(const fcull_task_runner *runner);

FCULL_END_DECLARATIONS

#endif
