/* Where a batch's output and progress go. */
#ifndef FCULL_TOOL_PRINT_SINKS_H
#define FCULL_TOOL_PRINT_SINKS_H

#include <stdio.h>

#include "base/error.h"

static inline bool write_to_stream(void *stream, const char *bytes, size_t size, fcull_error *error)
{
    if (fwrite(bytes, 1, size, stream) != size)
        return fail_errno(error, "writing the output");
    return true;
}

/* A NULL stream gives no writer. */
static inline fcull_writer stream_writer(FILE *stream)
{
    return (fcull_writer){stream ? write_to_stream : NULL, stream};
}

static inline void progress_report(fcull_progress listener, size_t done, size_t total)
{
    if (listener.report)
        listener.report(listener.context, done, total);
}

#endif
