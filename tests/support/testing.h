/* cmocka, with the headers that it needs before it, and helpers for every test. */
#ifndef FCULL_TESTS_SUPPORT_TESTING_H
#define FCULL_TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* base/error.h has its own; use failure() */

#include "base/memory.h"
#include "base/random.h"
#include "scene/scene.h"

/* cmocka's runner returns the number of failures, which an exit status would wrap. */
#define RUN_TESTS(tests) (cmocka_run_group_tests(tests, NULL, NULL) != 0)

/* Fails the test. Unlike cmocka's own, the analyser knows that it does not return. */
_Noreturn void failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : failure("%s:%d: %s", __FILE__, __LINE__, #condition))

/* Parses JSON in which ' stands for ", after formatting it. Fails the test if it is refused. */
fcull_scene *scene_from_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

fcull_frustum frustum_of_camera(const fcull_scene *scene, size_t camera);

/* By the verdict. */
bool sees(const fcull_scene *scene, const fcull_frustum *frustum, size_t object);

vec3 random_vector(random_source *random, double deviation);

#endif
