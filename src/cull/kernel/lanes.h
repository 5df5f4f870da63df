/* All that differs between instruction sets. The Makefile defines one KERNEL_* for each copy.
 *
 *   shorts_scale(a, w)      floor(a * w / 65536), for even w
 *   shorts_min(a, b)
 *   shorts_at_least(a, b)   a bit for each lane of a whole block (BLOCK_VECTORS vectors)
 *   floats_max(a, b), floats_sqrt(a)
 *   floats_from_doubles(low, high)
 *   floats_at_least(a, b)   a bit for each lane of one vector; clear for NaN
 *   words_nonzero(a)        likewise
 *   words_compress(out, a, bits)   stores the chosen lanes, and may write a whole vector */
#ifndef FCULL_CULL_KERNEL_LANES_H
#define FCULL_CULL_KERNEL_LANES_H

#include "cull/segment/segment.h"

#if defined(KERNEL_avx512)
#define VECTOR_BYTES 64
#elif defined(KERNEL_avx2)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define VECTOR_OF(bytes) __attribute__((vector_size(bytes), aligned(2), may_alias))
typedef int16_t shorts VECTOR_OF(VECTOR_BYTES);
typedef int16_t half_shorts VECTOR_OF(VECTOR_BYTES / 2);
typedef uint32_t words VECTOR_OF(VECTOR_BYTES);
typedef int32_t ints VECTOR_OF(VECTOR_BYTES);
typedef float floats VECTOR_OF(VECTOR_BYTES);
typedef double doubles VECTOR_OF(VECTOR_BYTES);

enum {
    SHORT_LANES = VECTOR_BYTES / 2,
    WORD_LANES = VECTOR_BYTES / 4,
    DOUBLE_LANES = VECTOR_BYTES / 8,
    BLOCK_VECTORS = LANES / SHORT_LANES,
};

#define INLINE static ALWAYS_INLINE

#if defined(KERNEL_avx512)
#include "cull/kernel/lanes_avx512.h"
#elif defined(KERNEL_avx2)
#include "cull/kernel/lanes_avx2.h"
#elif defined(KERNEL_sse2)
#include "cull/kernel/lanes_sse2.h"
#elif defined(KERNEL_neon)
#include "cull/kernel/lanes_neon.h"
#else
#include "cull/kernel/lanes_portable.h"
#endif

#if VECTOR_BYTES == 16
INLINE uint32_t *words_compress(uint32_t *out, words a, uint32_t bits)
{
    UNROLLED
    for (int lane = 0; lane < WORD_LANES; lane++) {
        *out = a[lane];
        out += bits >> lane & 1;
    }
    return out;
}
#endif

/* Broadcasting 32 bits is a plain load, and 16 bits is not; so a short is kept twice over. */
INLINE uint32_t short_pair(uint16_t value)
{
    return value * 0x10001U;
}

INLINE shorts shorts_from_pair(uint32_t pair)
{
    return (shorts)((words){0} + pair);
}

INLINE floats floats_all(float value)
{
    return value - (floats){0};
}

INLINE floats floats_abs(floats a)
{
    return (floats)((ints)a & INT32_MAX);
}

INLINE floats floats_from_shorts(const int16_t *at)
{
    return __builtin_convertvector(__builtin_convertvector(*(const half_shorts *)at, ints), floats);
}

#endif
