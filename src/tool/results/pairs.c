#include "tool/results/pairs.h"

#include "base/counting_sort.h"
#include "base/memory.h"
#include "base/parallel.h"

/* A batch of ids fits the cache, and a thread's piece of it outweighs starting the thread. */
enum { MAX_WAITING = 1 << 16, IDS_PER_PIECE = 1 << 12 };

bool check_name(fcull_text name, const char *what, fcull_error *error)
{
    if (!name.length)
        return fail(error, "%s is empty", what);
    if (name.length > NAME_SIZE)
        return fail(error, "%s is longer than the limit of %d bytes", what, NAME_SIZE);
    if (text_printable_length(name) < name.length)
        return fail(error, "%s holds a control character or invalid UTF-8; save the file as UTF-8",
                    what);
    return true;
}

static uint32_t *waiting_numbers(const pair_list *pairs)
{
    return pairs->ids + (pairs->count - pairs->waiting.count);
}

static void find_waiting(void *context, size_t begin, size_t end)
{
    const pair_list *pairs = context;
    string_set_find_all(&pairs->names->ids, &pairs->waiting, begin, end, waiting_numbers(pairs));
}

/* Threads find the ids that are known. New ones are then added in the file's order. */
bool pairs_number_ids(pair_list *pairs, fcull_error *error)
{
    string_set *known = &pairs->names->ids;
    if (!pairs->waiting.count)
        return true;
    if (!string_set_reserve(known, 1, error))
        return false;
    parallel_for(pairs->names->threads, pairs->waiting.count, IDS_PER_PIECE, find_waiting, pairs);
    uint32_t *numbers = waiting_numbers(pairs);
    for (size_t i = 0; i < pairs->waiting.count; i++) {
        if (numbers[i] != STRING_ABSENT)
            continue;
        const fcull_text id = string_at(&pairs->waiting, i);
        if (id.length && !string_set_intern(known, id, &numbers[i], error))
            return false;
    }
    pairs->waiting.count = 0;
    return true;
}

static inline bool make_room(pair_list *pairs, size_t more, fcull_error *error)
{
    if (!RESERVE(pairs->cameras, pairs->camera_capacity, pairs->count + more) ||
        !RESERVE(pairs->ids, pairs->id_capacity, pairs->count + more))
        return fail_memory(error);
    return pairs->waiting.count < MAX_WAITING || pairs_number_ids(pairs, error);
}

bool pairs_add(pair_list *pairs, uint32_t camera, fcull_text id, fcull_error *error)
{
    if (!make_room(pairs, 1, error) || !string_list_add(&pairs->waiting, id, error))
        return false;
    pairs->cameras[pairs->count++] = camera;
    return true;
}

bool pairs_add_all(pair_list *pairs, const string_list *ids, fcull_error *error)
{
    if (!ids->count)
        return true;
    if (!make_room(pairs, ids->count, error) || !string_list_append(&pairs->waiting, ids, error))
        return false;
    pairs->count += ids->count;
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

bool pairs_group(pair_list *pairs, saved_result *result, fcull_error *error)
{
    if (!pairs_number_ids(pairs, error))
        return false;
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
    string_list_free(&pairs->waiting);
}
