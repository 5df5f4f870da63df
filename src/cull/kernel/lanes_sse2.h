/* Part of lanes.h. */
#include <emmintrin.h>

#define KERNEL_NAME kernel_sse2

INLINE shorts shorts_scale(shorts a, shorts weight)
{
    return (shorts)_mm_mulhi_epi16((__m128i)a, (__m128i)weight);
}

INLINE shorts shorts_min(shorts a, shorts b)
{
    return (shorts)_mm_min_epi16((__m128i)a, (__m128i)b);
}

INLINE uint32_t shorts_at_least(const shorts *a, const shorts *b)
{
    const __m128i low = _mm_packs_epi16((__m128i)(a[0] < b[0]), (__m128i)(a[1] < b[1]));
    const __m128i high = _mm_packs_epi16((__m128i)(a[2] < b[2]), (__m128i)(a[3] < b[3]));
    return ~((uint32_t)_mm_movemask_epi8(low) | (uint32_t)_mm_movemask_epi8(high) << 16);
}

INLINE floats floats_max(floats a, floats b)
{
    return (floats)_mm_max_ps((__m128)a, (__m128)b);
}

INLINE floats floats_sqrt(floats a)
{
    return (floats)_mm_sqrt_ps((__m128)a);
}

INLINE floats floats_from_doubles(doubles low, doubles high)
{
    return (floats)_mm_movelh_ps(_mm_cvtpd_ps((__m128d)low), _mm_cvtpd_ps((__m128d)high));
}

INLINE uint32_t floats_at_least(floats a, floats b)
{
    return (uint32_t)_mm_movemask_ps((__m128)(a >= b));
}

INLINE uint32_t words_nonzero(words a)
{
    return (uint32_t)_mm_movemask_ps((__m128)(a == 0)) ^ 0xF;
}
