/* Four floats at once. Every CPU gives the same bits. */
#ifndef FCULL_OCCLUSION_FLOAT4_H
#define FCULL_OCCLUSION_FLOAT4_H

#include <stdint.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

static inline float4 float4_all(float value)
{
    return (float4){value, value, value, value};
}

/* As lesser() and greater(), lane by lane. */
static inline float4 float4_min(float4 a, float4 b)
{
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return (float4)(((a < b) & (int4)a) | (~(a < b) & (int4)b));
#endif
}

static inline float4 float4_max(float4 a, float4 b)
{
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return (float4)(((a > b) & (int4)a) | (~(a > b) & (int4)b));
#endif
}

/* One bit for each lane of a comparison that is true. */
static inline unsigned true_lanes(int4 comparison)
{
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps((__m128)comparison);
#else
    const int4 bits = comparison & (int4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#endif
