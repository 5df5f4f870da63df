/* What the proofs for a still and for a moving eye share.
 *
 * The method. To prove a face hidden, cast a line of sight to its middle. If nothing blocks the
 * line, the face is seen. Otherwise cut away the blocker's whole shadow, which is convex, and do
 * the same for each convex piece that is left. No pixels are involved, and blockers need not share
 * vertices or edges. Whatever goes wrong ends in "not hidden".
 *
 * The promise. Put the eye at the origin, and let a blocker have corners a, b, c and edges no
 * longer than L. Any point p is wa a + wb b + wc c, where wa = p . (b x c) / D, the other weights
 * are alike, and D = a . (b x c). It is in the shadow when no weight is negative and their sum is
 * at least 1. Two neighbours' shadows meet only to within rounding, so a piece is let off if it is
 * outside by little:
 *
 *  - A weight may be as low as -GAP |p| / (2 L). At most two can be negative. Moving them to
 *    another corner moves p by at most GAP |p|, into the shadow's cone. This holds however sharp
 *    the blocker is, which would not be so if its edges were simply moved outward.
 *  - The point may be up to GAP |p| in front of the blocker's plane.
 *  - Rounding puts up to about 2^-51 L |a| |p| into the numerator of a weight. A blocker is not
 *    used unless D is at least MIN_FACING L^2 |a|, so this moves p by at most 2^-30 |p|.
 *
 * These add up to 2^-29 |p|, which is under 1.9e-9 |p|. So every point of a hidden face is within
 * 2.5e-9 of its distance from a point that is exactly in a shadow, and through a round opening
 * wider than 5e-9 radians something is always seen. The difference covers the rounding of vertices
 * as they are placed and cut, about 1e-15 of their distances, for faces that reach up to 100,000
 * times farther than the point. The same holds for a parallelogram. For parallel lines of sight,
 * read |p| as the depth behind the near plane plus half the picture's diagonal. */
#ifndef FCULL_OCCLUSION_PROOF_H
#define FCULL_OCCLUSION_PROOF_H

#include "occlusion/rays.h"

#define GAP 0x1p-31
#define MIN_FACING 0x1p-20

/* A line of sight ends short of its point by this share. So a surface never hides another that lies
 * in it, such as a decal, where a depth buffer could show either. */
#define DEPTH_MARGIN 1e-5

/* One attempt to prove that a box or an object is hidden. */
typedef struct {
    const fcull_occlusion *world;
    const sight *from;
    uint32_t target; /* the object, whose own faces need not be tried; or NO_OBJECT */
    long steps_left;
    search_hint hint;

    bool has_clear_line; /* the latest face failed because of this line */
    sight_line clear_line;
    fcull_sighting *report; /* gets the blockers, unless it is NULL */
} proof;

/* Finds a blocker on the line to a point, or else records why there is none. */
bool proof_cast(proof *attempt, vec3 eye, vec3 point, double start, blocker *found);

/* An upper bound on the length of a face's edges. */
static inline double longest_edge(const face *shape)
{
    double longest = 0;
    for (int k = 0, before = shape->count - 1; k < shape->count; before = k++) {
        const vec3 edge = vec3_sub(shape->corners[k], shape->corners[before]);
        longest = greater(longest, vec3_dot(edge, edge));
    }
    return sqrt(longest);
}

/* A point near the middle of a convex piece. The corners' weights are uneven, so that in a
 * symmetrical scene the line to it does not run exactly along a seam between two blockers. */
static inline vec3 middle_of(const vec3 *corners, int count)
{
    vec3 sum = {{0, 0, 0}};
    double total = 0, weight = 1;
    for (int i = 0; i < count; i++) {
        sum = vec3_add(sum, vec3_scale(corners[i], weight));
        total += weight;
        weight *= 1.0173;
    }
    return vec3_scale(sum, 1 / total);
}

#endif
