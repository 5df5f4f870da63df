#include "tool/commands/cull/resources.h"

#include "base/error.h"
#include "base/memory.h"

bool resource_lister_make(resource_lister *lister, const fcull_scene *scene,
                          fcull_resource_kind kind, fcull_error *error)
{
    const size_t count = fcull_resource_count(scene, kind);
    *lister =
        (resource_lister){.scene = scene,
                          .kind = kind,
                          .with_other_uses = allocate(count, sizeof *lister->with_other_uses)};
    if (!lister->with_other_uses)
        return fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const fcull_resource resource = fcull_resource_describe(scene, kind, i);
        if (resource.other_uses)
            lister->with_other_uses[lister->other_use_count++] = i;
        if (!string_list_add(&lister->names, resource.name, error))
            return false;
    }
    return true;
}

void resource_lister_free(resource_lister *lister)
{
    string_list_free(&lister->names);
    release(lister->with_other_uses);
}

void resources_mark(const resource_lister *lister, const uint32_t *objects, size_t count,
                    bool for_inverting, bitset *needed)
{
    const uint32_t *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t length;
        const uint32_t *list =
            fcull_object_resources(lister->scene, objects[i], lister->kind, &length);
        if (list != previous) /* instances come in runs */
            bitset_add_all(needed, list, length, NULL);
        previous = list;
    }
    for (size_t i = 0; i < lister->other_use_count; i++) {
        const uint32_t number = lister->with_other_uses[i];
        const unsigned uses =
            fcull_resource_describe(lister->scene, lister->kind, number).other_uses;
        if (for_inverting || uses & FCULL_ALWAYS_NEEDED)
            bitset_add(needed, number);
    }
}
