/* A quadtree of square cells over the scene's two widest axes. As in the octree, a cell is
 * tested by the box around its objects, height included. */
#include "cull/index/tree.h"
#include "cull/strategy.h"

static bool build_quadtree(fcull_index *index)
{
    static const tree_shape shape = {split_into_cells, NODE_OBJECTS / 4, true, LANES / 2};
    return tree_build(index, &shape);
}

const strategy QUADTREE_STRATEGY = {"quadtree", build_quadtree, true};
