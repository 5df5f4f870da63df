/* A quadtree of square cells over the scene's two widest axes. As in the octree, a cell is
 * tested by the box around its objects, height included. */
#include "cull/strategies/builders.h"

bool build_quadtree(segment *part, const segment_source *source)
{
    static const tree_shape shape = {.split = split_into_cells,
                                     .leaf_objects = NODE_OBJECTS / 4,
                                     .two_axes = true,
                                     .unsorted_run = LANES / 2};
    return tree_build(part, source, &shape);
}
