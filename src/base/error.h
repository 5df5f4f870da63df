/* Errors and warnings travel as text to whoever called; only the command line prints them. */
#ifndef FCULL_BASE_ERROR_H
#define FCULL_BASE_ERROR_H

#include "fcull.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Each of these does nothing if `error` is NULL. Control characters and broken UTF-8 are
 * replaced, so a message may quote any input. */
void error_set(fcull_error *error, fcull_status status, const char *format, ...) PRINTF_LIKE(3);

/* Puts the place in front of the cause, as an error passes up through the callers. */
void error_prefix(fcull_error *error, const char *format, ...) PRINTF_LIKE(2);

/* "SUBJECT: the text of errno". */
void error_from_errno(fcull_error *error, const char *subject);

/* Where warnings go. All zeros discards them. */
typedef struct {
    void (*warn)(void *context, const char *message);
    void *context;
} warning_sink;

void warn_to(warning_sink sink, const char *format, ...) PRINTF_LIKE(2);

/* For code that has a pointer to fcull_load_options. */
#define load_warnings(options) ((warning_sink){(options)->warn, (options)->warn_context})
#define load_warn(options, ...) warn_to(load_warnings(options), __VA_ARGS__)

/* For `return fail(...)`. Macros, so that the compiler and the analyser see the `false`. */
#define fail(error, ...) (error_set(error, FCULL_BAD_INPUT, __VA_ARGS__), false)
#define fail_memory(error) (error_set(error, FCULL_NO_MEMORY, "out of memory"), false)
#define fail_errno(error, subject) (error_from_errno(error, subject), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)

#endif
