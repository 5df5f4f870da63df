#include "cull/strategies/strategy.h"

#include "base/choice.h"
#include "cull/segment/filter_bounds.h"

enum { SCALAR, SIMD, OCTREE, BVH }; /* the rows that "auto" needs to name */

const strategy STRATEGIES[] = {
    [SCALAR] = {"scalar", STRATEGY_REFERENCE, NULL},
    [SIMD] = {"simd", STRATEGY_FLAT, build_flat},
    [OCTREE] = {"octree", STRATEGY_TREE, build_octree},
    [BVH] = {"bvh", STRATEGY_TREE, build_bvh},
    {"grid", STRATEGY_TREE, build_grid},
    {"quadtree", STRATEGY_TREE, build_quadtree},
};

const size_t STRATEGY_COUNT = COUNT_OF(STRATEGIES);

bool is_gpu_strategy(const char *name)
{
    return name && strcasecmp(name, GPU_STRATEGY) == 0;
}

const strategy *strategy_choose(const object_table *objects, const fcull_index_options *options,
                                fcull_error *error)
{
    if (means_auto(options->strategy))
        return strategy_for(objects, options->queries);
    const char *names[COUNT_OF(STRATEGIES) + 1] = {[COUNT_OF(STRATEGIES)] = GPU_STRATEGY};
    for (size_t i = 0; i < STRATEGY_COUNT; i++)
        names[i] = STRATEGIES[i].name;
    const int chosen = CHOOSE("strategy", options->strategy, names, error);
    if (chosen == (int)STRATEGY_COUNT) {
        (void)fail(error, "the gpu strategy is not an index; use fcull_culler_create");
        return NULL;
    }
    return chosen < 0 ? NULL : &STRATEGIES[chosen];
}

const strategy *strategy_for(const object_table *objects, size_t queries)
{
    /* Even the flat build takes as long as judging every object once. */
    if (objects->count < LANES / 4 || queries == 1)
        return &STRATEGIES[SCALAR];
    /* These are the "repaid" column of `fcull bench`, which varies little with the size. */
    const size_t repay_a_tree = objects->transform || has_distance_columns(objects) ? 96 : 48;
    const bool many = queries == 0 || queries >= repay_a_tree;
    return &STRATEGIES[many && objects->count > NODE_OBJECTS ? BVH : SIMD];
}

const strategy *strategy_after_build(const strategy *chosen, const segment *built)
{
    const bool has_inner_nodes = built->root_count < built->node_count;
    return chosen->kind == STRATEGY_FLAT && has_inner_nodes ? &STRATEGIES[BVH] : chosen;
}
