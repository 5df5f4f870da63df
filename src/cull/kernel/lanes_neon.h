/* Part of lanes.h. */
#include <arm_neon.h>

#define KERNEL_NAME kernel_neon

/* This multiply doubles its result, which is why weights are even. */
INLINE shorts shorts_scale(shorts a, shorts weight)
{
    return (shorts)vqdmulhq_s16((int16x8_t)a, (int16x8_t)(weight >> 1));
}

INLINE shorts shorts_min(shorts a, shorts b)
{
    return (shorts)vminq_s16((int16x8_t)a, (int16x8_t)b);
}

INLINE uint32_t shorts_at_least(const shorts *a, const shorts *b)
{
    const uint8x16_t bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t low = vuzp1q_u8((uint8x16_t)(a[0] >= b[0]), (uint8x16_t)(a[1] >= b[1]));
    const uint8x16_t high = vuzp1q_u8((uint8x16_t)(a[2] >= b[2]), (uint8x16_t)(a[3] >= b[3]));
    uint8x16_t sums = vpaddq_u8(low & bit, high & bit);
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32((uint32x4_t)vpaddq_u8(sums, sums), 0);
}

INLINE floats floats_max(floats a, floats b)
{
    return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

INLINE floats floats_sqrt(floats a)
{
    return (floats)vsqrtq_f32((float32x4_t)a);
}

INLINE uint32_t words_nonzero(words a)
{
    return vaddvq_u32((uint32x4_t)(a != 0) & (uint32x4_t){1, 2, 4, 8});
}

INLINE floats floats_from_doubles(doubles low, doubles high)
{
    return (floats)vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t)low), (float64x2_t)high);
}

INLINE uint32_t floats_at_least(floats a, floats b)
{
    return words_nonzero((words)(a >= b));
}
