/* Builds top down, splitting by the surface area heuristic over a few bins. */
#include "occlusion/box_tree.h"

#include <string.h>

#include "base/memory.h"

enum { BINS = 8 };

/* From this depth on, runs are simply halved. That takes at most 28 more levels. */
enum { HEURISTIC_DEPTH = MAX_TREE_DEPTH - 28 };

/* Some neighbouring items, and the box around them. */
typedef struct {
    float4 low, high;
    box_item *items;
    size_t count;
} item_run;

static item_run empty_run(box_item *items)
{
    return (item_run){.low = float4_all(HUGE_VALF), .high = float4_all(-HUGE_VALF), .items = items};
}

static void run_include(item_run *run, float4 low, float4 high, size_t count)
{
    run->low = float4_min(run->low, low);
    run->high = float4_max(run->high, high);
    run->count += count;
}

static item_run run_of(box_item *items, size_t count)
{
    item_run run = empty_run(items);
    for (size_t i = 0; i < count; i++)
        run_include(&run, items[i].low, items[i].high, 1);
    return run;
}

/* About how much work the run is for a random ray. It must not be empty. */
static float run_cost(const item_run *run)
{
    const float4 size = run->high - run->low;
    return (size[0] * size[1] + size[1] * size[2] + size[2] * size[0]) * (float)run->count;
}

/* Equal bins along one axis, over twice the items' centres. */
typedef struct {
    int axis;
    float start, scale;
} binning;

static int bin_of(const binning *bins, const box_item *item)
{
    return (int)((item->low[bins->axis] + item->high[bins->axis] - bins->start) * bins->scale);
}

/* Bins the axis along which the centres spread most. False if they all but coincide. */
static bool choose_binning(const item_run *run, binning *bins)
{
    item_run centers = empty_run(NULL);
    for (size_t i = 0; i < run->count; i++) {
        const float4 center = run->items[i].low + run->items[i].high;
        run_include(&centers, center, center, 1);
    }
    const float4 spread = centers.high - centers.low;
    const int axis =
        vec3_largest_axis((vec3){{(double)spread[0], (double)spread[1], (double)spread[2]}});
    if (spread[axis] < 1e-30F)
        return false;
    *bins =
        (binning){.axis = axis, .start = centers.low[axis], .scale = (BINS - 0.01F) / spread[axis]};
    return true;
}

/* Finds the cheapest two parts, and returns the first bin of the second. The first and the last bin
 * are never empty, so neither part is. */
static int choose_parts(const item_run *run, const binning *bins, item_run parts[2])
{
    item_run contents[BINS], from_bin[BINS];
    for (int b = 0; b < BINS; b++)
        contents[b] = empty_run(NULL);
    for (size_t i = 0; i < run->count; i++) {
        const box_item *item = &run->items[i];
        run_include(&contents[bin_of(bins, item)], item->low, item->high, 1);
    }
    item_run sum = empty_run(NULL);
    for (int b = BINS - 1; b > 0; b--) {
        run_include(&sum, contents[b].low, contents[b].high, contents[b].count);
        from_bin[b] = sum;
    }
    sum = empty_run(NULL);
    float least = 0;
    int best = 0;
    for (int b = 1; b < BINS; b++) {
        run_include(&sum, contents[b - 1].low, contents[b - 1].high, contents[b - 1].count);
        const float cost = run_cost(&sum) + run_cost(&from_bin[b]);
        if (!best || cost < least) {
            least = cost;
            best = b;
            parts[0] = sum;
        }
    }
    parts[1] = from_bin[best];
    return best;
}

static __attribute__((noinline)) void split_run(item_run run, int depth, item_run parts[2])
{
    binning bins;
    if (depth >= HEURISTIC_DEPTH || !choose_binning(&run, &bins)) {
        const size_t half = run.count / 2;
        parts[0] = run_of(run.items, half);
        parts[1] = run_of(run.items + half, run.count - half);
        return;
    }
    const int second_bin = choose_parts(&run, &bins, parts);
    /* Always swapping costs less than a branch that cannot be predicted. */
    size_t placed = 0;
    for (size_t i = 0; i < run.count; i++) {
        const box_item item = run.items[i];
        run.items[i] = run.items[placed];
        run.items[placed] = item;
        placed += bin_of(&bins, &item) < second_bin;
    }
    parts[0].items = run.items;
    parts[1].items = run.items + placed;
}

/* Divides a run among a node's children, and returns how many there are. */
static unsigned divide_run(const item_run *run, int depth, item_run children[TREE_WIDTH])
{
    if (run->count <= TREE_WIDTH) {
        for (size_t i = 0; i < run->count; i++)
            children[i] = run_of(run->items + i, 1);
        return (unsigned)run->count;
    }
    children[0] = *run;
    unsigned count = 1;
    for (; count < TREE_WIDTH; count++) {
        item_run *costliest = NULL; /* of those that do not fit in one node */
        for (unsigned i = 0; i < count; i++) {
            if (children[i].count <= TREE_WIDTH)
                continue;
            if (!costliest || run_cost(&children[i]) > run_cost(costliest))
                costliest = &children[i];
        }
        if (!costliest)
            break;
        item_run parts[2];
        split_run(*costliest, depth, parts);
        *costliest = parts[0];
        children[count] = parts[1];
    }
    return count;
}

static void sort_by_blocker_size(item_run *runs, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        const item_run moved = runs[i];
        unsigned at = i;
        for (; at > 0 && runs[at - 1].high[3] < moved.high[3]; at--)
            runs[at] = runs[at - 1];
        runs[at] = moved;
    }
}

/* Appends the node for a run and all below it. MAX_TREE_DEPTH bounds the recursion. */
static uint32_t build_node(box_tree *tree, const item_run *run, int depth)
{
    item_run children[TREE_WIDTH];
    const unsigned count = divide_run(run, depth, children);
    sort_by_blocker_size(children, count);
    const uint32_t number = tree->node_count++;
    box_node *node = &tree->nodes[number];
    for (unsigned lane = 0; lane < TREE_WIDTH; lane++) {
        const item_run child = lane < count ? children[lane] : empty_run(NULL);
        for (int axis = 0; axis < 3; axis++) {
            node->bounds[0][axis][lane] = child.low[axis];
            node->bounds[1][axis][lane] = child.high[axis];
        }
        node->blocker_size[lane] = child.count ? child.high[3] : 0;
        if (child.count > 1)
            node->child[lane] = build_node(tree, &children[lane], depth + 1);
        else
            node->child[lane] = child.count ? child.items->number | TREE_LEAF : NO_CHILD;
    }
    return number;
}

bool box_tree_build(box_tree *tree, box_item *items, size_t count)
{
    const item_run all = run_of(items, count);
    *tree = (box_tree){.blocker_size = count ? all.high[3] : 0};
    for (int axis = 0; axis < 3; axis++) {
        tree->box.min.v[axis] = (double)all.low[axis];
        tree->box.max.v[axis] = (double)all.high[axis];
    }
    /* Every node but a lone root has two children or more. Most have four, so the nodes are then
     * moved to memory of their real size. */
    box_node *roomy = allocate(max_size(count, 1), sizeof *roomy);
    if (!roomy)
        return false;
    tree->nodes = roomy;
    build_node(tree, &all, 0);
    tree->nodes = allocate(tree->node_count, sizeof *roomy);
    if (tree->nodes)
        memcpy(tree->nodes, roomy, tree->node_count * sizeof *roomy);
    release(roomy);
    return tree->nodes != NULL;
}
