#include "base/bitset.h"

#include "base/compiler.h"
#include "base/memory.h"

bool bitset_create(bitset *set, size_t size)
{
    const size_t word_count = divide_up(size, 64);
    uint64_t *words = allocate_zeroed(word_count + divide_up(word_count, 64), sizeof *words);
    *set = (bitset){words, words ? words + word_count : NULL, size};
    return words;
}

void bitset_free(bitset *set)
{
    release(set->words);
    *set = (bitset){0};
}

void bitset_add_all(bitset *set, const uint32_t *members, size_t count, const uint32_t *map)
{
    bitset local = *set;
    size_t done = 0;
    /* Reading several before storing any keeps the loads from waiting on the stores. */
    for (uint32_t batch[8]; done + COUNT_OF(batch) <= count; done += COUNT_OF(batch)) {
        for (size_t i = 0; i < COUNT_OF(batch); i++)
            batch[i] = map ? map[members[done + i]] : members[done + i];
        for (size_t i = 0; i < COUNT_OF(batch); i++)
            bitset_add(&local, batch[i]);
    }
    for (; done < count; done++)
        bitset_add(&local, map ? map[members[done]] : members[done]);
}

void bitset_invert(bitset *set)
{
    for (size_t w = 0; w * 64 < set->size; w++) {
        const size_t used = min_size(set->size - w * 64, 64);
        set->words[w] = ~set->words[w] & UINT64_MAX >> (64 - used);
        set->occupied[w / 64] |= (uint64_t)1 << w % 64;
    }
}

static ALWAYS_INLINE size_t drain(bitset *set, uint32_t *members)
{
    uint32_t *out = members;
    for (size_t group = 0; group * 4096 < set->size; group++) {
        for (uint64_t occupied = set->occupied[group]; occupied; occupied &= occupied - 1) {
            const size_t w = group * 64 + (size_t)__builtin_ctzll(occupied);
            uint64_t word = set->words[w];
            set->words[w] = 0;
            uint32_t *const end = out + __builtin_popcountll(word);
            /* Several at a time, whether or not they are there, spares a branch for each. */
            do {
                for (int i = 0; i < BITSET_DRAIN_OVERRUN; i++) {
                    *out++ =
                        (uint32_t)(w * 64) + (uint32_t)__builtin_ctzll(word | (uint64_t)1 << 63);
                    word &= word - 1;
                }
            } while (word);
            out = end;
        }
        set->occupied[group] = 0;
    }
    return (size_t)(out - members);
}

/* Such a CPU also counts bits in one instruction. */
static WITH_WIDE_VECTORS size_t drain_wide(bitset *set, uint32_t *members)
{
    return drain(set, members);
}

size_t bitset_drain(bitset *set, uint32_t *members)
{
    return CPU_HAS_WIDE_VECTORS ? drain_wide(set, members) : drain(set, members);
}
