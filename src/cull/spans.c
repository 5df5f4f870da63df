#include "cull/spans.h"

enum { SPANS_AT_ONCE = 64 };

uint8_t *position_set_of_movers(const segment *part, const mover_table *movers)
{
    uint8_t *positions = position_set_create(part);
    for (size_t at = 0; positions && at < part->filtered; at++) {
        if (movers_find(movers, part->order[at]))
            positions_add(positions, at, 1);
    }
    return positions;
}

uint64_t *running_totals_create(const segment *part, const uint64_t *summands)
{
    uint64_t *totals = allocate(part->filtered + 1, sizeof *totals);
    if (!totals)
        return NULL;
    totals[0] = 0;
    for (size_t at = 0; at < part->filtered; at++)
        totals[at + 1] = totals[at] + summands[part->order[at]];
    return totals;
}

/* Each run of positions is the difference of the totals at its two ends. The ends are listed first,
 * so that the loads of their totals overlap. */
static uint64_t sum_some(const span *spans, size_t count, const uint64_t *running_totals)
{
    uint32_t starts[SPANS_AT_ONCE * LANES / 2], ends[SPANS_AT_ONCE * LANES / 2];
    size_t runs = 0;
    for (const span *at = spans; at < spans + count; at++) {
        uint32_t firsts = at->lanes & ~(at->lanes << 1), lasts = at->lanes & ~(at->lanes >> 1);
        if (at->lanes == UINT32_MAX && runs && ends[runs - 1] == at->first) {
            ends[runs - 1] += LANES;
            continue;
        }
        for (; firsts; runs++) {
            starts[runs] = at->first + take_lowest(&firsts);
            ends[runs] = at->first + take_lowest(&lasts) + 1;
        }
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < runs; i++)
        sum += running_totals[ends[i]] - running_totals[starts[i]];
    return sum;
}

uint64_t spans_sum(const span_list *spans, const uint64_t *running_totals)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < spans->count; at += SPANS_AT_ONCE)
        sum += sum_some(spans->of + at, min_size(spans->count - at, SPANS_AT_ONCE), running_totals);
    return sum;
}

void spans_unite(const span_list *spans, uint8_t *positions)
{
    for (const span *at = spans->of; at < spans->of + spans->count; at++) {
        /* Most are there already, and a store would delay the load for the next span. */
        if (at->lanes & ~positions_in(positions, at->first))
            positions_add(positions, at->first, at->lanes);
    }
}

void position_set_drain(const segment *part, uint8_t *positions, bitset *objects)
{
    for (size_t first = 0; first < part->filtered; first += LANES) {
        for (uint32_t lanes = positions_in(positions, first); lanes;)
            bitset_add(objects, part->order[first + take_lowest(&lanes)]);
    }
    memset(positions, 0, divide_up(part->filtered, 8));
}

void spans_list(const span_list *spans, const segment *part, uint32_t *objects)
{
    for (const span *at = spans->of; at < spans->of + spans->count; at++) {
        for (uint32_t lanes = at->lanes; lanes;)
            *objects++ = part->order[at->first + take_lowest(&lanes)];
    }
}
