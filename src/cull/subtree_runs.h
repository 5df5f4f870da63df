/* Short cuts for sums and unions over many views. A tree lists each subtree that is wholly inside a
 * frustum as one run of its order. A run's sum is the difference of two running totals, and a run
 * that a union has met before needs no second look. Only the other objects are looked up. */
#ifndef FCULL_CULL_SUBTREE_RUNS_H
#define FCULL_CULL_SUBTREE_RUNS_H

#include "base/bitset.h"
#include "cull/kernel/kernel.h"

/* Entry p is the sum of the summands of the objects before position p. NULL without memory. */
uint64_t *runs_make_totals(const segment *part, const uint64_t *summands);

/* The sum of the listed objects' summands. `runs` must describe the list, or be empty. */
uint64_t runs_sum(const fcull_visible *visible, const run_list *runs, const uint64_t *summands,
                  const uint64_t *totals);

/* Adds the listed objects to `seen`. `covered` has a bit for each position, which is set once its
 * object is known to be in `seen`. */
void runs_unite(const fcull_visible *visible, const run_list *runs, bitset *seen,
                uint64_t *covered);

#endif
