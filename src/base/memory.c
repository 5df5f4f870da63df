#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static bool too_large(size_t count, size_t size)
{
    return count > SIZE_MAX / 4 / size;
}

void *allocate(size_t count, size_t size)
{
    if (too_large(count, size))
        return NULL;
    /* Faulting in small pages costs more than building an index in them. */
    const size_t alignment = count * size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    const size_t bytes = divide_up(max_size(count * size, 1), alignment) * alignment;
    void *memory = aligned_alloc(alignment, bytes);
#ifdef MADV_HUGEPAGE
    if (memory && alignment == HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void *allocate_zeroed(size_t count, size_t size)
{
    void *memory = allocate(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *allocate_bytes(size_t size)
{
    return malloc(max_size(size, 1));
}

void release(void *memory)
{
    free(memory);
}

bool grow_array(void *array, size_t *capacity, size_t needed, size_t size)
{
    const size_t count = max_size(max_size(needed, 2 * *capacity), 8);
    if (too_large(count, size))
        return false;
    void *items;
    memcpy(&items, array, sizeof items);
    items = realloc(items, count * size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}
