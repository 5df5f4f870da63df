/* Helpers for the tests that look inside the library. */
#ifndef FCULL_TESTS_SUPPORT_TESTING_H
#define FCULL_TESTS_SUPPORT_TESTING_H

#include "support/checks.h"

#include "base/memory.h"
#include "base/random.h"
#include "scene/scene.h"

/* Parses JSON in which ' stands for ", after formatting it. Fails the test if it is refused. */
fcull_scene *scene_from_json(const char *format, ...) __attribute__((format(printf, 1, 2)));

fcull_frustum frustum_of_camera(const fcull_scene *scene, size_t camera);

/* By the verdict. */
bool sees(const fcull_scene *scene, const fcull_frustum *frustum, size_t object);

vec3 random_vector(random_source *random, double deviation);

#endif
