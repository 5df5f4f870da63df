/* An index is a compact copy of the bounds, which the kernel filters: surely out, surely in, or
 * unsure. The unsure go to the verdict, so an index can change the speed and never the answer.
 *
 * Every strategy but `scalar` has the same parts. Objects are put in an order, and cut into
 * leaves of up to LANES. A node has up to LANES children, each a leaf or a node and each a range
 * of that order. A node also has a frame: a grid of equal steps about its own centre, on which
 * its children's boxes and its leaves' objects are rounded outward to 16 bits. So precision
 * follows the node's size, wherever in the world it is. */
#ifndef FCULL_CULL_INDEX_INDEX_H
#define FCULL_CULL_INDEX_INDEX_H

#include <stdalign.h>

#include "base/memory.h"
#include "scene/scene.h"

enum {
    LANES = 32,
    NODE_OBJECTS = LANES * LANES, /* the most in one node's leaves */
    FRAME_FILLED = 24000,         /* steps from a frame's origin to its farthest box, when built */
    FRAME_LIMIT = 30000,          /* and after objects have moved */
    WEIGHT_OF_ONE = 32766,        /* the kernel's fixed-point 1 for a plane's normal */
    GAP_LIMIT = 32700,
    STREAM_AHEAD = 16, /* blocks that a flat query prefetches; twice as many pad their array */
    VECTOR_OVERRUN = 2 * LANES, /* entries past the end of a list, which vector code may touch */
};

/* The kernel keeps the high half of step times weight, and measures margins in what results. */
#define UNITS_PER_STEP (WEIGHT_OF_ONE / 65536.0)

#define NO_NODE UINT32_MAX

/* Boxes in steps: min x, y, z, then max x, y, z. Unused lanes are inside out. */
typedef struct {
    alignas(CACHE_LINE) int16_t column[6][LANES];
} box_block;

/* In margin units: how far each object's box may reach past a plane that the object does not. */
typedef struct {
    alignas(CACHE_LINE) int16_t lane[LANES];
} gap_block;

typedef struct {
    vec3 origin;
    double steps_per_unit;
    vec3 reach; /* from the origin to the farthest side of `bounds` */
    uint32_t child_count;
    uint32_t leaves; /* a bit for each child that is a leaf */
    box_block children;
    uint32_t link[LANES];      /* a leaf's block, or a node; nodes come after their parents */
    uint32_t first[LANES + 1]; /* child i is positions first[i] to first[i + 1] of the order */
    uint32_t parent;
    aabb bounds;
} node;

/* Layers and distances by position, each with VECTOR_OVERRUN. NULL where the scene has none. */
typedef struct {
    uint32_t *layers;
    float *center[3]; /* relative to `origin` */
    float *min_distance, *max_distance;
    vec3 origin;
} rule_columns;

typedef struct strategy strategy;
typedef struct instruction_set instruction_set;

struct fcull_index {
    const object_table *objects;
    const strategy *strategy;
    const instruction_set *isa;
    unsigned threads;

    /* The object at each position, with VECTOR_OVERRUN; NULL for scene order. Positions from
     * `filtered` on hold objects that no filter can stand for, which always go to the verdict. */
    uint32_t *order;
    size_t filtered;
    node *nodes; /* the roots come first */
    size_t node_count, root_count;
    box_block *blocks;
    gap_block *gaps; /* NULL if every object is a plain box */
    size_t block_count;
    rule_columns rules;
    struct lane_address *addresses; /* of each object; made by the first refit */
};

/* Bytes held. */
size_t index_size(const fcull_index *index);

/* Builds the same strategy afresh in place. On failure the index is as it was. */
bool index_rebuild(fcull_index *index, fcull_error *error);

struct fcull_scratch {
    uint32_t *visible; /* with VECTOR_OVERRUN, as vector stores run past the end */
    uint32_t *pending; /* nodes to visit: disjoint, with more than LANES objects each */
    size_t object_count;
    unsigned threads; /* that one `scalar` query may use */
};

static inline uint32_t low_bits(size_t count)
{
    return (uint32_t)(((uint64_t)1 << count) - 1);
}

/* Removes the lowest set bit and returns its number. */
static inline unsigned take_lowest(uint32_t *bits)
{
    const unsigned lowest = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

#endif
