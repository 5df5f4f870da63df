#include "tool/cli/json_arena.h"

#include <cjson/cJSON.h>
#include <stdalign.h>
#include <stdint.h>

#include "base/memory.h"

/* Memory is handed out from the current block, front to back. A block starts over once all of it
 * has come back, which is after each element of a scene. There are several, so that a value that
 * is kept for long ties up only its own. */
enum { BLOCK_SIZE = 1 << 16, BLOCK_COUNT = 8 };

static alignas(max_align_t) char blocks[BLOCK_COUNT][BLOCK_SIZE];
static size_t outstanding[BLOCK_COUNT]; /* allocations that have not come back */
static size_t current, used;

static bool move_to_a_free_block(void)
{
    for (size_t block = 0; block < BLOCK_COUNT; block++) {
        if (outstanding[block] == 0) {
            current = block;
            used = 0;
            return true;
        }
    }
    return false;
}

static void *take(size_t size)
{
    if (size >= BLOCK_SIZE)
        return allocate_bytes(size);
    if (size >= BLOCK_SIZE - used && !move_to_a_free_block())
        return allocate_bytes(size);
    void *memory = blocks[current] + used;
    used += divide_up(size, alignof(max_align_t)) * alignof(max_align_t);
    outstanding[current]++;
    return memory;
}

static void give_back(void *memory)
{
    const size_t block = ((uintptr_t)memory - (uintptr_t)blocks) / BLOCK_SIZE;
    if (block >= BLOCK_COUNT) {
        release(memory);
        return;
    }
    outstanding[block]--;
    if (block == current && outstanding[block] == 0)
        used = 0;
}

/* AddressSanitizer could not see a use after free inside a block. GCC and Clang announce it in
 * different ways. */
#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ADDRESS_SANITIZER true
#elif defined(__has_feature)
#define UNDER_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define UNDER_ADDRESS_SANITIZER false
#endif

void json_arena_install(void)
{
    if (!UNDER_ADDRESS_SANITIZER)
        cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = take, .free_fn = give_back});
}
