/* The second filter for planes, in floats. The first knows only the world box around a turned box,
 * so it is unsure of many near a plane. This one settles nearly all of those from one cache line
 * each, where the verdict would read four. Each lane of a vector has one plane. */
#ifndef FCULL_CULL_KERNEL_ORIENTED_H
#define FCULL_CULL_KERNEL_ORIENTED_H

#include "cull/kernel/lanes.h"
#include "cull/segment/packed_bounds.h"

/* The centre's margin is found in doubles, since it cancels large coordinates. */
typedef struct {
    doubles wide_normal[3][2], offset[2];
    floats normal[3];
} plane_lanes;

/* The last group is filled up with repeats. */
typedef struct {
    alignas(CACHE_LINE) plane_lanes groups[FCULL_MAX_PLANES / WORD_LANES];
    size_t group_count;
} plane_groups;

_Static_assert(FCULL_MAX_PLANES % WORD_LANES == 0, "whole groups hold every plane");

INLINE void plane_groups_from(const fcull_frustum *frustum, plane_groups *planes)
{
    planes->group_count = divide_up(frustum->plane_count, WORD_LANES);
    for (size_t i = 0; i < planes->group_count * WORD_LANES; i++) {
        const fcull_plane *plane = &frustum->planes[min_size(i, frustum->plane_count - 1)];
        plane_lanes *group = &planes->groups[i / WORD_LANES];
        const size_t lane = i % WORD_LANES, half = lane / DOUBLE_LANES;
        for (int axis = 0; axis < 3; axis++) {
            group->wide_normal[axis][half][lane % DOUBLE_LANES] = plane->normal[axis];
            group->normal[axis][lane] = (float)plane->normal[axis];
        }
        group->offset[half][lane % DOUBLE_LANES] = plane->offset + plane->tolerance;
    }
}

/* How far the box's innermost corner lies inside each plane. */
INLINE floats oriented_margins(const packed_box *box, double padding, const plane_lanes *planes)
{
    doubles at_center[2];
    UNROLLED
    for (int half = 0; half < 2; half++) {
        at_center[half] = planes->offset[half] + padding;
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            at_center[half] += planes->wide_normal[axis][half] * box->center.v[axis];
    }
    floats margins = floats_from_doubles(at_center[0], at_center[1]);
    UNROLLED
    for (int edge = 0; edge < 3; edge++) {
        const float *along = box->half_edge[edge];
        margins += floats_abs(planes->normal[0] * along[0] + planes->normal[1] * along[1] +
                              planes->normal[2] * along[2]);
    }
    return margins;
}

typedef struct {
    bool surely_out, surely_in;
} oriented_outcome;

INLINE oriented_outcome oriented_filter(const packed_box *box, double padding,
                                        const plane_groups *planes)
{
    const floats slack = floats_all(box->slack);
    uint32_t outside = 0, inside = low_bits(WORD_LANES);
    for (size_t g = 0; g < planes->group_count; g++) {
        const floats margins = oriented_margins(box, padding, &planes->groups[g]);
        outside |= floats_at_least(-slack, margins);
        inside &= floats_at_least(margins, slack);
    }
    return (oriented_outcome){outside != 0, inside == low_bits(WORD_LANES)};
}

#endif
