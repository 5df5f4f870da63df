/* Part of lanes.h. */
#include <immintrin.h>

#define KERNEL_NAME kernel_avx512

INLINE shorts shorts_scale(shorts a, shorts weight)
{
    return (shorts)_mm512_mulhi_epi16((__m512i)a, (__m512i)weight);
}

INLINE shorts shorts_min(shorts a, shorts b)
{
    return (shorts)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

INLINE uint32_t shorts_at_least(const shorts *a, const shorts *b)
{
    return _mm512_cmpge_epi16_mask((__m512i)a[0], (__m512i)b[0]);
}

INLINE floats floats_max(floats a, floats b)
{
    return (floats)_mm512_max_ps((__m512)a, (__m512)b);
}

INLINE floats floats_sqrt(floats a)
{
    return (floats)_mm512_sqrt_ps((__m512)a);
}

INLINE floats floats_from_doubles(doubles low, doubles high)
{
    typedef float half_floats VECTOR_OF(VECTOR_BYTES / 2);
    const __m256i first = (__m256i) __builtin_convertvector(low, half_floats);
    const __m256i second = (__m256i) __builtin_convertvector(high, half_floats);
    return (floats)_mm512_inserti64x4(_mm512_castsi256_si512(first), second, 1);
}

INLINE uint32_t floats_at_least(floats a, floats b)
{
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_GE_OQ);
}

INLINE uint32_t words_nonzero(words a)
{
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)a);
}

/* Compressing straight to memory is very slow on Zen 4. */
INLINE uint32_t *words_compress(uint32_t *out, words a, uint32_t bits)
{
    *(words *)out = (words)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)a);
    return out + __builtin_popcount(bits);
}
