/* Part of lanes.h. */
#include <immintrin.h>

#define KERNEL_NAME kernel_avx2

INLINE shorts shorts_scale(shorts a, shorts weight)
{
    return (shorts)_mm256_mulhi_epi16((__m256i)a, (__m256i)weight);
}

INLINE shorts shorts_min(shorts a, shorts b)
{
    return (shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

INLINE uint32_t shorts_at_least(const shorts *a, const shorts *b)
{
    /* Packing interleaves the halves of the two vectors. */
    const __m256i below = _mm256_packs_epi16((__m256i)(a[0] < b[0]), (__m256i)(a[1] < b[1]));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(below, 0xD8));
}

INLINE floats floats_max(floats a, floats b)
{
    return (floats)_mm256_max_ps((__m256)a, (__m256)b);
}

INLINE floats floats_sqrt(floats a)
{
    return (floats)_mm256_sqrt_ps((__m256)a);
}

INLINE floats floats_from_doubles(doubles low, doubles high)
{
    return (floats)_mm256_set_m128(_mm256_cvtpd_ps((__m256d)high), _mm256_cvtpd_ps((__m256d)low));
}

INLINE uint32_t floats_at_least(floats a, floats b)
{
    return (uint32_t)_mm256_movemask_ps((__m256)(a >= b));
}

INLINE uint32_t words_nonzero(words a)
{
    return (uint32_t)_mm256_movemask_ps((__m256)(a == 0)) ^ 0xFF;
}

/* For each set of eight bits, the numbers of those that are set, in four bits each. */
#define SLOT(m, i) ((((m) >> (i)) & 1U) * (i) << 4 * __builtin_popcount((m) & ((1U << (i)) - 1)))
#define ROW(m)                                                                                     \
    (SLOT(m, 1) | SLOT(m, 2) | SLOT(m, 3) | SLOT(m, 4) | SLOT(m, 5) | SLOT(m, 6) | SLOT(m, 7))
#define ROWS_4(m) ROW(m), ROW((m) + 1), ROW((m) + 2), ROW((m) + 3)
#define ROWS_16(m) ROWS_4(m), ROWS_4((m) + 4), ROWS_4((m) + 8), ROWS_4((m) + 12)
#define ROWS_64(m) ROWS_16(m), ROWS_16((m) + 16), ROWS_16((m) + 32), ROWS_16((m) + 48)
static const uint32_t SET_BITS[256] = {ROWS_64(0U), ROWS_64(64U), ROWS_64(128U), ROWS_64(192U)};

INLINE uint32_t *words_compress(uint32_t *out, words a, uint32_t bits)
{
    const words sources = ((words){0} + SET_BITS[bits]) >> (words){0, 4, 8, 12, 16, 20, 24, 28};
    *(words *)out = (words)_mm256_permutevar8x32_epi32((__m256i)a, (__m256i)sources);
    return out + __builtin_popcount(bits);
}
