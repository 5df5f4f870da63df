/* The table of strategies. `verify`, `bench` and the tests run whatever is in it. */
#ifndef FCULL_CULL_STRATEGY_H
#define FCULL_CULL_STRATEGY_H

#include "cull/index/index.h"

struct strategy {
    const char *name;
    /* Fills in the index; false means out of memory. NULL for the reference, which has none. */
    bool (*build)(fcull_index *index);
    bool prunes; /* whether a query may skip or accept a node without testing its objects */
};

extern const strategy SCALAR_STRATEGY, SIMD_STRATEGY, OCTREE_STRATEGY, BVH_STRATEGY, GRID_STRATEGY,
    QUADTREE_STRATEGY;

enum { STRATEGY_COUNT = 6 };
extern const strategy *const STRATEGIES[STRATEGY_COUNT];

/* NULL, with an error that lists the names, if there is none. "auto" is not one of them. */
const strategy *strategy_named(const char *name, fcull_error *error);

/* The one expected to finish first, build included. 0 queries means many. */
const strategy *strategy_for(const object_table *objects, size_t queries);

#endif
