#include "cull/index/tree.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cull/index/fill.h"

/* How often a crowded cell may be given cells of its own. It bounds the depth and the work. */
enum { MAX_REFINEMENTS = 8 };

void children_add(child_ranges *children, size_t end, size_t size)
{
    while (children_end(children) < end) {
        assert(children->count < LANES);
        const size_t next = min_size(children_end(children) + size, end);
        children->first[++children->count] = (uint32_t)next;
    }
}

void split_into_cells(const tree_builder *builder, size_t end, child_ranges *children)
{
    const keyed_object *items = builder->order.items;
    const unsigned bits = morton_differing_bits(items, children_end(children), end);
    const unsigned shift = (bits - 1) / BITS_PER_LEVEL * BITS_PER_LEVEL;
    while (children_end(children) < end) {
        const size_t cell_end = morton_cell_end(items, children_end(children), end, shift);
        const size_t size = cell_end - children_end(children);
        children_add(children, cell_end, size <= builder->shape->leaf_objects ? LANES : size);
    }
}

/* Not RESERVE, which would not keep the nodes aligned. */
static bool reserve_node(tree_builder *builder)
{
    fcull_index *index = builder->index;
    if (index->node_count < builder->node_capacity)
        return true;
    const size_t capacity = 2 * index->node_count + 2 * index->filtered / NODE_OBJECTS + 1;
    node *nodes = allocate(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (index->nodes)
        memcpy(nodes, index->nodes, index->node_count * sizeof *nodes);
    release(index->nodes);
    index->nodes = nodes;
    builder->node_capacity = capacity;
    return true;
}

bool tree_add_node(tree_builder *builder, const child_ranges *children, uint32_t parent)
{
    if (!reserve_node(builder))
        return false;
    fcull_index *index = builder->index;
    node *added = &index->nodes[index->node_count++];
    index->root_count += parent == NO_NODE;
    added->parent = parent;
    added->child_count = (uint32_t)children->count;
    added->leaves = 0;
    memcpy(added->first, children->first, sizeof added->first);
    for (size_t child = 0; child < children->count; child++) {
        if (children->first[child + 1] - children->first[child] <= LANES) {
            added->leaves |= 1U << child;
            added->link[child] = (uint32_t)index->block_count++;
        }
    }
    return true;
}

/* Sorts crowded cells that lie across several leaves, which would otherwise all overlap. */
static void refine_crowds(const tree_builder *builder, size_t begin, size_t end)
{
    const keyed_object *items = builder->order.items;
    for (size_t at = begin; at + (size_t)2 * LANES < end; at += LANES) {
        const uint32_t key = items[at].key;
        if (items[at + (size_t)2 * LANES].key != key)
            continue;
        size_t first = at;
        while (first > begin && items[first - 1].key == key)
            first--;
        at = morton_cell_end(items, at, end, 0);
        morton_sort(&builder->order, first, at);
        begin = at;
    }
}

static bool grow(tree_builder *builder, size_t begin, size_t end, uint32_t parent, int refinements)
{
    const keyed_object *items = builder->order.items;
    child_ranges children = children_from(begin);
    if (end - begin <= builder->shape->leaf_objects) {
        if (refinements < MAX_REFINEMENTS)
            refine_crowds(builder, begin, end);
        children_add(&children, end, LANES);
        return tree_add_node(builder, &children, parent);
    }
    while (!morton_differing_bits(items, begin, end) && refinements < MAX_REFINEMENTS) {
        morton_sort(&builder->order, begin, end);
        refinements = morton_differing_bits(items, begin, end) ? refinements + 1 : MAX_REFINEMENTS;
    }
    if (morton_differing_bits(items, begin, end))
        builder->shape->split(builder, end, &children);
    else
        children_add(&children, end, divide_up(end - begin, NODE_OBJECTS) * LANES);

    fcull_index *index = builder->index;
    const uint32_t self = (uint32_t)index->node_count;
    if (!tree_add_node(builder, &children, parent))
        return false;
    for (uint32_t rest = low_bits(children.count) & ~index->nodes[self].leaves; rest;) {
        const unsigned child = take_lowest(&rest);
        index->nodes[self].link[child] = (uint32_t)index->node_count;
        if (!grow(builder, children.first[child], children.first[child + 1], self, refinements))
            return false;
    }
    return true;
}

bool tree_begin(tree_builder *builder, fcull_index *index, const tree_shape *shape)
{
    const size_t count = index->objects->count;
    keyed_object *items = allocate(2 * count, sizeof *items);
    *builder = (tree_builder){index,
                              shape,
                              {index->objects, index->threads, shape->two_axes, shape->unsorted_run,
                               items, items ? items + count : NULL},
                              0};
    if (!items)
        return false;
    for (size_t i = 0; i < count; i++)
        items[i].object = (uint32_t)i;
    index->filtered = morton_sort(&builder->order, 0, count);
    return true;
}

bool tree_finish(tree_builder *builder, bool ok)
{
    fcull_index *index = builder->index;
    const size_t count = index->objects->count;
    uint32_t *order = index->order = ok ? allocate(count + VECTOR_OVERRUN, sizeof *order) : NULL;
    if (order) {
        for (size_t i = 0; i < count; i++)
            order[i] = builder->order.items[i].object;
        memset(order + count, 0, VECTOR_OVERRUN * sizeof *order);
    }
    release(builder->order.items);
    return order && index_fill(index) == FILLED;
}

bool tree_build(fcull_index *index, const tree_shape *shape)
{
    tree_builder builder;
    const bool ok = tree_begin(&builder, index, shape) &&
                    (!index->filtered || grow(&builder, 0, index->filtered, NO_NODE, 0));
    return tree_finish(&builder, ok);
}
