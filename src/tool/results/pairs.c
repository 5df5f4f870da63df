#include "tool/results/pairs.h"

#include <stdlib.h>

#include "base/memory.h"
#include "text/escape.h"

bool sightings_name(string_set *names, fcull_text name, const char *what, uint32_t *number,
                    fcull_error *error)
{
    enum { LONGEST = NAME_SIZE };
    if (!name.length)
        return fail(error, "%s is empty", what);
    if (name.length > LONGEST)
        return fail(error, "%s is longer than the limit of %d bytes", what, LONGEST);
    const size_t known = names->list.count;
    return string_set_intern(names, name, number, error) &&
           (*number < known || text_printable_length(name) == name.length ||
            fail(error, "%s holds a control character or invalid UTF-8; save the file as UTF-8",
                 what));
}

bool sightings_add(sightings *seen, sighting one, fcull_error *error)
{
    if (!RESERVE(seen->items, seen->capacity, seen->count + 1))
        return fail_memory(error);
    seen->items[seen->count++] = one;
    return true;
}

/* A counting sort, which keeps the order within each camera. */
static void group_by_camera(const sightings *seen, saved_result *result)
{
    size_t *starts = result->starts;
    for (size_t i = 0; i < seen->count; i++) {
        result->named[seen->items[i].camera] = true;
        starts[2 + seen->items[i].camera]++;
    }
    for (size_t camera = 0; camera < result->camera_count; camera++)
        starts[camera + 2] += starts[camera + 1];
    for (size_t i = 0; i < seen->count; i++)
        result->ids[starts[1 + seen->items[i].camera]++] = seen->items[i].id;
}

/* `last_seen_by` is zeros, one for each id. */
static void drop_repeats(saved_result *result, uint32_t *last_seen_by)
{
    size_t kept = 0, at = 0;
    for (uint32_t camera = 0; camera < result->camera_count; camera++) {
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

bool sightings_sort(const sightings *seen, saved_result *result, fcull_error *error)
{
    const size_t cameras = result->camera_count = seen->names->cameras.list.count;
    result->names_any_camera = seen->count > 0;
    result->named = allocate_zeroed(cameras, sizeof *result->named);
    result->starts = allocate_zeroed(cameras + 2, sizeof *result->starts);
    result->ids = allocate(seen->count, sizeof *result->ids);
    uint32_t *last_seen_by = allocate_zeroed(seen->names->ids.list.count, sizeof *last_seen_by);
    const bool ok = result->named && result->starts && result->ids && last_seen_by;
    if (ok) {
        group_by_camera(seen, result);
        drop_repeats(result, last_seen_by);
    }
    release(last_seen_by);
    return ok || fail_memory(error);
}
