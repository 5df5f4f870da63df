/* The table of strategies. `verify`, `bench` and the tests run whatever is in it. */
#ifndef FCULL_CULL_STRATEGIES_STRATEGY_H
#define FCULL_CULL_STRATEGIES_STRATEGY_H

#include "cull/strategies/builders.h"

/* In order of how much they build. */
typedef enum {
    STRATEGY_REFERENCE, /* builds nothing, and asks the verdict about every object */
    STRATEGY_FLAT,      /* filters every object */
    STRATEGY_TREE,      /* skips or accepts whole nodes */
} strategy_kind;

typedef struct {
    const char *name;
    strategy_kind kind;
    segment_builder *build; /* NULL for the reference */
} strategy;

/* The reference comes first. */
extern const strategy STRATEGIES[];
extern const size_t STRATEGY_COUNT;

/* The one strategy that is not an index, and so not in the table. */
#define GPU_STRATEGY "gpu"
bool is_gpu_strategy(const char *name);

/* The one that the options name. For "auto", the one expected to finish first, build included.
 * NULL, with an error that lists the names, if there is none. */
const strategy *strategy_choose(const object_table *objects, const fcull_index_options *options,
                                fcull_error *error);

/* What "auto" means for a scene and that many queries; 0 queries means many. */
const strategy *strategy_for(const object_table *objects, size_t queries);

/* What "auto" goes on to, once a segment is built. A flat build sometimes has to make a BVH, and it
 * would be a waste not to use it. */
const strategy *strategy_after_build(const strategy *chosen, const segment *built);

#endif
