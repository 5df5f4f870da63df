#include "cull/segment/segment.h"

void segment_clear(segment *part)
{
    release(part->order);
    release(part->nodes);
    release(part->blocks);
    release(part->gaps);
    release(part->rules.layers);
    release(part->rules.max_distance); /* the start of all five columns of floats */
    release(part->packed);
    release(part->vacant);
    release(part->girth_limits);
    *part = (segment){.objects = part->objects};
}

void segment_drop_packed(segment *part)
{
    release(part->packed);
    part->packed = NULL;
    part->packed_count = 0;
}

size_t segment_bytes(const segment *part)
{
    size_t per_position = 0, per_block = sizeof(box_block);
    if (part->order)
        per_position += sizeof *part->order;
    if (part->rules.layers)
        per_position += sizeof *part->rules.layers;
    if (part->rules.max_distance)
        per_position += 5 * sizeof(float);
    if (part->gaps)
        per_block += sizeof(gap_block);
    return (part->filtered + part->unfiltered) * per_position + part->block_count * per_block +
           part->node_count * sizeof(node) + part->packed_count * CACHE_LINE;
}

/* The world box that a node holds for one of its children. */
static aabb node_child_box(const node *parent, unsigned child)
{
    aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = parent->origin.v[axis], scale = parent->steps_per_unit;
        box.min.v[axis] = origin + parent->children.column[axis][child] / scale;
        box.max.v[axis] = origin + parent->children.column[3 + axis][child] / scale;
    }
    return box;
}

static fcull_index_box public_box(aabb box, size_t level, size_t objects, bool is_leaf)
{
    fcull_index_box made = {.level = level, .objects = objects, .is_leaf = is_leaf};
    memcpy(made.min, box.min.v, sizeof made.min);
    memcpy(made.max, box.max.v, sizeof made.max);
    return made;
}

void segment_visit_boxes(const segment *part,
                         void (*visit)(void *context, const fcull_index_box *box), void *context)
{
    for (size_t i = 0; i < part->node_count; i++) {
        const node *at = &part->nodes[i];
        size_t level = 0;
        for (uint32_t above = at->parent; above != NO_NODE; above = part->nodes[above].parent)
            level++;
        const size_t objects = at->first[at->child_count] - at->first[0];
        const fcull_index_box whole = public_box(at->bounds, level, objects, false);
        visit(context, &whole);
        for (uint32_t leaves = at->leaves; leaves;) {
            const unsigned child = take_lowest(&leaves);
            const fcull_index_box leaf =
                public_box(node_child_box(at, child), level + 1, node_child_size(at, child), true);
            visit(context, &leaf);
        }
    }
}
