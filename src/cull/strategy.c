#include "cull/strategy.h"

#include "base/choice.h"
#include "cull/index/filter_bounds.h"

const strategy SCALAR_STRATEGY = {"scalar", NULL, false};

const strategy *const STRATEGIES[STRATEGY_COUNT] = {
    &SCALAR_STRATEGY, &SIMD_STRATEGY, &OCTREE_STRATEGY,
    &BVH_STRATEGY,    &GRID_STRATEGY, &QUADTREE_STRATEGY,
};

const strategy *strategy_named(const char *name, fcull_error *error)
{
    const char *names[STRATEGY_COUNT];
    for (size_t i = 0; i < STRATEGY_COUNT; i++)
        names[i] = STRATEGIES[i]->name;
    const int chosen = choose("strategy", name, names, STRATEGY_COUNT, sizeof *names, error);
    return chosen < 0 ? NULL : STRATEGIES[chosen];
}

/* The thresholds are the "repaid" column of `fcull bench`, which varies little with the size. */
const strategy *strategy_for(const object_table *objects, size_t queries)
{
    const size_t repay_a_tree = objects->transform || has_distance_columns(objects) ? 96 : 48;
    /* Only for plain boxes is the flat build much cheaper than one scalar query. */
    if (objects->count < LANES / 4 || (queries == 1 && !is_plain_scene(objects)))
        return &SCALAR_STRATEGY;
    const bool many = queries == 0 || queries >= repay_a_tree;
    return many && objects->count > NODE_OBJECTS ? &BVH_STRATEGY : &SIMD_STRATEGY;
}
