/* cmocka, with the headers that it needs before it. This includes nothing private, so a test that
 * has only this and fcull.h can use only what is public. */
#ifndef FCULL_TESTS_SUPPORT_CHECKS_H
#define FCULL_TESTS_SUPPORT_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own; use failure() */

#include "fcull/base.h"

/* cmocka's runner returns the number of failures, which an exit status would wrap. */
#define RUN_TESTS(tests) (cmocka_run_group_tests(tests, NULL, NULL) != 0)

/* Fails the test. Unlike cmocka's own, the analyser knows that it does not return. */
_Noreturn void failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : failure("%s:%d: %s", __FILE__, __LINE__, #condition))

void require_text(fcull_text text, const char *expected);

/* Requires that a call failed for bad input, with these words in its message. */
void require_refused(bool succeeded, const fcull_error *error, const char *words);

#endif
