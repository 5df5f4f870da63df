#include "cull/strategy.h"

#include "base/choice.h"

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

/* Per object, a scalar query costs more than the flat build, and the BVH's longer build is repaid
 * at about this many queries. Below one node's worth of objects it has nothing to prune. */
const strategy *strategy_for(size_t objects, size_t queries)
{
    enum { QUERIES_THAT_REPAY_A_TREE = 48 };
    if (objects < LANES / 4)
        return &SCALAR_STRATEGY;
    const bool many = queries == 0 || queries >= QUERIES_THAT_REPAY_A_TREE;
    return many && objects > NODE_OBJECTS ? &BVH_STRATEGY : &SIMD_STRATEGY;
}
