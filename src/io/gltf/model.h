/* What is kept of a glTF file's elements, and the steps that fill it in. read.c runs the steps in
 * the order that they are declared in. An absent index is GLTF_NONE, and an absent part NULL. */
#ifndef FCULL_IO_GLTF_MODEL_H
#define FCULL_IO_GLTF_MODEL_H

#include "geometry/pose_bounds.h"
#include "io/gltf/document.h"
#include "scene/scene.h"

enum { MAX_NAME_BYTES = 1000 }; /* longer names are cut */

/* The accessors JOINTS_n and WEIGHTS_n. */
typedef struct {
    uint32_t joints, weights;
} gltf_influences;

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
    gltf_influences *influences;
    uint8_t influence_count; /* 0 if it has none, or they cannot be used */
    uint32_t number;         /* its place among all the mesh's primitives */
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
    size_t channel_count;  /* that drive any */
    uint32_t clip;         /* of those channels */
    uint32_t tracks;       /* of those that drive them all */
    size_t track_count;
} gltf_weights;

/* What a mesh's vertices tell, under certain ranges of morph weights. */
typedef struct {
    value_range *weights; /* those ranges */
    bool is_measured;     /* if not, nothing below means anything */
    aabb box;
    morph_target *targets;
    bool has_joints;   /* if not, the joints' boxes mean nothing */
    aabb *joint_boxes; /* around the vertices that each joint carries; some may be empty */
    size_t joint_count, joint_capacity;
} gltf_shape;

typedef struct gltf_mesh {
    gltf_primitive *primitives;
    size_t primitive_count;
    size_t target_count;
    gltf_weights weights;
    aabb box;           /* empty if it has no vertices */
    aabb *target_boxes; /* around each morph target's offsets */
    gltf_shape *shape;  /* for the last node that asked */
    double triangles;
    uint32_t scene_mesh; /* as in a primitive, but for all of them together */
    /* With the `primitives` load option, each primitive as a mesh of its own; else NULL. A part
     * owns only its target_boxes and shape. */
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
    vec3 rest_translation, rest_scale;
    uint32_t tracks[PROPERTY_COUNT];
    bool is_untimed; /* the tracks do not say where it is when */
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
    attachment *place;  /* it has this if it has `poses` */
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

/* What animations do to a number of a lens. */
typedef struct {
    bool is_driven;
    bool is_untimed; /* the tracks do not say what it is when */
    uint32_t tracks;
    value_range range; /* of their values, if it is driven */
} gltf_lens_animation;

/* A camera of the file, before a node poses it. */
typedef struct {
    bool is_read;
    bool is_unbounded; /* an extension may change it */
    bool is_perspective, has_far;
    bool has_open_width; /* it is orthographic, and its xmag means nothing */
    uint32_t name;
    char *fault;                                  /* why it cannot be used, or NULL */
    double yfov, aspect, xmag, ymag, znear, zfar; /* the aspect is 0 if it is open */
    gltf_lens_animation animated[LENS_NUMBER_COUNT];
} gltf_camera;

typedef struct {
    bool is_read;
    bool has_position, has_cone;
    uint32_t name;
    double range, cone_angle; /* the range is 0 if it has none */
    gltf_lens_animation animated[LENS_NUMBER_COUNT];
} gltf_light;

typedef struct {
    gltf_file file;
    fcull_scene *scene; /* that the file is added to */
    string_set names;   /* names and ids are numbers in this set; number 0 is the empty one */
    vec3 origin;        /* CESIUM_RTC: where the scene's origin lies in the world */

    /* The file's nodes, then a copy for each further place that one of them is drawn in. */
    gltf_node *nodes;
    size_t node_count, node_capacity;
    uint32_t *parents_first; /* the index of every node */

    gltf_mesh *meshes;
    gltf_skin *skins;
    gltf_camera *cameras;
    gltf_light *lights;
    bool *material_moves; /* for each material; NULL if no extension in use can move anything */

    uint8_t *material_surfaces; /* NULL unless the options ask for triangles */

    uint64_t narrowing_budget; /* like the file's, but running out only leaves bounds looser */
    mover_part *mover_parts;   /* see gltf_body */
    size_t mover_part_capacity;
    uint32_t *to_narrow; /* the movers for gltf_movers_narrow */
    size_t to_narrow_count, to_narrow_capacity;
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

/* A node's own morph weights, which may be none. */
static inline const gltf_weights *node_weights(const gltf_model *model, const gltf_node *node)
{
    static const gltf_weights none;
    const gltf_node_details *details = node_details(model, node);
    return details ? &details->weights : &none;
}

/* Every transform that a placed node has in the world. */
static inline pose_bounds node_poses(const gltf_node *node)
{
    return node->poses ? *node->poses : pose_bounds_of(&node->world);
}

/* Where a placed node is in the scene's timeline. */
static inline attachment node_place(const gltf_node *node)
{
    return node->place ? *node->place : (attachment){.node = NO_RIG_NODE, .offset = node->world};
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

/* animations.c: finds the range and the tracks of everything that an animation drives. */
bool gltf_animations_read(gltf_model *model);

/* meshes.c: makes the meshes' parts, if the load options ask for them. */
bool gltf_meshes_split(gltf_model *model);

/* nodes.c: takes every node's transform, and the bounds on its poses, to world space. */
bool gltf_nodes_place(gltf_model *model);

/* ids.c: gives each node an id for each of its roles. */
bool gltf_ids_choose(gltf_model *model);

/* objects.c and cameras.c: add to the scene. */
bool gltf_objects_add(gltf_model *model);
bool gltf_cameras_add(gltf_model *model);

/* resources.c: adds the materials and images, if the load options ask for them. */
bool gltf_resources_add(gltf_model *model, size_t first_object);

/* What the steps share. */

/* ids.c: reads an element's name, made fit to be part of an id. */
bool gltf_name_read(gltf_model *model, const cJSON *json, uint32_t *name);

/* lights.c: reads a light, unless it has been read. */
bool gltf_light_read(gltf_model *model, uint32_t index);

/* lights.c: narrows an endless volume to whatever a point or spot light reaches from one pose. */
void gltf_write_light_volume(const gltf_light *light, const affine *world, written_camera *written);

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

/* rig.c: bounds on every value that a node's own transform takes. */
trs_bounds gltf_bounds_of_ranges(const gltf_trs_ranges *ranges);

/* rig.c: gives a node that has its `poses` its `place`. `animation` may be NULL. */
bool gltf_rig_add(gltf_model *model, gltf_node *node, const gltf_node *parent, const affine *local,
                  const gltf_trs_ranges *animation);

/* rig.c: the same for a node that may have any of its poses at any time. */
bool gltf_rig_add_untimed(gltf_model *model, gltf_node *node);

/* meshes.c: the weights that a morph target may have on a node, and whether they are animated. */
value_range gltf_weight_range(const gltf_model *model, const gltf_node *node, size_t target,
                              bool *is_driven);

/* meshes.c: a morph target's weight on a node at rest. */
double gltf_rest_weight(const gltf_model *model, const gltf_node *node, size_t target);

/* vertices.c: takes that many elements from the narrowing budget. False if it has run out. */
bool gltf_spend_on_narrowing(gltf_model *model, uint64_t elements);

/* vertices.c: measures a node's mesh, or a part of it. The result lasts until the next call. NULL
 * without memory. */
const gltf_shape *gltf_shape_find(gltf_model *model, const gltf_node *node, gltf_mesh *mesh);
void gltf_shape_free(gltf_shape *shape);

/* skins.c: a skin, which is read if it has not been. NULL on an error. */
const gltf_skin *gltf_skin_get(gltf_model *model, uint32_t index);

/* How a node's mesh deforms and moves. The parts of `moving` lie in the model's `mover_parts`,
 * until the next call of gltf_body_find. */
typedef struct {
    aabb local;   /* under every morph weight */
    aabb skinned; /* in the world, in every pose of its skin if it has one */
    bool is_unbounded;
    mover moving;
} gltf_body;

/* movers.c: `mesh` is the node's, or a part of it, and has vertices. */
bool gltf_body_find(gltf_model *model, const gltf_node *node, gltf_mesh *mesh, gltf_body *body);

/* movers.c: makes the scene's last object a mover, if one clip moves it. `instance` may be NULL. */
bool gltf_mover_add(gltf_model *model, const gltf_node *node, const gltf_body *body,
                    const affine *instance);

/* movers.c: narrows the boxes of the file's movers, once all its objects are added. */
bool gltf_movers_narrow(gltf_model *model);

#endif
