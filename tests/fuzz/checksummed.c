/* Binary scenes with checksums. A fuzzer cannot guess those, so they are put right for it. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/exercise.h"
#include "io/binary/layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_file(data, size);
    uint8_t *mended = size >= sizeof(fcs_header) + sizeof(uint64_t) ? malloc(size) : NULL;
    if (!mended)
        return 0;
    const uint64_t body_size = size - sizeof(uint64_t);
    memcpy(mended, data, size);
    memcpy(mended + offsetof(fcs_header, body_size), &body_size, sizeof body_size);
    mended[offsetof(fcs_header, flags)] |= FCS_HAS_CHECKSUMS;
    const uint64_t checksum = text_hash((fcull_text){(const char *)mended, body_size});
    memcpy(mended + body_size, &checksum, sizeof checksum);
    exercise_file(mended, size);
    free(mended);
    return 0;
}
