/* An object's bounds in the world, and how much of them a frustum contains. */
#ifndef FCULL_TOOL_ANALYSIS_CONTAINMENT_H
#define FCULL_TOOL_ANALYSIS_CONTAINMENT_H

#include "geometry/world_bounds.h"

/* A copy of one object, with its bounds in the form that the geometry functions take. `bounds`
 * points into `parts`, so do not copy the struct. */
typedef struct {
    fcull_object fields;
    world_bounds bounds;
    bounds_parts parts;
} placed_object;

/* Fetches an object from a scene. Every report gets its bounds here. */
static inline void place_object(placed_object *placed, const fcull_scene *scene, size_t object)
{
    fcull_scene_get_object(scene, object, &placed->fields);
    const double padding = placed->fields.padding + placed->fields.added_padding;
    placed->bounds = bounds_from_public(&placed->fields.bounds, padding, &placed->parts);
}

static inline bool has_bounds(const placed_object *placed)
{
    return placed->bounds.box || placed->bounds.sphere;
}

/* Whether the object is shown only within a range of distances from the eye. */
static inline bool has_distances(const fcull_object *object)
{
    return object->min_distance > 0 || object->max_distance < HUGE_VAL;
}

/* The margins of the box and of the sphere. NaN for one that is absent, or overflows. */
typedef struct {
    double box, sphere;
} part_margins;

static inline part_margins margins_at(const world_bounds *bounds, const fcull_plane *plane)
{
    const local_plane local = plane_in_space_of(bounds, plane);
    return (part_margins){.box = bounds->box ? box_margin(bounds->box, local) : (double)NAN,
                          .sphere = bounds->sphere ? sphere_margin(bounds, local) : (double)NAN};
}

/* How far the bounds reach past `origin` along a unit direction. */
static inline double reach_along(const world_bounds *bounds, vec3 origin, vec3 direction)
{
    const fcull_plane through = {.normal = {direction.v[0], direction.v[1], direction.v[2]},
                                 .offset = -vec3_dot(direction, origin)};
    return bounds_margin(bounds, &through);
}

/* Whether part of the bounds is behind the plane. With a box and a sphere, both must be. */
static inline bool reaches_behind(const world_bounds *bounds, const fcull_plane *plane)
{
    const fcull_plane flipped = {
        .normal = {-plane->normal[0], -plane->normal[1], -plane->normal[2]},
        .offset = -plane->offset};
    return bounds_margin(bounds, &flipped) > plane->tolerance;
}

/* From least seen to most. OUTSIDE means culled, whether by a plane or by a rule. */
typedef enum {
    CONTAINMENT_OUTSIDE,
    CONTAINMENT_CROSSING,
    CONTAINMENT_INSIDE,
    CONTAINMENT_COUNT,
} containment;

/* Tells crossing from inside, for an object that the frustum is known to keep. */
static inline containment containment_of_visible(const placed_object *placed,
                                                 const fcull_frustum *frustum)
{
    if (placed->fields.always_visible)
        return CONTAINMENT_INSIDE;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        if (reaches_behind(&placed->bounds, &frustum->planes[p]))
            return CONTAINMENT_CROSSING;
    }
    return CONTAINMENT_INSIDE;
}

#endif
