/* An octree of cubic cells. An object belongs to the cell that holds its centre, and a cell is
 * tested by the box around its objects, so none is listed twice or stuck near the root. */
#include "cull/index/tree.h"
#include "cull/strategy.h"

static bool build_octree(fcull_index *index)
{
    static const tree_shape shape = {split_into_cells, NODE_OBJECTS / 8, false, LANES / 2};
    return tree_build(index, &shape);
}

const strategy OCTREE_STRATEGY = {"octree", build_octree, true};
