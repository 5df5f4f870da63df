/* Short cuts for counts, sums and unions over many views, which need no list of objects. A query
 * can leave what its filters are sure of as spans (see kernel.h). Objects that are neighbours in
 * space are neighbours there, so a span is summed or united at once, and from nearby memory. */
#ifndef FCULL_CULL_SPANS_H
#define FCULL_CULL_SPANS_H

#include "base/bitset.h"
#include "cull/kernel/kernel.h"
#include "motion/movers.h"

/* The position set of the movers. NULL without memory. */
uint8_t *position_set_of_movers(const segment *part, const mover_table *movers);

/* Entry p is the sum of the summands of the objects before position p. NULL without memory. */
uint64_t *running_totals_create(const segment *part, const uint64_t *summands);

uint64_t spans_sum(const span_list *spans, const uint64_t *running_totals);

/* Adds the spans' positions to a set. */
void spans_unite(const span_list *spans, uint8_t *positions);

/* Empties a set of positions into a set of objects. */
void position_set_drain(const segment *part, uint8_t *positions, bitset *objects);

/* Writes the spans' objects. */
void spans_list(const span_list *spans, const segment *part, uint32_t *objects);

#endif
