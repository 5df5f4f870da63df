#include "cull/segment/tree.h"

#include <assert.h>

#include "base/memory.h"
#include "cull/segment/quantize.h"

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
    const keyed_value *items = builder->order.items;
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
    segment *part = builder->part;
    if (part->node_count < builder->node_capacity)
        return true;
    const size_t capacity = 2 * part->node_count + 2 * part->filtered / NODE_OBJECTS + 1;
    node *nodes = allocate(capacity, sizeof *nodes);
    if (!nodes)
        return false;
    if (part->nodes)
        memcpy(nodes, part->nodes, part->node_count * sizeof *nodes);
    release(part->nodes);
    part->nodes = nodes;
    builder->node_capacity = capacity;
    return true;
}

bool tree_add_node(tree_builder *builder, const child_ranges *children, uint32_t parent)
{
    if (!reserve_node(builder))
        return false;
    segment *part = builder->part;
    node *added = &part->nodes[part->node_count++];
    part->root_count += parent == NO_NODE;
    added->parent = parent;
    added->child_count = (uint32_t)children->count;
    added->leaves = 0;
    memcpy(added->first, children->first, sizeof added->first);
    for (size_t child = 0; child < children->count; child++) {
        if (children->first[child + 1] - children->first[child] <= LANES) {
            added->leaves |= 1U << child;
            added->link[child] = (uint32_t)part->block_count++;
        }
    }
    return true;
}

/* Many objects in one of the finest cells are in no useful order, so their leaves would all
 * overlap. This sorts each such crowd again, on a finer grid of its own. */
static void refine_crowds(const tree_builder *builder, size_t begin, size_t end)
{
    const keyed_value *items = builder->order.items;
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

/* Adds the node for a range of the sorted objects, and the nodes below it. */
static bool grow(tree_builder *builder, size_t begin, size_t end, uint32_t parent, int refinements)
{
    const keyed_value *items = builder->order.items;
    child_ranges children = children_from(begin);
    if (end - begin <= builder->shape->leaf_objects) {
        if (refinements < MAX_REFINEMENTS)
            refine_crowds(builder, begin, end);
        children_add(&children, end, LANES);
        return tree_add_node(builder, &children, parent);
    }
    if (!morton_differing_bits(items, begin, end) && refinements < MAX_REFINEMENTS) {
        /* They are all in one cell. If a finer grid does not part them, none will. */
        morton_sort(&builder->order, begin, end);
        refinements = morton_differing_bits(items, begin, end) ? refinements + 1 : MAX_REFINEMENTS;
    }
    if (morton_differing_bits(items, begin, end))
        builder->shape->split(builder, end, &children);
    else /* equal parts, each of whole leaves */
        children_add(&children, end, divide_up(end - begin, NODE_OBJECTS) * LANES);

    segment *part = builder->part;
    const uint32_t self = (uint32_t)part->node_count;
    if (!tree_add_node(builder, &children, parent))
        return false;
    for (uint32_t rest = low_bits(children.count) & ~part->nodes[self].leaves; rest;) {
        const unsigned child = take_lowest(&rest);
        part->nodes[self].link[child] = (uint32_t)part->node_count;
        if (!grow(builder, children.first[child], children.first[child + 1], self, refinements))
            return false;
    }
    return true;
}

bool tree_begin(tree_builder *builder, segment *part, const segment_source *source,
                const tree_shape *shape)
{
    const size_t count = source->count;
    *builder = (tree_builder){.part = part, .source = source, .shape = shape};
    morton_order *order = &builder->order;
    *order = (morton_order){
        .objects = part->objects,
        .two_axes = shape->two_axes,
        .items = allocate(2 * count, sizeof *order->items),
        .sorting = {.threads = source->threads,
                    .unsorted_run = shape->unsorted_run,
                    .counters =
                        allocate(radix_counter_count(count, source->threads), sizeof(uint32_t))},
    };
    if (!order->items || !order->sorting.counters)
        return false;
    if (part->objects->transform && !source->members) {
        part->packed = order->packed = allocate(count, sizeof *part->packed);
        if (!part->packed)
            return false;
        part->packed_count = count;
    }
    order->spare = order->items + count;
    for (size_t i = 0; i < count; i++)
        order->items[i].value = source_member(source, i);
    part->filtered = morton_sort(order, 0, count);
    order->is_packed = order->packed != NULL;
    return true;
}

void tree_add_unfiltered(segment *part, uint32_t object)
{
    if (!is_never_visible(part->objects->kind[object]))
        part->order[part->filtered + part->unfiltered++] = object;
}

static bool keep_order(const tree_builder *builder)
{
    segment *part = builder->part;
    const keyed_value *items = builder->order.items;
    const size_t count = builder->source->count, filtered = part->filtered;
    uint32_t *order = part->order = allocate(count + VECTOR_OVERRUN, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < filtered; i++)
        order[i] = items[i].value;
    memset(order + filtered, 0, (count - filtered + VECTOR_OVERRUN) * sizeof *order);
    for (size_t i = filtered; i < count; i++)
        tree_add_unfiltered(part, items[i].value);
    return true;
}

static bool has_oriented_boxes(const segment *part)
{
    for (size_t object = 0; object < part->packed_count; object++) {
        if (is_oriented(&part->packed[object]))
            return true;
    }
    return false;
}

bool tree_finish(tree_builder *builder, bool ok)
{
    if (ok)
        ok = keep_order(builder);
    release(builder->order.items);
    release(builder->order.sorting.counters);
    if (!ok || segment_quantize(builder->part, builder->source->threads) != QUANTIZED)
        return false;
    if (!has_oriented_boxes(builder->part)) /* the second filter knows no other shape */
        segment_drop_packed(builder->part);
    return true;
}

bool tree_build(segment *part, const segment_source *source, const tree_shape *shape)
{
    tree_builder builder;
    bool ok = tree_begin(&builder, part, source, shape);
    if (ok && part->filtered)
        ok = grow(&builder, 0, part->filtered, NO_NODE, 0);
    return tree_finish(&builder, ok);
}
