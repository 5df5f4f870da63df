/* A uniform grid of loose cells: an object belongs to the cell that holds its centre, and a cell
 * is tested by the box around its objects. Only occupied cells are kept. There is no hierarchy;
 * nodes are batches of cells that share a space, and a query visits them all. */
#include "cull/strategies/builders.h"

/* The finest level whose occupied cells hold half a leaf on average, as a shift of the keys. */
static unsigned cell_shift(const keyed_value *items, size_t count)
{
    size_t boundaries[33] = {0}; /* between neighbours, by the highest bit in which they differ */
    for (size_t i = 0; i + 1 < count; i++)
        boundaries[morton_differing_bits(items, i, i + 2)]++;
    size_t cells = 1;
    unsigned shift = MORTON_LEVELS * BITS_PER_LEVEL;
    for (unsigned bit = 32; bit > 0; bit--) {
        cells += boundaries[bit];
        if (cells > count / (LANES / 2))
            break;
        if ((bit - 1) % BITS_PER_LEVEL == 0)
            shift = bit - 1;
    }
    return shift;
}

static bool add_cells(tree_builder *builder)
{
    const keyed_value *items = builder->order.items;
    const size_t count = builder->part->filtered;
    const unsigned shift = cell_shift(items, count);
    for (size_t at = 0; at < count;) {
        child_ranges batch = children_from(at);
        while (at < count && batch.count < LANES) {
            at = morton_cell_end(items, at, min_size(at + LANES, count), shift);
            children_add(&batch, at, LANES);
        }
        if (!tree_add_node(builder, &batch, NO_NODE))
            return false;
    }
    return true;
}

bool build_grid(segment *part, const segment_source *source)
{
    static const tree_shape shape = {.unsorted_run = LANES / 4};
    tree_builder builder;
    const bool ok = tree_begin(&builder, part, source, &shape) && add_cells(&builder);
    return tree_finish(&builder, ok);
}
