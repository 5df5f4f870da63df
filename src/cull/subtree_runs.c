#include "cull/subtree_runs.h"

uint64_t *runs_make_totals(const segment *part, const uint64_t *summands)
{
    uint64_t *totals = allocate(part->filtered + 1, sizeof *totals);
    if (!totals)
        return NULL;
    totals[0] = 0;
    for (size_t position = 0; position < part->filtered; position++)
        totals[position + 1] = totals[position] + summands[segment_object(part, position)];
    return totals;
}

static uint64_t sum_listed(const uint32_t *objects, size_t begin, size_t end,
                           const uint64_t *summands)
{
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++)
        sum += summands[objects[i]];
    return sum;
}

uint64_t runs_sum(const fcull_visible *visible, const run_list *runs, const uint64_t *summands,
                  const uint64_t *totals)
{
    uint64_t sum = 0;
    size_t done = 0;
    for (const listed_run *run = runs->of; run < runs->of + runs->count; run++) {
        sum += sum_listed(visible->objects, done, run->at, summands);
        sum += totals[run->first + run->count] - totals[run->first];
        done = run->at + run->count;
    }
    return sum + sum_listed(visible->objects, done, visible->count, summands);
}

/* Sets the bits from `first` up to `end`. Returns whether all were set already. */
static bool cover(uint64_t *covered, size_t first, size_t end)
{
    uint64_t missing = 0;
    for (size_t word = first / 64; word * 64 < end; word++) {
        uint64_t bits = UINT64_MAX;
        if (word == first / 64)
            bits <<= first % 64;
        if (word == end / 64)
            bits &= ~(UINT64_MAX << end % 64);
        missing |= bits & ~covered[word];
        covered[word] |= bits;
    }
    return !missing;
}

void runs_unite(const fcull_visible *visible, const run_list *runs, bitset *seen, uint64_t *covered)
{
    size_t done = 0;
    for (const listed_run *run = runs->of; run < runs->of + runs->count; run++) {
        if (!cover(covered, run->first, run->first + run->count))
            continue;
        bitset_add_all(seen, visible->objects + done, run->at - done, NULL);
        done = run->at + run->count;
    }
    bitset_add_all(seen, visible->objects + done, visible->count - done, NULL);
}
