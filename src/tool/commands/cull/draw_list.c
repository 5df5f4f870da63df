#include "tool/commands/cull/draw_list.h"

#include "base/error.h"
#include "base/memory.h"

static uint32_t asset_of(const draw_list *draws, uint32_t object)
{
    return draws->asset_of ? draws->asset_of[object] : object;
}

/* A counting sort, over only the assets that are seen. */
void draw_list_fill(draw_list *draws, const uint32_t *objects, size_t count)
{
    bitset_add_all(&draws->seen, objects, count, draws->asset_of);
    draws->count = bitset_drain(&draws->seen, draws->assets);
    for (size_t i = 0; i < count; i++)
        draws->tally[asset_of(draws, objects[i])]++;

    memset(draws->commands, 0, draws->count * COMMAND_WORDS * sizeof *draws->commands);
    uint32_t first = 0;
    for (size_t i = 0; i < draws->count; i++) {
        uint32_t *command = &draws->commands[i * COMMAND_WORDS];
        uint32_t *tally = &draws->tally[draws->assets[i]];
        command[COMMAND_INSTANCE_COUNT] = *tally;
        command[COMMAND_FIRST_INSTANCE] = first;
        *tally = first; /* from here on, where the asset's next instance goes */
        first += command[COMMAND_INSTANCE_COUNT];
    }

    for (size_t i = 0; i < count; i++)
        draws->instances[draws->tally[asset_of(draws, objects[i])]++] = objects[i];
    for (size_t i = 0; i < draws->count; i++)
        draws->tally[draws->assets[i]] = 0;
}

bool draw_lists_create(draw_lists *all, const fcull_scene *scene, size_t workers,
                       fcull_error *error)
{
    const size_t objects = fcull_object_count(scene);
    size_t assets = objects;
    if (fcull_scene_describe(scene).has_assets) {
        if (!partition_assets(&all->assets, scene, error))
            return false;
        assets = all->assets.classes.list.count;
    }
    all->lists = allocate_zeroed(workers, sizeof *all->lists);
    if (!all->lists)
        return fail_memory(error);
    all->count = workers;
    for (draw_list *own = all->lists; own < all->lists + workers; own++) {
        own->asset_of = all->assets.class_of;
        own->assets = allocate(assets + BITSET_DRAIN_OVERRUN, sizeof *own->assets);
        own->commands = allocate(assets * COMMAND_WORDS, sizeof *own->commands);
        own->instances = allocate(objects, sizeof *own->instances);
        own->tally = allocate_zeroed(assets, sizeof *own->tally);
        if (!own->assets || !own->commands || !own->instances || !own->tally ||
            !bitset_create(&own->seen, assets))
            return fail_memory(error);
    }
    return true;
}

void draw_lists_free(draw_lists *all)
{
    for (size_t i = 0; i < all->count; i++) {
        draw_list *own = &all->lists[i];
        release(own->assets);
        release(own->commands);
        release(own->instances);
        release(own->tally);
        bitset_free(&own->seen);
    }
    release(all->lists);
    partition_free(&all->assets);
}
