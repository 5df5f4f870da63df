/* A segment is a compact copy of some objects' bounds, which the kernel filters: surely out, surely
 * in, or unsure. The unsure go to the verdict, so a segment can change the speed and never the
 * answer. An index starts as one segment, and gains more as objects are added.
 *
 * Every strategy but `scalar` builds the same parts:
 *
 *     nodes              [ root ]                   up to LANES children each
 *                       /        \
 *                 [ node ]      [ node ]
 *                 /   |   \       /   \
 *     blocks   leaf  leaf  leaf leaf  leaf          the boxes of up to LANES objects each
 *              |     |     |    |     |
 *     order    7 2 9|4 0 8|1 5|3 6 11|10 12|13 14   the object at each position
 *                                           \___/
 *                                           unfiltered: these always go to the verdict
 *
 * Each child of a node is one range of positions, so a child that is wholly inside a frustum is
 * listed by one copy. Each node has a space of its own: whole steps from its centre. Its children's
 * boxes, and its leaves' objects, are rounded outward to 16 bits in that space. So precision
 * follows the node's size, wherever in the world it is. */
#ifndef FCULL_CULL_SEGMENT_SEGMENT_H
#define FCULL_CULL_SEGMENT_SEGMENT_H

#include <stdalign.h>

#include "base/memory.h"
#include "scene/object_table.h"

enum {
    LANES = 32,
    NODE_OBJECTS = LANES * LANES, /* the most in one node's leaves */
    /* No box lies this many steps from its node's origin. With the kernel's other terms, that
     * keeps every sum within 16 bits. */
    STEP_LIMIT = 30000,
    /* A new node reaches this far, which leaves it a quarter to grow by as objects move. */
    STEPS_WHEN_BUILT = 24000,
    WEIGHT_OF_ONE = 32766, /* the kernel's fixed-point 1 for a plane's normal */
    GAP_LIMIT = 32700,     /* more than any margin, so a gap that is cut to it is never met */
    STREAM_AHEAD = 16,     /* blocks that a flat query prefetches */
    BLOCK_OVERRUN = STREAM_AHEAD + 4, /* blocks past the last, which it may read or prefetch */
    VECTOR_OVERRUN = 2 * LANES, /* entries past the end of a list, which vector code may touch */
};

/* The kernel keeps the high half of step times weight. Its margins are in the units that result. */
#define UNITS_PER_STEP (WEIGHT_OF_ONE / 65536.0)

#define NO_NODE UINT32_MAX

/* Boxes in steps: min x, y, z, then max x, y, z. Unused lanes are inside out. */
typedef struct {
    alignas(CACHE_LINE) int16_t column[6][LANES];
} box_block;

/* The gap of each object in a leaf (see filter_bounds.h), in the kernel's margin units. */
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
    uint32_t parent;           /* queries read nothing from here on */
    aabb bounds;
} node;

/* Layers and distances by position, each with VECTOR_OVERRUN. NULL where the scene has none. */
typedef struct {
    uint32_t *layers;
    float *center[3]; /* relative to `origin` */
    float *min_distance, *max_distance;
    bool has_min_distances; /* else that column need not be read */
    vec3 origin;
} rule_columns;

/* All zeros is empty. */
typedef struct {
    const object_table *objects;
    uint32_t *order;   /* with VECTOR_OVERRUN; NULL if each position is its object's number */
    size_t filtered;   /* positions in leaves */
    size_t unfiltered; /* positions after those, for objects that no filter can stand for */
    node *nodes;       /* the roots come first */
    size_t node_count, root_count;
    box_block *blocks;
    gap_block *gaps; /* NULL if every object is a plain box */
    size_t block_count;
    rule_columns rules;
    union packed_bounds *packed; /* by object, for the first `packed_count`; often NULL */
    size_t packed_count;

    /* Made when the first object changes. */
    uint8_t *vacant; /* the set of positions whose objects have left */
    size_t vacant_count;
    uint32_t *girth_limits; /* by block: how large the leaf's box may grow; 0 until it first does */
} segment;

static inline size_t segment_object(const segment *part, size_t position)
{
    return part->order ? part->order[position] : position;
}

/* A position set has a bit for each filtered position. It is read eight bytes at a time. */
static inline uint8_t *position_set_create(const segment *part)
{
    return allocate_zeroed(part->filtered / 8 + sizeof(uint64_t), 1);
}

/* A bit for each of the LANES positions from `first` that is in the set. */
static inline uint32_t positions_in(const uint8_t *set, size_t first)
{
    uint64_t bits;
    memcpy(&bits, set + first / 8, sizeof bits);
    return (uint32_t)(bits >> first % 8);
}

static inline void positions_add(uint8_t *set, size_t first, uint32_t lanes)
{
    uint64_t bits;
    memcpy(&bits, set + first / 8, sizeof bits);
    bits |= (uint64_t)lanes << first % 8;
    memcpy(set + first / 8, &bits, sizeof bits);
}

/* Frees what it holds, and leaves it empty. */
void segment_clear(segment *part);

/* Frees the packed bounds, for a segment whose queries will not use them. */
void segment_drop_packed(segment *part);

size_t segment_bytes(const segment *part);

void segment_visit_boxes(const segment *part,
                         void (*visit)(void *context, const fcull_index_box *box), void *context);

static inline size_t node_child_size(const node *parent, size_t child)
{
    return parent->first[child + 1] - parent->first[child];
}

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
