/* What the strategies' builders share. A builder only decides how to cut ranges of sorted objects
 * into children. Every function that returns false has run out of memory. */
#ifndef FCULL_CULL_SEGMENT_TREE_H
#define FCULL_CULL_SEGMENT_TREE_H

#include "cull/segment/morton.h"
#include "cull/segment/segment.h"

/* What to build a segment of. */
typedef struct {
    const uint32_t *members; /* NULL for the objects from 0 */
    size_t count;            /* at least 1 */
    unsigned threads;
} segment_source;

static inline uint32_t source_member(const segment_source *source, size_t i)
{
    return source->members ? source->members[i] : (uint32_t)i;
}

/* One node's children in the making. A child of up to LANES objects becomes a leaf. */
typedef struct {
    uint32_t first[LANES + 1];
    size_t count;
} child_ranges;

static inline child_ranges children_from(size_t begin)
{
    return (child_ranges){.first = {(uint32_t)begin}};
}

static inline size_t children_end(const child_ranges *children)
{
    return children->first[children->count];
}

/* Adds children of `size` objects each, until they reach `end`. */
void children_add(child_ranges *children, size_t end, size_t size);

typedef struct tree_builder tree_builder;

/* Cuts the range from children_end(children) to `end` into two or more children. The range has
 * more than `leaf_objects`, and its keys are not all equal. */
typedef void splitter(const tree_builder *builder, size_t end, child_ranges *children);

typedef struct {
    splitter *split;
    size_t leaf_objects; /* a range of up to this many is cut into leaves as it lies */
    bool two_axes;       /* as in morton_order */
    size_t unsorted_run; /* as in radix_options; at most LANES */
} tree_shape;

struct tree_builder {
    segment *part;
    const segment_source *source;
    const tree_shape *shape;
    morton_order order;
    size_t node_capacity;
};

/* Builds a tree with one root, in an empty segment. */
bool tree_build(segment *part, const segment_source *source, const tree_shape *shape);

/* For other structures: tree_begin sorts the objects, tree_add_node adds nodes of leaves, and
 * tree_finish fills them. Call it whatever happened; `ok` says whether all went well. */
bool tree_begin(tree_builder *builder, segment *part, const segment_source *source,
                const tree_shape *shape);
bool tree_add_node(tree_builder *builder, const child_ranges *children, uint32_t parent);
bool tree_finish(tree_builder *builder, bool ok);

/* Lists an object that no filter can stand for after the filtered ones, unless it is empty. */
void tree_add_unfiltered(segment *part, uint32_t object);

/* Cuts at the highest level whose cells divide the range; a cell of up to `leaf_objects` becomes
 * leaves. That makes an octree, or a quadtree with `two_axes`. */
splitter split_into_cells;

#endif
