/* The proof for an eye that moves along a straight line. */
#ifndef FCULL_OCCLUSION_MOVING_H
#define FCULL_OCCLUSION_MOVING_H

#include "occlusion/proof.h"

/* The proof recurses, and this depth keeps it within half of a 64 KiB stack. */
enum { MAX_SWEEP_DEPTH = 64 };

/* A line across a face, which moves evenly with the eye. The face's point (u, v) is inside it when
 * (u, v, 1) . line >= 0. These are the lines at times 0 and 1. */
typedef struct {
    vec3 first, last;
} moving_line;

/* Working memory: the lines of a face's sides, of the frustum, and of a shadow at each depth. */
typedef struct {
    moving_line lines[4 + FCULL_MAX_PLANES + 5 * (MAX_SWEEP_DEPTH + 1)];
    moving_line shadows[MAX_SWEEP_DEPTH + 1][5];
} moving_memory;

/* Whether the part of a face that is inside `bounds` is proved hidden at every time from `start` to
 * `end`. The eye's whole move takes from 0 to 1. */
bool moving_face_hidden(proof *attempt, moving_memory *memory, const face *target,
                        const plane_set *bounds, double start, double end);

#endif
