/* What is kept of a glTF file's elements, and the steps that fill it in. read.c runs them in the
 * order given here. */
#ifndef FCULL_IO_GLTF_MODEL_H
#define FCULL_IO_GLTF_MODEL_H

#include "io/gltf/document.h"
#include "io/gltf/pose_bounds.h"
#include "scene/scene.h"

/* The values that a number takes. */
typedef struct {
    double low, high;
} range;

#define EMPTY_RANGE ((range){HUGE_VAL, -HUGE_VAL})

static inline void range_include(range *values, double value)
{
    *values = (range){lesser(values->low, value), greater(values->high, value)};
}

typedef struct {
    bool is_read;
    bool has_unskinned; /* some primitive has no joints */
    bool weights_animated;
    uint32_t name;
    double triangles;
    aabb box; /* empty if it has no vertices */
    size_t target_count;
    aabb *targets; /* around each morph target's offsets */
    range *weights;
} gltf_mesh;

/* The values that an animated node's own translation, rotation and scale take. */
typedef struct {
    range translation[3], scale[3];
    double rotation[4];        /* at rest, and of unit length */
    double turn;               /* the sine of half the greatest angle from there */
    double flaw;               /* how far a quaternion's squared length is from 1 */
    bool has_matrix, reshaped; /* reshaped: rotation or scale is animated */
} gltf_motion;

typedef enum { ROLE_OBJECT, ROLE_CAMERA, ROLE_LIGHT, ROLE_COUNT } node_role;

typedef struct {
    uint32_t translation, rotation, scale; /* accessors */
    uint32_t counted_by;                   /* any of its attributes */
    uint64_t count;
} gltf_instances;

/* An absent index is GLTF_NONE, and an absent part NULL. */
typedef struct {
    affine rest; /* local as read; in the world after gltf_nodes_place */
    uint32_t parent, skin;
    uint32_t name;
    uint32_t carries[ROLE_COUNT]; /* its mesh, camera and light */
    uint32_t id[ROLE_COUNT];
    bool in_scene, has_own_weights;
    gltf_instances *instances;
    range *weights; /* besides its mesh's, or in their place if it has its own */
    gltf_motion *motion;
    sweep *moves; /* in the world, if it or an ancestor is animated */
} gltf_node;

typedef struct {
    uint32_t node;
    affine inverse_bind;
} gltf_joint;

typedef struct {
    gltf_joint *joints; /* NULL until it is read */
    size_t count;
} gltf_skin;

typedef struct {
    bool range_animated, cone_animated;
} gltf_light;

typedef struct {
    gltf_file file;
    const fcull_load_options *options;
    string_set names; /* what names and ids are numbers in; the first is empty */
    gltf_node *nodes;
    uint32_t *parents_first; /* every node */
    gltf_mesh *meshes;
    gltf_skin *skins;
    gltf_light *lights;
    bool *lens_animated; /* for each camera */
} gltf_model;

static inline bool node_has_role(const gltf_node *node, node_role role)
{
    return node->in_scene && node->carries[role] != GLTF_NONE;
}

static inline sweep node_sweep(const gltf_node *node)
{
    return node->moves ? *node->moves : sweep_of(&node->rest);
}

/* extensions.c: refuses a version or required extension under which bounds could be wrong. */
bool gltf_check_support(gltf_model *model);

/* nodes.c: reads every node, checks that they form trees, and marks the default scene. */
bool gltf_nodes_read(gltf_model *model);

/* Gives the node a motion that holds its rest pose, unless it has one. */
bool gltf_node_start_motion(gltf_model *model, uint32_t index);

/* Translation, rotation and scale as renderers compose them, without normalising the rotation. */
affine gltf_compose_trs(vec3 translation, const double rotation[4], vec3 scale);

/* meshes.c: reads the meshes of the default scene, and its nodes' own morph weights. */
bool gltf_meshes_read(gltf_model *model);

/* Gives a node with a mesh empty ranges of weights, unless it has some. */
bool gltf_node_start_weights(gltf_model *model, gltf_node *node);

/* The local box of a node's mesh under every weight that it takes. */
bool gltf_morphed_box(gltf_model *model, const gltf_node *node, aabb *box);

/* animations.c: widens motions and weights to hold every animation. */
bool gltf_animations_read(gltf_model *model);

/* nodes.c: takes rest poses and motions to world space. */
bool gltf_nodes_place(gltf_model *model);

/* ids.c: gives each node an id for each of its roles. */
bool gltf_ids_choose(gltf_model *model);

/* An element's name, made fit to be part of an id. */
bool gltf_name_read(gltf_model *model, const cJSON *json, uint32_t *name);

/* skins.c: the world box of a mesh with this local box, in every pose of the skin. */
bool gltf_skinned_box(gltf_model *model, uint32_t index, const aabb *local, aabb *world);

/* objects.c and cameras.c: add to the scene. */
bool gltf_objects_add(gltf_model *model, object_table *objects);
bool gltf_cameras_add(gltf_model *model, fcull_scene *scene);

/* For a gltf_reader that needs more than the file. */
typedef struct {
    gltf_model *model;
    uint32_t index;
} model_element;

static inline bool gltf_read_into(gltf_model *model, gltf_list list, uint32_t index,
                                  gltf_reader *read)
{
    return gltf_read(&model->file, list, index, read, &(model_element){model, index});
}

#endif
