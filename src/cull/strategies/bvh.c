/* A wide bounding volume hierarchy. A node halves its fullest child at that child's highest
 * Morton bit, until it has LANES children or all are small enough for the tier below. */
#include "cull/strategies/builders.h"

/* The most objects that a child should have, in a node of `count`. Halving leaves children about
 * two thirds full, so the tiers are less than LANES times apart. */
static size_t tier_below(size_t count)
{
    size_t tier = NODE_OBJECTS;
    while (tier * (LANES / 2) < count)
        tier *= LANES / 2;
    return tier;
}

static void split_fullest(const tree_builder *builder, size_t end, child_ranges *children)
{
    const keyed_value *items = builder->order.items;
    const size_t tier = tier_below(end - children_end(children));
    uint32_t *first = children->first;
    children_add(children, end, end); /* start with one child that has them all */
    while (children->count < LANES) {
        size_t fullest = LANES, most = tier;
        for (size_t i = 0; i < children->count; i++) {
            if (first[i + 1] - first[i] > most &&
                morton_differing_bits(items, first[i], first[i + 1])) {
                fullest = i;
                most = first[i + 1] - first[i];
            }
        }
        if (fullest == LANES)
            return;
        const size_t from = first[fullest], to = first[fullest + 1];
        memmove(first + fullest + 2, first + fullest + 1,
                (children->count++ - fullest) * sizeof *first);
        first[fullest + 1] =
            (uint32_t)morton_cell_end(items, from, to, morton_differing_bits(items, from, to) - 1);
    }
}

bool build_bvh(segment *part, const segment_source *source)
{
    static const tree_shape shape = {
        .split = split_fullest, .leaf_objects = NODE_OBJECTS, .unsorted_run = LANES / 2};
    return tree_build(part, source, &shape);
}
