/* An object's bounds as geometry: how far they reach past a plane, and the box around them. */
#ifndef FCULL_SCENE_OBJECT_BOUNDS_H
#define FCULL_SCENE_OBJECT_BOUNDS_H

#include <assert.h>

#include "base/compiler.h"
#include "geometry/frustum.h"
#include "scene/objects.h"

/* Points into the columns. Each part is NULL if absent; there is a box, a sphere or both. */
typedef struct {
    const aabb *box;
    const sphere *sphere;
    const affine *transform;
    double padding;
} world_bounds;

static ALWAYS_INLINE world_bounds object_bounds_with_parts(const object_table *objects, size_t i,
                                                           unsigned parts)
{
    /* Tells the compiler that a column which is used is there. */
    if ((parts & OBJECT_BOX && !objects->box) || (parts & OBJECT_SPHERE && !objects->sphere) ||
        (parts & OBJECT_TRANSFORM && !objects->transform))
        __builtin_unreachable();
    return (world_bounds){parts & OBJECT_BOX ? &objects->box[i] : NULL,
                          parts & OBJECT_SPHERE ? &objects->sphere[i] : NULL,
                          parts & OBJECT_TRANSFORM ? &objects->transform[i] : NULL,
                          object_padding(objects, i)};
}

static inline world_bounds object_bounds(const object_table *objects, size_t i)
{
    return object_bounds_with_parts(objects, i, objects->kind[i]);
}

/* USE(object_bounds(objects, i)), with a copy of USE for each common kind of object, from which the
 * compiler drops the tests for parts. For the few loops that every object goes through. */
#define WITH_BOUNDS(objects, i, USE)                                                               \
    (WITH_PARTS(objects, i, USE, OBJECT_BOX)                                                       \
     : WITH_PARTS(objects, i, USE, OBJECT_SPHERE)                                                  \
     : WITH_PARTS(objects, i, USE, OBJECT_BOX | OBJECT_TRANSFORM)                                  \
     : USE(object_bounds(objects, i)))
#define WITH_PARTS(objects, i, USE, parts)                                                         \
    ((objects)->kind[i] & OBJECT_PARTS) == (parts)                                                 \
        ? USE(object_bounds_with_parts(objects, i, parts))

/* A plane in a world_bounds's own space. Its values are still world distances. */
typedef struct {
    vec3 normal;
    double offset;
} local_plane;

static ALWAYS_INLINE local_plane plane_in_space_of(const world_bounds *body,
                                                   const fcull_plane *plane)
{
    const vec3 normal = vec3_from(plane->normal);
    if (!body->transform)
        return (local_plane){normal, plane->offset + body->padding};
    return (local_plane){affine_pull_back(body->transform, normal),
                         plane_distance(plane, body->transform->origin) + body->padding};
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

static ALWAYS_INLINE double sphere_margin(const world_bounds *body, local_plane plane)
{
    const double stretch = body->transform ? vec3_length(plane.normal) : 1;
    return vec3_dot(plane.normal, body->sphere->center) + plane.offset +
           body->sphere->radius * stretch;
}

/* The lesser of its parts' margins, which is the one that decides. Where endless bounds overflow
 * into NaN, the plane has no say, as in the verdict. */
static inline double bounds_margin(const world_bounds *body, const fcull_plane *plane)
{
    const local_plane local = plane_in_space_of(body, plane);
    return lesser(body->box ? box_margin(body->box, local) : HUGE_VAL,
                  lesser(body->sphere ? sphere_margin(body, local) : HUGE_VAL, HUGE_VAL));
}

/* The size of the numbers that go into its margins, which is what their rounding scales with. */
static ALWAYS_INLINE double bounds_rounding_scale(const world_bounds *body)
{
    vec3 extent = {{0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        if (body->box)
            extent.v[axis] = greater(-body->box->min.v[axis], body->box->max.v[axis]);
        if (body->sphere)
            extent.v[axis] =
                greater(extent.v[axis], fabs(body->sphere->center.v[axis]) + body->sphere->radius);
    }
    if (body->transform)
        extent = vec3_add(affine_reach(body->transform, extent), vec3_abs(body->transform->origin));
    return extent.v[0] + extent.v[1] + extent.v[2] + body->padding;
}

static inline vec3 bounds_point(const world_bounds *body, vec3 local)
{
    return body->transform ? affine_point(body->transform, local) : local;
}

/* The world centre of its box, else of its sphere. */
static ALWAYS_INLINE vec3 bounds_center(const world_bounds *body)
{
    assert(body->box || body->sphere);
    return bounds_point(body, body->box ? aabb_center(body->box) : body->sphere->center);
}

/* The world box around its box, else around its sphere, padding included. */
static ALWAYS_INLINE aabb bounds_world_box(const world_bounds *body)
{
    assert(body->box || body->sphere);
    aabb world;
    if (body->box) {
        world = body->transform ? affine_box(body->transform, body->box) : *body->box;
    } else {
        const affine *m = body->transform;
        vec3 half = {{1, 1, 1}};
        for (int k = 0; m && k < 3; k++)
            half.v[k] = vec3_length((vec3){{m->axis[0].v[k], m->axis[1].v[k], m->axis[2].v[k]}});
        world = aabb_around(bounds_center(body), vec3_scale(half, body->sphere->radius));
    }
    const vec3 padding = {{body->padding, body->padding, body->padding}};
    return (aabb){vec3_sub(world.min, padding), vec3_add(world.max, padding)};
}

#endif
