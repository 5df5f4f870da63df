/* What the fuzz targets do with an input. A fault aborts, which is how libFuzzer learns of it. */
#ifndef FCULL_TESTS_FUZZ_EXERCISE_H
#define FCULL_TESTS_FUZZ_EXERCISE_H

#include "fcull.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads a scene. If it is accepted, every strategy must agree on it, and it must survive being
 * written and read again: as binary if its size is odd, else as JSON. */
void exercise_scene(const void *data, size_t size);

#endif
