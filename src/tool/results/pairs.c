#include "tool/results/pairs.h"

#include "base/counting_sort.h"
#include "base/memory.h"

bool number_name(string_set *names, fcull_text name, const char *what, uint32_t *number,
                 fcull_error *error)
{
    if (!name.length)
        return fail(error, "%s is empty", what);
    if (name.length > NAME_SIZE)
        return fail(error, "%s is longer than the limit of %d bytes", what, NAME_SIZE);
    const size_t count_before = names->list.count;
    if (!string_set_intern(names, name, number, error))
        return false;
    const bool is_new = *number == count_before;
    if (is_new && text_printable_length(name) < name.length)
        return fail(error, "%s holds a control character or invalid UTF-8; save the file as UTF-8",
                    what);
    return true;
}

bool pairs_add(pair_list *pairs, uint32_t camera, uint32_t id, fcull_error *error)
{
    if (!RESERVE(pairs->cameras, pairs->camera_capacity, pairs->count + 1) ||
        !RESERVE(pairs->ids, pairs->id_capacity, pairs->count + 1))
        return fail_memory(error);
    pairs->cameras[pairs->count] = camera;
    pairs->ids[pairs->count++] = id;
    return true;
}

/* Closes up each camera's list, leaving out repeats and STRING_ABSENT. `last_seen_by` has an entry
 * for each id: 0 at first, and then one more than the last camera that listed it. */
static void drop_repeats(saved_result *result, uint32_t *last_seen_by)
{
    size_t kept = 0, at = 0;
    for (uint32_t camera = 0; camera < result->camera_count; camera++) {
        result->named[camera] = at < result->starts[camera + 1];
        for (; at < result->starts[camera + 1]; at++) {
            const uint32_t id = result->ids[at];
            if (id != STRING_ABSENT && last_seen_by[id] != camera + 1) {
                last_seen_by[id] = camera + 1;
                result->ids[kept++] = id;
            }
        }
        result->starts[camera + 1] = kept;
    }
}

bool pairs_group(const pair_list *pairs, saved_result *result, fcull_error *error)
{
    const size_t cameras = result->camera_count = pairs->names->cameras.list.count;
    result->names_any_camera = pairs->count > 0;
    result->named = allocate(cameras, sizeof *result->named);
    result->starts = allocate(cameras + 1, sizeof *result->starts);
    result->ids = allocate(pairs->count, sizeof *result->ids);
    if (!result->named || !result->starts || !result->ids)
        return fail_memory(error);
    uint32_t *last_seen_by = allocate_zeroed(pairs->names->ids.list.count, sizeof *last_seen_by);
    if (!last_seen_by)
        return fail_memory(error);
    counting_sort(pairs->cameras, pairs->ids, pairs->count, cameras, result->ids, result->starts);
    drop_repeats(result, last_seen_by);
    release(last_seen_by);
    return true;
}

void pairs_free(pair_list *pairs)
{
    release(pairs->cameras);
    release(pairs->ids);
}
