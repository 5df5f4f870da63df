#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "fcull/base.h"

enum { HUGE_PAGE = 2 << 20 };

/* The host's allocator. All zeros means the C library's. */
static fcull_allocator host;

void fcull_set_allocator(const fcull_allocator *allocator)
{
    host = allocator ? *allocator : (fcull_allocator){0};
}

/* The limit leaves room to round a size up, or to double it. */
static bool too_large(size_t count, size_t size)
{
    return count > SIZE_MAX / 4 / size;
}

static size_t round_up(size_t size, size_t alignment)
{
    return divide_up(max_size(size, 1), alignment) * alignment;
}

/* Faulting in small pages costs more than building an index in them. */
static void *allocate_huge_pages(size_t size)
{
    void *memory = aligned_alloc(HUGE_PAGE, size);
#ifdef MADV_HUGEPAGE
    if (memory)
        madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

void *allocate(size_t count, size_t size)
{
    if (too_large(count, size))
        return NULL;
    const size_t bytes = round_up(count * size, CACHE_LINE);
    if (host.allocate)
        return host.allocate(host.context, bytes, CACHE_LINE);
    if (bytes >= HUGE_PAGE)
        return allocate_huge_pages(round_up(bytes, HUGE_PAGE));
    return aligned_alloc(CACHE_LINE, bytes);
}

void *allocate_zeroed(size_t count, size_t size)
{
    void *memory = allocate(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *allocate_bytes(size_t size)
{
    if (host.allocate)
        return host.allocate(host.context, round_up(size, alignof(max_align_t)),
                             alignof(max_align_t));
    return malloc(max_size(size, 1));
}

void release(void *memory)
{
    if (!host.allocate)
        free(memory);
    else if (memory)
        host.release(host.context, memory);
}

static void *reallocate(void *old, size_t old_size, size_t size)
{
    if (!host.allocate)
        return realloc(old, size);
    void *memory = allocate_bytes(size);
    if (memory && old) {
        memcpy(memory, old, old_size);
        release(old);
    }
    return memory;
}

bool grow_array(void *array, size_t *capacity, size_t needed, size_t size)
{
    const size_t count = max_size(max_size(needed, 2 * *capacity), 8);
    if (too_large(count, size))
        return false;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocate(items, *capacity * size, count * size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}
