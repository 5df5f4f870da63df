/* What is kept of a glTF file's elements, and the steps that fill it in. read.c runs the steps in
 * the order that they are declared in. An absent index is GLTF_NONE, and an absent part NULL. */
#ifndef FCULL_IO_GLTF_MODEL_H
#define FCULL_IO_GLTF_MODEL_H

#include "io/gltf/document.h"
#include "io/gltf/pose_bounds.h"
#include "scene/scene.h"

enum { MAX_NAME_BYTES = 1000 }; /* longer names are cut */

/* The values that a number takes. It is empty if `low` exceeds `high`. */
typedef struct {
    double low, high;
} value_range;

#define EMPTY_RANGE ((value_range){HUGE_VAL, -HUGE_VAL})

static inline void range_include(value_range *range, double value)
{
    range->low = lesser(range->low, value);
    range->high = greater(range->high, value);
}

enum { MODE_TRIANGLES = 4, MODE_TRIANGLE_STRIP, MODE_TRIANGLE_FAN };

/* How many triangles a primitive of this mode makes of so many corners. */
static inline uint64_t gltf_triangle_count(unsigned mode, uint64_t corners)
{
    if (mode == MODE_TRIANGLES)
        return corners / 3;
    const bool shares_corners = mode == MODE_TRIANGLE_STRIP || mode == MODE_TRIANGLE_FAN;
    return shares_corners && corners > 2 ? corners - 2 : 0;
}

/* Only a primitive with positions is kept. Its members are indices of accessors, unless named. */
typedef struct {
    uint32_t positions, indices;
    uint32_t *target_positions; /* one for each morph target of the mesh */
    uint32_t number;            /* its place among all the mesh's primitives */
    double triangles;
    uint8_t mode; /* as glTF numbers them */
    bool is_draco;
    uint8_t surface;     /* see scene/meshes.h */
    uint32_t scene_mesh; /* once its triangles are read, their mesh's number plus one */
} gltf_primitive;

/* The weights of morph targets, as a mesh or a node gives them. */
typedef struct {
    double *rest; /* NULL if it states none; targets past the last have weight 0 */
    size_t rest_count;
    value_range *animated; /* one for each target; NULL if no animation drives any */
} gltf_weights;

typedef struct gltf_mesh {
    gltf_primitive *primitives;
    size_t primitive_count;
    size_t target_count;
    gltf_weights weights;
    aabb box;           /* empty if it has no vertices */
    aabb *target_boxes; /* around each morph target's offsets */
    double triangles;
    uint32_t scene_mesh; /* as in a primitive, but for all of them together */
    /* With the `primitives` load option, each primitive as a mesh of its own; else NULL. A part
     * owns only its target_boxes. */
    struct gltf_mesh *parts;
    uint32_t name;
    bool is_read;
    bool has_unskinned; /* some primitive has no joints */
    bool is_unbounded;  /* an extension may move its vertices */
} gltf_mesh;

typedef struct {
    vec3 translation, scale;
    double rotation[4];
} gltf_trs;

static inline affine gltf_compose_trs(const gltf_trs *trs)
{
    return affine_from_raw_trs(trs->translation, trs->rotation, trs->scale);
}

/* The values that an animated node's own translation, rotation and scale take. */
typedef struct {
    value_range translation[3], scale[3];
    double rest_rotation[4]; /* of unit length */
    double max_half_sine;    /* the sine of half the greatest angle from the rest rotation */
    double max_norm_error;   /* how far a quaternion's squared length is from 1 */
    bool turns_or_scales;
} gltf_trs_ranges;

/* EXT_mesh_gpu_instancing: indices of accessors. */
typedef struct {
    uint32_t translation, rotation, scale;
    uint32_t any_attribute; /* gives the count, even if the other three are absent */
} gltf_instancing;

/* The parts that few nodes have. */
typedef struct {
    gltf_instancing instancing;
    gltf_weights weights;
    gltf_trs_ranges *animation;
    uint32_t *levels; /* MSFT_lod: the nodes of its lower levels of detail */
    size_t level_count;
} gltf_node_details;

typedef enum { ROLE_OBJECT, ROLE_CAMERA, ROLE_LIGHT, ROLE_COUNT } node_role;

typedef struct {
    /* A file may have millions of nodes, so these share their memory. gltf_nodes_place replaces
     * the local transform with the one in the world. */
    union {
        gltf_trs trs;  /* local, unless it has a matrix */
        affine matrix; /* local */
        affine world;  /* at rest */
    };
    pose_bounds *poses; /* in the world, if it can be anywhere but at rest */
    gltf_node_details *details;
    uint32_t source; /* the node of the file that this is, or is a copy of */
    uint32_t parent, skin;
    uint32_t name;
    uint32_t carries[ROLE_COUNT]; /* its mesh, camera and light */
    uint32_t id[ROLE_COUNT];
    bool has_matrix : 1;
    bool in_scene : 1;
    bool is_level : 1;     /* a lower level of detail, whose `parent` is the first level */
    bool has_copies : 1;   /* it is in the scene more than once */
    bool is_unbounded : 1; /* an extension may move it; later also set on its descendants */
    bool may_vanish : 1;   /* it is not always drawn; later also set on its descendants */
} gltf_node;

typedef struct {
    uint32_t node;
    affine inverse_bind;
} gltf_joint;

typedef struct {
    gltf_joint *joints; /* NULL until it is read */
    size_t count;
    bool is_unbounded; /* a joint may be anywhere */
} gltf_skin;

/* A camera of the file, before a node poses it. */
typedef struct {
    bool is_read, is_animated;
    bool is_unbounded; /* an extension may change it */
    bool is_perspective, has_far;
    bool has_open_width; /* it is orthographic, and its xmag means nothing */
    uint32_t name;
    char *fault;                                  /* why it cannot be used, or NULL */
    double yfov, aspect, xmag, ymag, znear, zfar; /* the aspect is 0 if it is open */
} gltf_camera;

typedef struct {
    bool is_read, range_is_animated, cone_is_animated;
    bool has_position, has_cone;
    uint32_t name;
    double range, cone_angle; /* the range is 0 if it has none */
} gltf_light;

typedef struct {
    gltf_file file;
    string_set names; /* names and ids are numbers in this set; number 0 is the empty one */
    vec3 origin;      /* CESIUM_RTC: where the scene's origin lies in the world */

    /* The file's nodes, then a copy for each further place that one of them is drawn in. */
    gltf_node *nodes;
    size_t node_count, node_capacity;
    uint32_t *parents_first; /* the index of every node */

    gltf_mesh *meshes;
    gltf_skin *skins;
    gltf_camera *cameras;
    gltf_light *lights;
    bool *material_moves; /* for each material; NULL if no extension in use can move anything */

    /* These two are used only if the options ask for triangles. */
    uint8_t *material_surfaces;
    mesh_table *scene_meshes;
} gltf_model;

static inline bool node_has_role(const gltf_node *node, node_role role)
{
    return node->in_scene && node->carries[role] != GLTF_NONE;
}

/* The details of a node or of its copy, or NULL. */
static inline const gltf_node_details *node_details(const gltf_model *model, const gltf_node *node)
{
    return model->nodes[node->source].details;
}

/* Every transform that a placed node has in the world. */
static inline pose_bounds node_poses(const gltf_node *node)
{
    return node->poses ? *node->poses : pose_bounds_of(&node->world);
}

/* The pose of a camera or light without its scale. The line of sight is kept exactly, and up as
 * nearly as a shear allows. False if the scale leaves it no direction. */
static inline bool gltf_rigid_pose(const affine *world, affine *pose)
{
    return all_finite(world->origin.v, 3) &&
           affine_look(pose, world->origin, vec3_scale(world->axis[2], -1), world->axis[1]);
}

/* The steps. */

/* header.c: refuses a version or a required extension under which bounds could be wrong. */
bool gltf_header_check(gltf_file *file);

/* nodes.c: reads every node. */
bool gltf_nodes_read(gltf_model *model);

/* header.c: applies the top-level extensions, and finds the materials that move vertices. */
bool gltf_header_apply(gltf_model *model);

/* opacity.c: finds the materials and nodes that may not hide what is behind them. */
bool gltf_opacity_read(gltf_model *model);

/* hierarchy.c: checks that the nodes form trees, and finds those of the default scene. */
bool gltf_hierarchy_build(gltf_model *model);

/* meshes.c: reads and measures the meshes of the default scene. */
bool gltf_meshes_read(gltf_model *model);

/* cameras.c: reads the cameras and lights of the default scene. */
bool gltf_cameras_read(gltf_model *model);

/* animations.c: finds the range of everything that an animation drives. */
bool gltf_animations_read(gltf_model *model);

/* meshes.c: makes the meshes' parts, if the load options ask for them. */
bool gltf_meshes_split(gltf_model *model);

/* nodes.c: takes every node's transform, and the bounds on its poses, to world space. */
bool gltf_nodes_place(gltf_model *model);

/* ids.c: gives each node an id for each of its roles. */
bool gltf_ids_choose(gltf_model *model);

/* objects.c and cameras.c: add to the scene. */
bool gltf_objects_add(gltf_model *model, fcull_scene *scene);
bool gltf_cameras_add(gltf_model *model, fcull_scene *scene);

/* resources.c: adds the materials and images, if the load options ask for them. */
bool gltf_resources_add(gltf_model *model, fcull_scene *scene, size_t first_object);

/* What the steps share. */

/* ids.c: reads an element's name, made fit to be part of an id. */
bool gltf_name_read(gltf_model *model, const cJSON *json, uint32_t *name);

/* lights.c: reads a light, unless it has been read. */
bool gltf_light_read(gltf_model *model, uint32_t index);

/* lights.c: makes `written` a camera that keeps whatever a node's light reaches. */
bool gltf_write_light_volume(const gltf_model *model, const gltf_node *node,
                             written_camera *written);

/* lights.c: makes `written` a camera that keeps everything. */
bool gltf_write_endless_volume(written_camera *written, fcull_error *error);

/* meshes.c: reads the `weights` of a mesh or a node. */
bool gltf_weights_read(gltf_file *file, const cJSON *json, gltf_weights *weights);

/* meshes.c: the local box of a node's mesh, or of a part of it, under every morph weight. */
bool gltf_morphed_box(gltf_model *model, const gltf_node *node, const gltf_mesh *mesh, aabb *box);

/* nodes.c: a node's details, which are made if it has none. NULL without memory. */
gltf_node_details *gltf_node_add_details(gltf_model *model, uint32_t index);

/* nodes.c: a node's animated ranges, which start as its rest pose. NULL without memory. */
gltf_trs_ranges *gltf_node_add_animation(gltf_model *model, uint32_t index);

/* opacity.c: how a primitive's sides are drawn, under its material and all its variants. */
uint8_t gltf_primitive_surface(const gltf_model *model, const cJSON *primitive);

/* triangles.c: if the options ask for triangles, gives an object those of one of its node's
 * primitives, or with GLTF_NONE those of all. The object must have a transform, which places them.
 * `instance` is the part of that transform that comes from instancing. */
bool gltf_triangles_assign(gltf_model *model, const gltf_node *node, uint32_t primitive,
                           const affine *instance, size_t object);

/* skins.c: the world box of a mesh with this local box, in every pose of the skin. */
bool gltf_skinned_box(gltf_model *model, uint32_t index, const aabb *local, aabb *world);

#endif
