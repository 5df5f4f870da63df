/* An octree of cubic cells. An object belongs to the cell that holds its centre, and a cell is
 * tested by the box around its objects, so none is listed twice or stuck near the root. */
#include "cull/strategies/builders.h"

bool build_octree(segment *part, const segment_source *source)
{
    static const tree_shape shape = {
        .split = split_into_cells, .leaf_objects = NODE_OBJECTS / 8, .unsorted_run = LANES / 2};
    return tree_build(part, source, &shape);
}
