/* An index: the segments that one strategy has built of a scene's objects. */
#ifndef FCULL_CULL_INDEX_H
#define FCULL_CULL_INDEX_H

#include "cull/kernel/kernel.h"
#include "cull/strategies/strategy.h"

struct fcull_index {
    const object_table *objects;
    const strategy *strategy;
    const instruction_set *isa;
    unsigned threads;
    bool automatic; /* "auto" chose the strategy, and may choose again as the scene grows */
    size_t expected_queries;

    segment *segments; /* some may be empty, so that the others keep their numbers */
    size_t segment_count, segment_capacity;

    /* These are refit.c's. */
    struct object_address *addresses; /* by object; NULL until the first refit */
    size_t address_count;
    uint8_t refits;    /* how many there have been; it wraps */
    uint32_t *waiting; /* objects that need a new segment */
    size_t waiting_count, waiting_capacity;
};

/* Replaces all that the index holds with one segment of every object. On failure it is as it was.
 */
bool index_rebuild(fcull_index *index, const strategy *chosen, fcull_error *error);

#endif
