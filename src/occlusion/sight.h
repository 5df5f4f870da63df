/* A view as occlusion needs it: where its lines of sight start, and the planes that end them.
 * Every point and plane here is relative to the sight's origin, so that a scene far from the
 * world's origin loses no precision. */
#ifndef FCULL_OCCLUSION_SIGHT_H
#define FCULL_OCCLUSION_SIGHT_H

#include "camera/runs.h"

/* A point p is inside when normal . p + offset >= 0. The normal need not be a unit vector. */
typedef struct {
    vec3 normal;
    double offset;
} half_space;

static inline double depth_in(const half_space *space, vec3 point)
{
    return vec3_dot(space->normal, point) + space->offset;
}

typedef struct {
    half_space planes[FCULL_MAX_PLANES];
    size_t count;
} plane_set;

typedef enum {
    SIGHT_POINT,    /* the eye is at the origin */
    SIGHT_PARALLEL, /* the origin is the middle of the picture, on the near plane */
    SIGHT_MOVING,   /* the eye goes from the origin along a straight line */
} sight_kind;

typedef struct {
    sight_kind kind;
    vec3 origin; /* in the world */
    const fcull_frustum *frustum;
    plane_set drawn;   /* the frustum: nothing outside it is drawn */
    plane_set crossed; /* holds the whole of every line of sight, from the eye on */

    half_space near;     /* nothing outside it blocks; not for a moving eye */
    vec3 across[2];      /* unit vectors along the near plane */
    vec3 direction;      /* of parallel lines of sight; a unit vector */
    double picture_size; /* for parallel lines of sight, half the diagonal; else 0 */
    vec3 move;           /* of a moving eye */
    double near_reach;   /* nothing blocks from this close to a moving eye */
    double far_distance; /* a moving eye's lines of sight are in the frustum at least this far */
    double rounding;     /* the most that `drawn` planes were moved outward by */
} sight;

/* Goes through the sights of a view that has no parts: one for a still camera, and one for each
 * straight run of a moving eye. Set `view`, and the rest to zeros. */
typedef struct {
    const fcull_view *view;
    bool has_begun;
    run_walk runs;
} sight_walk;

/* After SIGHT_UNKNOWN nothing can be proved of the view, and the walk must stop. */
typedef enum { SIGHT_MADE, SIGHTS_DONE, SIGHT_UNKNOWN } sight_step;

/* The sight points to the view's frustum. */
sight_step sight_next(sight_walk *walk, sight *made);

#endif
