/* Any scene as it comes. The seeds decide the format: JSON, glTF, or binary without checksums. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_scene(data, size);
    return 0;
}
