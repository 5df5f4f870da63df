/* The filter for planes, in 16-bit integers.
 *
 * A normal is scaled so that its components' sizes add up to 1, which keeps every sum in range.
 * A box's margin is then, in units of about two steps,
 *
 *     M = floor(x wx / 65536) + floor(y wy / 65536) + floor(z wz / 65536) + offset.
 *
 * Against the true margin T of the box that was rounded, M - T collects
 *
 *     rounding the corner outward, by up to a step     0   to +0.5
 *     three weights, each off by up to 1              -1.5 to +1.5
 *     three floors                                    -3   to  0
 *     rounding the offset                             -0.5 to +0.5
 *
 * or more than -5 and at most 2.5. A step is at least 16 times the verdict's allowance (see
 * finest_step) and any packed box's slack, so those and all rounding in doubles come to under 0.25.
 * Hence M <= -6 is surely out, and M >= 3 + gap is surely in. BIAS is added to the offset to make
 * the first a test of sign. */
#ifndef FCULL_CULL_KERNEL_PLANES_H
#define FCULL_CULL_KERNEL_PLANES_H

#include "cull/kernel/error_bounds.h"
#include "cull/kernel/lanes.h"

enum {
    COLUMN_BYTES = LANES * sizeof(int16_t),
    MAX_BLOCKS_AT_ONCE = 4,
};

_Static_assert(STEP_LIMIT / 2 + 16 < OFFSET_LIMIT && STEP_LIMIT / 2 + 16 + OFFSET_LIMIT < GAP_LIMIT,
               "a clamped offset decides alone, and a clamped gap is never met");

/* A plane in some node's space. Only the offset depends on which node. */
typedef struct {
    uint32_t weight[3], offset; /* short pairs */
    /* For each axis, the side of a box that lies farthest along the normal, as the offset of its
     * column in a block. */
    uint32_t far_side[3];
    uint32_t unused; /* makes the size a power of two */
} node_plane;

/* A plane, prepared once for a whole query. */
typedef struct {
    node_plane fixed;
    vec3 normal, size; /* in margin units per step; `size` is the absolute value */
    double offset;
} query_plane;

INLINE query_plane query_plane_from(const fcull_plane *plane)
{
    const vec3 normal = vec3_from(plane->normal), size = vec3_abs(normal);
    const double scale = UNITS_PER_STEP / (size.v[0] + size.v[1] + size.v[2]);
    query_plane made = {.normal = vec3_scale(normal, scale),
                        .size = vec3_scale(size, scale),
                        .offset = (plane->offset + plane->tolerance) * scale};
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++) {
        made.fixed.weight[axis] =
            short_pair((uint16_t)(2 * nearest_integer_bits(made.normal.v[axis] * 32768)));
        made.fixed.far_side[axis] = (axis + (normal.v[axis] > 0 ? 3 : 0)) * COLUMN_BYTES;
    }
    return made;
}

/* How far the node's origin is inside the plane, in the node's margin units. */
INLINE double margin_at_origin(const query_plane *plane, const node *space)
{
    return (vec3_dot(plane->normal, space->origin) + plane->offset) * space->steps_per_unit;
}

/* Moves a plane into the node whose origin has this margin, which must be within OFFSET_LIMIT. */
INLINE void plane_in_node(const query_plane *plane, double margin, node_plane *moved)
{
    *moved = plane->fixed;
    moved->offset = short_pair((uint16_t)(nearest_integer_bits(margin) + BIAS));
}

/* Which corner of a box is measured: the one farthest inside each plane, or farthest outside. */
typedef enum { FAR_CORNER, NEAR_CORNER } corner;

/* The least margin over the planes, for each box of `count` blocks. Taking several blocks at
 * once spreads the cost of loading a plane. */
INLINE void least_margins(const box_block *const *blocks, int count, const node_plane *planes,
                          size_t plane_count, corner which, shorts margins[][BLOCK_VECTORS])
{
    /* Kept apart from `margins`, so that they stay in registers. */
    shorts least[MAX_BLOCKS_AT_ONCE][BLOCK_VECTORS];
    UNROLLED
    for (int i = 0; i < count * BLOCK_VECTORS; i++)
        least[i / BLOCK_VECTORS][i % BLOCK_VECTORS] = shorts_from_pair(short_pair(INT16_MAX));
    for (const node_plane *plane = planes; plane < planes + plane_count; plane++) {
        shorts weight[3];
        size_t side[3];
        UNROLLED
        for (size_t axis = 0; axis < 3; axis++) {
            const size_t both_sides = (2 * axis + 3) * COLUMN_BYTES;
            weight[axis] = shorts_from_pair(plane->weight[axis]);
            side[axis] =
                which == FAR_CORNER ? plane->far_side[axis] : both_sides - plane->far_side[axis];
        }
        const shorts offset = shorts_from_pair(plane->offset);
        UNROLLED
        for (int i = 0; i < count * BLOCK_VECTORS; i++) {
            const int b = i / BLOCK_VECTORS, v = i % BLOCK_VECTORS;
            shorts margin = offset;
            UNROLLED
            for (int axis = 0; axis < 3; axis++) {
                const shorts *column = (const void *)((const char *)blocks[b] + side[axis]);
                margin += shorts_scale(column[v], weight[axis]);
            }
            least[b][v] = shorts_min(least[b][v], margin);
        }
    }
    UNROLLED
    for (int i = 0; i < count * BLOCK_VECTORS; i++)
        margins[i / BLOCK_VECTORS][i % BLOCK_VECTORS] = least[i / BLOCK_VECTORS][i % BLOCK_VECTORS];
}

/* A bit for each lane whose margin is at least the threshold plus its gap. `gaps` may be NULL. */
INLINE uint32_t margins_reach(const shorts *margins, int16_t threshold, const gap_block *gaps)
{
    shorts needed[BLOCK_VECTORS];
    UNROLLED
    for (int v = 0; v < BLOCK_VECTORS; v++)
        needed[v] = threshold + (gaps ? ((const shorts *)gaps->lane)[v] : (shorts){0});
    return shorts_at_least(margins, needed);
}

#endif
