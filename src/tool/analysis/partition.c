#include "tool/analysis/partition.h"

#include <ctype.h>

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

/* Leaves `number` alone unless the camera's name ends in a slash and a number, after its group's or
 * its path's name. */
static void read_step_number(const fcull_scene *scene, size_t camera, uint32_t *number)
{
    enum { MAX_DIGITS = 9 };
    const fcull_text name = fcull_camera_name(scene, camera);
    const fcull_text path = fcull_camera_describe(scene, camera).path_name;
    const fcull_text stem = path.length ? path : fcull_camera_group(scene, camera);
    const size_t first = stem.length + 1;
    if (name.length <= first || memcmp(name.bytes, stem.bytes, stem.length) != 0 ||
        name.bytes[stem.length] != '/')
        return;
    uint32_t value = 0;
    size_t at = first;
    for (; at < name.length && at < first + MAX_DIGITS && isdigit((unsigned char)name.bytes[at]);
         at++)
        value = 10 * value + (uint32_t)(name.bytes[at] - '0');
    if (at == name.length || path.length) /* a step's name may have a suffix */
        *number = value;
}

bool number_in_groups(const selection *chosen, uint32_t *numbers, fcull_error *error)
{
    const size_t count = fcull_camera_count(chosen->scene);
    partition groups = {0};
    uint32_t *sizes = allocate_zeroed(count, sizeof *sizes);
    if (!sizes)
        return fail_memory(error);
    const bool ok =
        sort_into_classes(&groups, chosen->scene, NULL, count, fcull_camera_group, error);
    for (size_t camera = 0, i = 0; ok && i < chosen->count; camera++) {
        const uint32_t place = sizes[groups.class_of[camera]]++;
        if (camera != chosen->cameras[i])
            continue;
        numbers[i] = place;
        read_step_number(chosen->scene, camera, &numbers[i++]);
    }
    partition_free(&groups);
    release(sizes);
    return ok;
}
