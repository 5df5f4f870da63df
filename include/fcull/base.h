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

FCULL_END_DECLARATIONS

#endif
