/* Where an object stands against a frustum: the verdict, with the visible told apart further. */
#ifndef FCULL_TOOL_ANALYSIS_CONTAINMENT_H
#define FCULL_TOOL_ANALYSIS_CONTAINMENT_H

#include "scene/verdict.h"

/* From least seen to most. OUTSIDE is culled, whether by a plane or by a rule. */
typedef enum { STANDING_OUTSIDE, STANDING_CROSSING, STANDING_INSIDE, STANDING_COUNT } standing;

/* The margins of a world_bounds's two parts. NaN for a part that it lacks, or whose numbers
 * overflow. */
typedef struct {
    double box, sphere;
} part_margins;

static inline part_margins margins_at(const world_bounds *body, const fcull_plane *plane)
{
    const local_plane local = plane_in_space_of(body, plane);
    return (part_margins){body->box ? box_margin(body->box, local) : (double)NAN,
                          body->sphere ? sphere_margin(body, local) : (double)NAN};
}

/* How far the world_bounds reaches past `origin` along a unit direction. */
static inline double reach_along(const world_bounds *body, vec3 origin, vec3 direction)
{
    const fcull_plane through = {.normal = {direction.v[0], direction.v[1], direction.v[2]},
                                 .offset = -vec3_dot(direction, origin)};
    return bounds_margin(body, &through);
}

/* Whether some of it is behind the plane. It lies within both its parts, so both must be. */
static inline bool reaches_behind(const world_bounds *body, const fcull_plane *plane)
{
    const fcull_plane flipped = {
        .normal = {-plane->normal[0], -plane->normal[1], -plane->normal[2]},
        .offset = -plane->offset};
    return bounds_margin(body, &flipped) > plane->tolerance;
}

static inline standing standing_of(const object_table *objects, size_t i,
                                   const fcull_frustum *frustum)
{
    const fcull_verdict decided = verdict_of(objects, i, frustum);
    if (!decided.visible)
        return STANDING_OUTSIDE;
    const world_bounds body = object_bounds(objects, i);
    for (size_t p = 0; decided.reason == FCULL_VISIBLE && p < frustum->plane_count; p++) {
        if (reaches_behind(&body, &frustum->planes[p]))
            return STANDING_CROSSING;
    }
    return STANDING_INSIDE;
}

#endif
