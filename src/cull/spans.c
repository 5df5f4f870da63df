#include "cull/spans.h"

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
    uint64_t *totals = allocate(part->filtered + 1 + LANES, sizeof *totals);
    if (!totals)
        return NULL;
    totals[0] = 0;
    for (size_t at = 0; at < part->filtered; at++)
        totals[at + 1] = totals[at] + summands[part->order[at]];
    return totals;
}

uint64_t spans_sum(const span_list *spans, const uint64_t *running_totals)
{
    enum { AHEAD = 8, PER_LINE = CACHE_LINE / sizeof(uint64_t) };
    uint64_t sum = 0;
    for (size_t i = 0; i < spans->count; i++) {
        const span coming = spans->of[min_size(i + AHEAD, spans->count - 1)];
        for (size_t lane = 0; lane <= LANES; lane += PER_LINE)
            __builtin_prefetch(
                &running_totals[coming.first + (coming.lanes == UINT32_MAX ? LANES : lane)]);
        /* Each run of lanes is the difference of the totals at its two ends. */
        const uint64_t *totals = running_totals + spans->of[i].first;
        uint32_t starts = spans->of[i].lanes & ~(spans->of[i].lanes << 1);
        uint32_t lasts = spans->of[i].lanes & ~(spans->of[i].lanes >> 1);
        while (starts)
            sum += totals[take_lowest(&lasts) + 1] - totals[take_lowest(&starts)];
    }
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
