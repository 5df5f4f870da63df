/* A scene as occlusion sees it: a tree over its objects, a tree over each mesh, and the part that
 * each object plays. It is the same for every view. */
#ifndef FCULL_OCCLUSION_WORLD_H
#define FCULL_OCCLUSION_WORLD_H

#include "occlusion/box_tree.h"
#include "scene/scene.h"

typedef enum {
    SHAPE_NONE,
    SHAPE_MESH,
    SHAPE_BOX,       /* its own, under its transform */
    SHAPE_WORLD_BOX, /* around all its bounds, padding included */
} object_shape;

#define NO_INVERSE UINT32_MAX

typedef struct {
    uint8_t drawn;    /* the shape that holds all it may draw; with none it is never hidden */
    uint8_t blocking; /* the shape that hides other objects */
    uint32_t inverse; /* NO_INVERSE if these shapes need no transform */
    uint32_t slot;    /* where it is in the tree: its node times TREE_WIDTH, plus its lane */
} placed_object;

typedef struct {
    affine to_local;    /* only its axes are used */
    double determinant; /* of the transform itself */
} inverse_transform;

#define NO_SLOT UINT32_MAX

struct fcull_occlusion {
    const fcull_scene *scene;
    placed_object *objects;
    inverse_transform *inverses;
    box_tree *mesh_trees; /* one that has no nodes cannot be used */
    size_t mesh_count;
    box_tree top;
    vec3 origin;          /* of the top tree's coordinates */
    uint32_t *node_slots; /* where each node of the top tree is in its parent, or NO_SLOT */
};

/* The number of the mesh of an object that has one. */
static inline uint32_t mesh_number(const fcull_occlusion *world, size_t object)
{
    return world->scene->meshes.uses[object].mesh - 1;
}

static inline vec3 triangle_corner(const mesh_triangle *triangle, int k)
{
    const float *corner = triangle->corners[k];
    return (vec3){{(double)corner[0], (double)corner[1], (double)corner[2]}};
}

/* vec3_cross without its care for cancellation, which costs a call for each product. */
static inline vec3 quick_cross(vec3 a, vec3 b)
{
    return (vec3){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                   a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

/* Points out of its front. Its length is twice the triangle's area. */
static inline vec3 triangle_normal(const mesh_triangle *triangle)
{
    const vec3 a = triangle_corner(triangle, 0);
    return quick_cross(vec3_sub(triangle_corner(triangle, 1), a),
                       vec3_sub(triangle_corner(triangle, 2), a));
}

/* The world box around some bounds, widened for rounding. */
aabb box_in_world(const world_bounds *bounds);

/* The same for an object that has bounds: its SHAPE_WORLD_BOX. */
aabb object_world_box(const object_table *objects, size_t object);

#endif
