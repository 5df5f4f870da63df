#include "cull/segment/placing.h"

enum {
    GIRTH_GROWTH_PERCENT = 50, /* that a leaf may gain over its life */
    /* It may gain this many steps besides, so that a leaf of one small object lets it move. */
    GIRTH_GROWTH_STEPS = STEPS_WHEN_BUILT / 16,
    NODES_SEARCHED = 32, /* for a vacancy, before giving up */
};

bool segment_allow_changes(segment *part)
{
    if (!part->blocks) /* an empty segment holds no memory, so another may take its place */
        return true;
    if (!part->vacant)
        part->vacant = position_set_create(part);
    if (!part->girth_limits)
        part->girth_limits = allocate_zeroed(part->block_count, sizeof *part->girth_limits);
    return part->vacant && part->girth_limits;
}

static inline rounded_box block_load(const box_block *block, size_t lane)
{
    rounded_box box;
    for (int side = 0; side < 6; side++)
        box.side[side] = block->column[side][lane];
    return box;
}

static inline rounded_box box_union(rounded_box a, rounded_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        if (b.side[axis] < a.side[axis])
            a.side[axis] = b.side[axis];
        if (b.side[3 + axis] > a.side[3 + axis])
            a.side[3 + axis] = b.side[3 + axis];
    }
    return a;
}

/* Width plus height plus depth. How often a plane cuts a box goes with that. */
static inline uint32_t girth(rounded_box box)
{
    int sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += box.side[3 + axis] - box.side[axis];
    return (uint32_t)sum;
}

/* Grows a node and those above it to hold the box, if each one's space allows. The highest grows
 * first, so that every node stays within its parent whatever happens. */
static bool grow_node(segment *part, uint32_t number, const aabb *box)
{
    node *grown = &part->nodes[number];
    if (aabb_holds(&grown->bounds, box))
        return true;
    if (!node_space_holds(grown, box))
        return false;
    if (grown->parent != NO_NODE && !grow_node(part, grown->parent, box))
        return false;
    aabb bounds = grown->bounds;
    aabb_include(&bounds, box);
    node_set_bounds(grown, &bounds);
    if (grown->parent == NO_NODE)
        return true;
    node *parent = &part->nodes[grown->parent];
    unsigned child = 0;
    while (parent->first[child] != grown->first[0])
        child++;
    block_store(&parent->children, child, round_box(&bounds, parent));
    return true;
}

bool segment_grow_leaf(segment *part, lane_address at, aabb box)
{
    node *parent = &part->nodes[at.node];
    const rounded_box rounded = round_box(&box, parent);
    const rounded_box before = block_load(&parent->children, at.child);
    const rounded_box after = box_union(before, rounded);
    uint32_t *limit = &part->girth_limits[parent->link[at.child]];
    if (!*limit)
        *limit = girth(before) * (100 + GIRTH_GROWTH_PERCENT) / 100 + GIRTH_GROWTH_STEPS;
    if (girth(after) > *limit || !grow_node(part, at.node, &box))
        return false;
    block_store(&parent->children, at.child, after);
    return true;
}

static size_t position_of(const segment *part, lane_address at)
{
    return part->nodes[at.node].first[at.child] + at.lane;
}

void segment_vacate(segment *part, lane_address at)
{
    positions_add(part->vacant, position_of(part, at), 1);
    part->vacant_count++;
}

typedef struct {
    segment *part;
    uint32_t object;
    const filter_bounds *bounds;
    size_t nodes_left;
    lane_address filled;
} vacancy_search;

/* How many steps of girth each child would gain by holding the box. This form vectorises. */
static void find_growths(const node *parent, rounded_box box, int32_t growths[LANES])
{
    memset(growths, 0, LANES * sizeof *growths);
    for (int axis = 0; axis < 3; axis++) {
        for (int child = 0; child < LANES; child++) {
            const int32_t below = parent->children.column[axis][child] - box.side[axis];
            const int32_t above = box.side[3 + axis] - parent->children.column[3 + axis][child];
            growths[child] += (below > 0 ? below : 0) + (above > 0 ? above : 0);
        }
    }
}

/* Tries the leaf of this node that has a vacancy and would grow least. */
static bool fill_in_leaves(vacancy_search *search, uint32_t number, const int32_t growths[LANES])
{
    segment *part = search->part;
    const node *parent = &part->nodes[number];
    int32_t least = INT32_MAX;
    for (uint32_t leaves = parent->leaves; leaves;) {
        const unsigned child = take_lowest(&leaves);
        if (growths[child] >= least)
            continue;
        uint32_t lanes = positions_in(part->vacant, parent->first[child]) &
                         low_bits(node_child_size(parent, child));
        if (lanes) {
            least = growths[child];
            search->filled = (lane_address){number, (uint8_t)child, (uint8_t)take_lowest(&lanes)};
        }
    }
    return least < INT32_MAX && segment_place(part, search->filled, search->object, search->bounds);
}

/* Goes down through the nodes that hold the object's centre. */
static bool fill_below(vacancy_search *search, uint32_t number)
{
    const node *parent = &search->part->nodes[number];
    if (!search->nodes_left)
        return false;
    search->nodes_left--;
    const vec3 center = aabb_center(&search->bounds->box);
    const aabb point = {center, center};
    if (!node_space_holds(parent, &point))
        return false;
    int32_t growths[LANES];
    find_growths(parent, round_box(&point, parent), growths);
    if (fill_in_leaves(search, number, growths))
        return true;
    for (uint32_t inner = low_bits(parent->child_count) & ~parent->leaves; inner;) {
        const unsigned child = take_lowest(&inner);
        if (growths[child] == 0 && fill_below(search, parent->link[child]))
            return true;
    }
    return false;
}

bool segment_fill_vacancy(segment *part, uint32_t object, const filter_bounds *bounds,
                          lane_address *filled)
{
    if (!part->vacant_count || !part->order)
        return false;
    vacancy_search search = {
        .part = part, .object = object, .bounds = bounds, .nodes_left = NODES_SEARCHED};
    for (uint32_t root = 0; root < part->root_count && search.nodes_left; root++) {
        if (!fill_below(&search, root))
            continue;
        const size_t position = position_of(part, search.filled);
        part->order[position] = object;
        part->vacant[position / 8] &= (uint8_t) ~(1U << position % 8);
        part->vacant_count--;
        *filled = search.filled;
        return true;
    }
    return false;
}
