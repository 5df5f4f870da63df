/* An object's bounds as they stand in the world: how far they reach past a plane, and the box
 * around them. */
#ifndef FCULL_GEOMETRY_WORLD_BOUNDS_H
#define FCULL_GEOMETRY_WORLD_BOUNDS_H

#include <assert.h>

#include "base/compiler.h"
#include "geometry/frustum.h"

typedef struct {
    vec3 center;
    double radius;
} sphere;

/* It points to its parts, each of which is NULL if absent. The functions below need a box, a
 * sphere or both. With both, the object lies within each. */
typedef struct {
    const aabb *box;
    const sphere *sphere;
    const affine *transform; /* takes the box and the sphere to the world */
    double padding;          /* a world distance, added all round */
} world_bounds;

/* A plane in the space of the box and sphere, moved out by the padding. Its normal is not a unit
 * vector, so that its values are still world distances. */
typedef struct {
    vec3 normal;
    double offset;
} local_plane;

static ALWAYS_INLINE local_plane plane_in_space_of(const world_bounds *bounds,
                                                   const fcull_plane *plane)
{
    const vec3 normal = vec3_from(plane->normal);
    if (!bounds->transform)
        return (local_plane){normal, plane->offset + bounds->padding};
    return (local_plane){affine_pull_back(bounds->transform, normal),
                         plane_distance(plane, bounds->transform->origin) + bounds->padding};
}

/* A margin is how far the innermost point lies inside the plane; negative is wholly outside. */
static inline double box_margin(const aabb *box, local_plane plane)
{
    vec3 farthest;
    for (int axis = 0; axis < 3; axis++)
        farthest.v[axis] = greater(plane.normal.v[axis] * box->min.v[axis],
                                   plane.normal.v[axis] * box->max.v[axis]);
    return (farthest.v[0] + farthest.v[1]) + (farthest.v[2] + plane.offset);
}

static ALWAYS_INLINE double sphere_margin(const world_bounds *bounds, local_plane plane)
{
    const double stretch = bounds->transform ? vec3_length(plane.normal) : 1;
    return vec3_dot(plane.normal, bounds->sphere->center) + plane.offset +
           bounds->sphere->radius * stretch;
}

/* The lesser of the box's and the sphere's margins, which is the one that decides. Endless bounds
 * can overflow into NaN; that part then counts as far inside, as it does in the verdict. */
static inline double bounds_margin(const world_bounds *bounds, const fcull_plane *plane)
{
    const local_plane local = plane_in_space_of(bounds, plane);
    double margin = HUGE_VAL;
    if (bounds->sphere)
        margin = lesser(sphere_margin(bounds, local), margin);
    if (bounds->box)
        margin = lesser(box_margin(bounds->box, local), margin);
    return margin;
}

/* The size of the numbers that go into its margins. Their rounding errors grow with it. */
static ALWAYS_INLINE double bounds_rounding_scale(const world_bounds *bounds)
{
    vec3 extent = {{0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        if (bounds->box)
            extent.v[axis] = greater(-bounds->box->min.v[axis], bounds->box->max.v[axis]);
        if (bounds->sphere)
            extent.v[axis] = greater(extent.v[axis],
                                     fabs(bounds->sphere->center.v[axis]) + bounds->sphere->radius);
    }
    if (bounds->transform)
        extent =
            vec3_add(affine_reach(bounds->transform, extent), vec3_abs(bounds->transform->origin));
    return extent.v[0] + extent.v[1] + extent.v[2] + bounds->padding;
}

/* Takes a point from the space of the box and sphere to the world. */
static inline vec3 bounds_point(const world_bounds *bounds, vec3 local)
{
    return bounds->transform ? affine_point(bounds->transform, local) : local;
}

/* The world centre of its box, else of its sphere. */
static ALWAYS_INLINE vec3 bounds_center(const world_bounds *bounds)
{
    assert(bounds->box || bounds->sphere);
    return bounds_point(bounds, bounds->box ? aabb_center(bounds->box) : bounds->sphere->center);
}

/* The half extents of the world box around its sphere, which a transform makes an ellipsoid. */
static ALWAYS_INLINE vec3 sphere_world_half(const world_bounds *bounds)
{
    const affine *m = bounds->transform;
    vec3 half = {{1, 1, 1}};
    if (m) {
        for (int k = 0; k < 3; k++)
            half.v[k] = vec3_length((vec3){{m->axis[0].v[k], m->axis[1].v[k], m->axis[2].v[k]}});
    }
    return vec3_scale(half, bounds->sphere->radius);
}

/* The world box around its box, else around its sphere, padding included. */
static ALWAYS_INLINE aabb bounds_world_box(const world_bounds *bounds)
{
    assert(bounds->box || bounds->sphere);
    aabb world;
    if (!bounds->box)
        world = aabb_around(bounds_center(bounds), sphere_world_half(bounds));
    else if (bounds->transform)
        world = affine_box(bounds->transform, bounds->box);
    else
        world = *bounds->box;
    return aabb_widened(world, bounds->padding);
}

/* The parts of a public fcull_bounds, in the form that a world_bounds points to. */
typedef struct {
    aabb box;
    sphere sphere;
    affine transform;
} bounds_parts;

/* The result points into `parts`. */
static inline world_bounds bounds_from_public(const fcull_bounds *given, double padding,
                                              bounds_parts *parts)
{
    world_bounds bounds = {.padding = padding};
    if (given->parts & FCULL_BOX) {
        parts->box = (aabb){vec3_from(given->min), vec3_from(given->max)};
        bounds.box = &parts->box;
    }
    if (given->parts & FCULL_SPHERE) {
        parts->sphere = (sphere){vec3_from(given->center), given->radius};
        bounds.sphere = &parts->sphere;
    }
    if (given->parts & FCULL_TRANSFORM) {
        parts->transform = affine_from_matrix(given->transform);
        bounds.transform = &parts->transform;
    }
    return bounds;
}

#endif
