/* What builders share. A builder only decides how to cut ranges of sorted objects into children. */
#ifndef FCULL_CULL_INDEX_TREE_H
#define FCULL_CULL_INDEX_TREE_H

#include "cull/index/index.h"
#include "cull/index/morton.h"

/* One node's children in the making. A child of up to LANES objects becomes a leaf. */
typedef struct {
    uint32_t first[LANES + 1];
    size_t count;
} child_ranges;

static inline child_ranges children_from(size_t begin)
{
    return (child_ranges){{(uint32_t)begin}, 0};
}

static inline size_t children_end(const child_ranges *children)
{
    return children->first[children->count];
}

/* Adds children of `size` objects each, until they reach `end`. */
void children_add(child_ranges *children, size_t end, size_t size);

typedef struct tree_builder tree_builder;

/* Cuts the range from children_end(children) to `end` into two or more children. It has more than
 * `leaf_objects`, and its keys are not all equal. */
typedef void splitter(const tree_builder *builder, size_t end, child_ranges *children);

typedef struct {
    splitter *split;
    size_t leaf_objects; /* a range of up to this many is cut into leaves as it lies */
    bool two_axes;
    size_t unsorted_run; /* as in morton_order; at most LANES */
} tree_shape;

struct tree_builder {
    fcull_index *index;
    const tree_shape *shape;
    morton_order order;
    size_t node_capacity;
};

/* Builds a tree with one root. False means out of memory, here and below. */
bool tree_build(fcull_index *index, const tree_shape *shape);

/* For other structures: sort, add nodes of leaves, and finish whatever happened. */
bool tree_begin(tree_builder *builder, fcull_index *index, const tree_shape *shape);
bool tree_add_node(tree_builder *builder, const child_ranges *children, uint32_t parent);
bool tree_finish(tree_builder *builder, bool ok);

/* Cuts at the highest level whose cells divide the range; a cell of up to `leaf_objects` becomes
 * leaves. That makes an octree, or a quadtree with `two_axes`. */
splitter split_into_cells;

#endif
