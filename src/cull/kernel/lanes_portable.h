/* Part of lanes.h: plain loops over lanes, for any CPU. */

#define KERNEL_NAME kernel_portable

INLINE shorts shorts_scale(shorts a, shorts weight)
{
    union {
        shorts vector;
        int16_t lane[SHORT_LANES];
    } x = {a}, y = {weight}, product;
#pragma GCC unroll 1 /* left as a loop, it vectorises where the CPU can */
    for (int i = 0; i < SHORT_LANES; i++)
        product.lane[i] = (int16_t)(x.lane[i] * y.lane[i] >> 16);
    return product.vector;
}

INLINE shorts shorts_min(shorts a, shorts b)
{
    return (a & (a < b)) | (b & ~(a < b));
}

INLINE uint32_t shorts_at_least(const shorts *a, const shorts *b)
{
    uint32_t bits = 0;
    for (int v = 0; v < BLOCK_VECTORS; v++) {
        const words pairs = (words)((a[v] >= b[v]) & (shorts){1, 2, 4, 8, 16, 32, 64, 128});
        const uint32_t pair = pairs[0] | pairs[1] | pairs[2] | pairs[3];
        bits |= ((pair | pair >> 16) & 0xFF) << (v * SHORT_LANES);
    }
    return bits;
}

INLINE floats floats_max(floats a, floats b)
{
    return (floats)(((ints)a & (a > b)) | ((ints)b & ~(a > b)));
}

INLINE floats floats_sqrt(floats a)
{
    return (floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

INLINE uint32_t words_nonzero(words a)
{
    const words bits = (words)(a != 0) & (words){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

INLINE floats floats_from_doubles(doubles low, doubles high)
{
    return (floats){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
}

INLINE uint32_t floats_at_least(floats a, floats b)
{
    return words_nonzero((words)(a >= b));
}
