#include "tool/cli/json_arena.h"

#include <cjson/cJSON.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"

/* It starts over whenever all that it gave out has come back: after each element of a scene. */
static alignas(max_align_t) char arena[1 << 16];
static size_t used, outstanding;

static void *take(size_t size)
{
    if (size >= sizeof arena - used)
        return malloc(size);
    void *memory = arena + used;
    used += divide_up(size, alignof(max_align_t)) * alignof(max_align_t);
    outstanding++;
    return memory;
}

static void give_back(void *memory)
{
    if ((uintptr_t)memory - (uintptr_t)arena >= sizeof arena)
        free(memory);
    else if (--outstanding == 0)
        used = 0;
}

void json_arena_install(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){take, give_back});
}
