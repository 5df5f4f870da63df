/* Any scene as it comes. The seeds decide the format: JSON, or binary without checksums. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_file(data, size);
    return 0;
}
