/* A set of small numbers. A second level of bits finds the occupied words, so that listing a
 * small set does not cost a scan of the whole. */
#ifndef FCULL_BASE_BITSET_H
#define FCULL_BASE_BITSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *words, *occupied;
    size_t size;
} bitset;

bool bitset_create(bitset *set, size_t size);
void bitset_free(bitset *set);

static inline void bitset_add(bitset *set, uint32_t member)
{
    set->words[member / 64] |= (uint64_t)1 << member % 64;
    set->occupied[member / 4096] |= (uint64_t)1 << member / 64 % 64;
}

static inline void bitset_remove(bitset *set, uint32_t member)
{
    set->words[member / 64] &= ~((uint64_t)1 << member % 64);
}

static inline bool bitset_has(const bitset *set, uint32_t member)
{
    return set->words[member / 64] >> member % 64 & 1;
}

/* Adds `map[member]` for each, or the members themselves if `map` is NULL. */
void bitset_add_all(bitset *set, const uint32_t *members, size_t count, const uint32_t *map);

void bitset_invert(bitset *set);

enum { BITSET_DRAIN_OVERRUN = 8 };

/* Empties the set into an ascending list, which needs BITSET_DRAIN_OVERRUN spare entries. */
size_t bitset_drain(bitset *set, uint32_t *members);

#endif
