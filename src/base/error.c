#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static void format_message(fcull_error *error, const char *format, va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    text_make_printable(error->message);
}

void error_set(fcull_error *error, fcull_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    format_message(error, format, arguments);
    va_end(arguments);
}

void error_prefix(fcull_error *error, const char *format, ...)
{
    if (!error)
        return;
    fcull_error place;
    const fcull_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    format_message(&place, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", place.message, cause.message);
}

void error_from_errno(fcull_error *error, const char *subject)
{
    if (errno == ENOMEM)
        error_set(error, FCULL_NO_MEMORY, "%s: out of memory", subject);
    else
        error_set(error, FCULL_IO, "%s: %s", subject, strerror(errno));
}

void warn_to(warning_sink sink, const char *format, ...)
{
    if (!sink.warn)
        return;
    fcull_error warning;
    va_list arguments;
    va_start(arguments, format);
    format_message(&warning, format, arguments);
    va_end(arguments);
    sink.warn(sink.context, warning.message);
}
