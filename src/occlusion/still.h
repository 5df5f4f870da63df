/* The proof for a camera that does not move. proof.h has the method and the promise. */
#ifndef FCULL_OCCLUSION_STILL_H
#define FCULL_OCCLUSION_STILL_H

#include "occlusion/proof.h"

enum { MAX_CORNERS = 24, MAX_PIECES = 1024, KEPT_SHADOWS = 512 };

typedef struct {
    int count;
    vec3 corners[MAX_CORNERS];
} polygon;

typedef struct {
    half_space planes[6]; /* one for each edge, perhaps one for the near plane, and the blocker's */
    double slack[6];      /* how far outside a plane is still inside, for each unit of distance */
    int count;
} shadow;

/* Working memory. */
typedef struct {
    polygon pieces[MAX_PIECES]; /* a stack of those that are yet to be proved hidden */
    size_t piece_count;
    polygon halves[2]; /* the piece in hand, before and after a cut */

    /* The latest shadows of the proof, in a ring, and the rectangles around them in the picture. */
    shadow kept[KEPT_SHADOWS];
    float4 rectangles[KEPT_SHADOWS / 4][2][2]; /* low and high, by axis */
    size_t shadow_count;                       /* of all that the proof has made */
} still_memory;

/* Forgets the shadows of earlier proofs, so that they have no bearing on the next. */
static inline void still_begin(still_memory *memory)
{
    memory->shadow_count = 0;
}

/* Whether a point is inside the frustum, and nothing blocks the line to it. */
bool still_point_seen(proof *attempt, still_memory *memory, vec3 point);

/* Whether the part of a face that is inside `bounds` is proved hidden. */
bool still_face_hidden(proof *attempt, still_memory *memory, const face *target,
                       const plane_set *bounds);

#endif
