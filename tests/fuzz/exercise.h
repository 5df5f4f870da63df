/* What the fuzz targets do with an input. A fault aborts, which is how libFuzzer learns of it. */
#ifndef FCULL_TESTS_FUZZ_EXERCISE_H
#define FCULL_TESTS_FUZZ_EXERCISE_H

#include "base/random.h"
#include "fcull.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void require(bool holds, const char *what);

/* Trying every option on every input would be slow. So each input gets some, chosen by its hash:
 * the same ones whenever it is run, and others after any mutation. */
random_source choices_for(const void *data, size_t size);

static inline bool one_in(random_source *choices, size_t count)
{
    return random_below(choices, count) == 0;
}

/* A scene with more objects or cameras is valid but slow, and would only starve the fuzzer. */
enum { MOST_OBJECTS = 5000 };
bool is_small_scene(const fcull_scene *scene);

/* A strategy must agree with the reference on the scene, also once it is written and read again.
 * Occlusion and the conversion for plug-ins are tried too. */
void exercise_scene(const fcull_scene *scene, random_source *choices);

/* Reads a scene, and exercises it if it is accepted. */
void exercise_file(const void *data, size_t size);

#endif
