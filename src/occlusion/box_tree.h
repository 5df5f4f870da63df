/* A tree of boxes with four children to a node, over a mesh's triangles or a scene's objects. */
#ifndef FCULL_OCCLUSION_BOX_TREE_H
#define FCULL_OCCLUSION_BOX_TREE_H

#include <stddef.h>

#include "geometry/vector.h"
#include "occlusion/float4.h"

/* No coordinate in a tree is larger, so that areas and their sums stay finite as floats. */
#define MAX_TREE_COORDINATE 1e14
#define MAX_BLOCKER_SIZE 1e30

enum { TREE_WIDTH = 4, MAX_TREE_DEPTH = 48 };

/* A child is a node's number, or an item's with this bit. */
#define TREE_LEAF 0x80000000u
#define NO_CHILD UINT32_MAX

typedef struct {
    float4 bounds[2][3]; /* low and high, by axis; an unused lane is empty */
    float4 blocker_size; /* the largest below each child, and so in falling order */
    uint32_t child[TREE_WIDTH];
} box_node;

typedef struct {
    box_node *nodes; /* the root is first, and a parent comes before its children */
    uint32_t node_count;
    aabb box;
    float blocker_size;
} box_tree;

typedef struct {
    /* The last lane of `high` is the item's blocker size: the length of the cross product of two
     * edges of its largest blocking face, or 0 if it cannot block. */
    float4 low, high;
    uint32_t number;
} box_item;

/* Builds a tree, and reorders the items. The same items always give the same tree. Returns false
 * without memory. Release `nodes` afterwards. */
bool box_tree_build(box_tree *tree, box_item *items, size_t count);

static inline aabb child_box(const box_node *node, unsigned lane)
{
    aabb box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = (double)node->bounds[0][axis][lane];
        box.max.v[axis] = (double)node->bounds[1][axis][lane];
    }
    return box;
}

#endif
