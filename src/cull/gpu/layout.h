/* What the host and the shader share. Both include this file, so it holds only what C and GLSL
 * read alike. Every field has 32 bits, which makes the std430 layout the same as C's.
 *
 * A position is an object's place in the BVH. A slot is its place in the output: by draw, then by
 * object number. Each view of a batch has a mask with a bit for each slot, and the masks lie end
 * to end, so one number names a view and a slot together: a bit. */
#ifndef FCULL_CULL_GPU_LAYOUT_H
#define FCULL_CULL_GPU_LAYOUT_H

#ifdef GL_core_profile
#define int32_t int
#define uint32_t uint
#else
#include <stdint.h>
#endif

/* The passes, in the order that they run. */
#define PASS_CLEAR 0
#define PASS_NODES 1
#define PASS_LEAVES 2
#define PASS_UNFILTERED 3
#define PASS_ACCEPT 4
#define PASS_COUNT 5
#define PASS_SCAN 6
#define PASS_DRAWS 7
#define PASS_EMIT 8

#define GROUP_THREADS 128 /* the most that every device allows */
#define ROW_GROUPS 256    /* an axis may have only 65,535 groups, so a dispatch has rows */
#define TILE_WORDS 8      /* the words of a mask that are counted together */
#define SCAN_WIDTH 32     /* the sums of one level that make one sum of the next */
#define MAX_LEVELS 5      /* enough for the largest scene */

#define GPU_LANES 32
#define GPU_MAX_PLANES 32
#define GPU_MAX_VIEWS 128

/* high * 2^32 + low. Both halves are signed. */
struct gpu_wide {
    int32_t low, high;
};

/* mantissa * 2^(exponent - 62) */
struct gpu_real {
    int32_t low, high;
    int32_t exponent;
};

/* A point to 47 bits, as the sum of two. */
struct gpu_point {
    float coarse[3], fine[3];
};

#ifndef GL_core_profile
typedef struct gpu_wide gpu_wide;
typedef struct gpu_real gpu_real;
typedef struct gpu_point gpu_point;
typedef struct gpu_node gpu_node;
typedef struct gpu_rule gpu_rule;
typedef struct gpu_plane gpu_plane;
typedef struct gpu_view gpu_view;
typedef struct gpu_tallies gpu_tallies;
typedef struct gpu_draw gpu_draw;
typedef struct gpu_constants gpu_constants;
#endif

/* A node of the BVH that has leaves. */
struct gpu_node {
    gpu_wide origin[3]; /* in steps, times 2^24; an origin is within 2^36 steps of zero */
    gpu_real steps_per_unit;
    int32_t reach[3]; /* in steps, rounded up */
    gpu_point world_origin;
    float step_size; /* in world units; negative if the node is too far out for floats */
    uint32_t leaves, object_count;
    uint32_t block[GPU_LANES];     /* of each leaf */
    uint32_t first[GPU_LANES + 1]; /* leaf i is the positions from first[i] up to first[i + 1] */
};

/* The layers and distances at one position. */
struct gpu_rule {
    uint32_t layers;
    float center[3];
    float min_distance, max_distance;
};

struct gpu_plane {
    gpu_wide normal[3]; /* in margin units per step, times 2^62 */
    gpu_real offset;
    int32_t weight[3]; /* the normal in 16 bits */
};

#define VIEW_HAS_DISTANCES 1u /* the objects' own distances apply */
#define VIEW_HAS_BALL 2u      /* the camera has a max_distance */

struct gpu_view {
    uint32_t flags, layers, plane_count;
    float rule_eye[3], widest, narrowest; /* for the objects' distances */
    gpu_point eye;                        /* these three are the ball */
    float outer_radius, inner_radius;
    gpu_plane planes[GPU_MAX_PLANES];
};

/* The start of the queue's buffer. */
struct gpu_tallies {
    uint32_t groups[3]; /* of PASS_LEAVES */
    uint32_t queued;
    uint32_t unsure; /* it counts on when their list is full */
    uint32_t padding;
    uint32_t objects_tested[GPU_MAX_VIEWS];
};

/* A VkDrawIndexedIndirectCommand. */
struct gpu_draw {
    uint32_t index_count, instance_count, first_index;
    int32_t vertex_offset;
    uint32_t first_instance;
};

#define SCENE_HAS_GAPS 1u
#define SCENE_HAS_LAYERS 2u
#define SCENE_HAS_DRAWS 4u /* if not, an object's slot is its number */

/* The push constants. */
struct gpu_constants {
    uint32_t threads;
    uint32_t flags, node_count, filtered, unfiltered, draw_count;
    uint32_t mask_words;  /* of one view: whole tiles, with at least one bit to spare */
    uint32_t unsure_room; /* 0 keeps the unsure objects in place of listing them */
    uint32_t level_count, level_start[MAX_LEVELS + 1];
    uint32_t level;                  /* for PASS_SCAN */
    uint32_t first_word, first_rank; /* for PASS_EMIT: where its views start */
};

#endif
