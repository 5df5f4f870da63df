#include "tool/analysis/difference.h"

#include "base/memory.h"

bool difference_create(set_difference *difference, size_t size)
{
    *difference =
        (set_difference){.missing = allocate(size + BITSET_DRAIN_OVERRUN, sizeof(uint32_t))};
    return difference->missing && bitset_create(&difference->unmatched, size);
}

bool difference_find(set_difference *difference, const uint32_t *expected, size_t expected_count,
                     const uint32_t *found, size_t found_count)
{
    if (!RESERVE(difference->extra, difference->extra_capacity, found_count))
        return false;
    bitset unmatched = difference->unmatched;
    size_t extra_count = 0;
    bitset_add_all(&unmatched, expected, expected_count, NULL);
    for (size_t i = 0; i < found_count; i++) {
        if (found[i] < unmatched.size && bitset_has(&unmatched, found[i]))
            bitset_remove(&unmatched, found[i]);
        else
            difference->extra[extra_count++] = found[i];
    }
    difference->extra_count = extra_count;
    difference->missing_count = bitset_drain(&unmatched, difference->missing);
    return true;
}

void difference_excuse(set_difference *difference, const uint32_t *excused, size_t count)
{
    bitset *unmatched = &difference->unmatched;
    bitset_add_all(unmatched, difference->missing, difference->missing_count, NULL);
    for (size_t i = 0; i < count; i++) {
        if (excused[i] < unmatched->size)
            bitset_remove(unmatched, excused[i]);
    }
    difference->missing_count = bitset_drain(unmatched, difference->missing);
}

void difference_free(set_difference *difference)
{
    release(difference->missing);
    release(difference->extra);
    bitset_free(&difference->unmatched);
    *difference = (set_difference){0};
}
