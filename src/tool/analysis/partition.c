#include "tool/analysis/partition.h"

#include "base/error.h"
#include "base/memory.h"

/* `things` is NULL for all of them. */
static bool sort_into_classes(partition *sorted, const fcull_scene *scene, const uint32_t *things,
                              size_t count, fcull_text (*class_name)(const fcull_scene *, size_t),
                              fcull_error *error)
{
    *sorted = (partition){.class_of = allocate(count, sizeof *sorted->class_of)};
    if (!sorted->class_of)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (!string_set_intern(&sorted->classes, class_name(scene, things ? things[i] : i),
                               &sorted->class_of[i], error))
            return false;
    }
    return true;
}

bool partition_assets(partition *assets, const fcull_scene *scene, fcull_error *error)
{
    return sort_into_classes(assets, scene, NULL, fcull_object_count(scene), fcull_object_asset,
                             error);
}

bool partition_groups(partition *groups, const selection *chosen, fcull_error *error)
{
    return sort_into_classes(groups, chosen->scene, chosen->cameras, chosen->count,
                             fcull_camera_group, error);
}

void partition_free(partition *sorted)
{
    string_set_free(&sorted->classes);
    release(sorted->class_of);
    sorted->class_of = NULL;
}
