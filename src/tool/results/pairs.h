/* What the reader of each format collects: pairs of a camera and an id, in the file's order. */
#ifndef FCULL_TOOL_RESULTS_PAIRS_H
#define FCULL_TOOL_RESULTS_PAIRS_H

#include "base/error.h"
#include "tool/results/result.h"

/* Pair i is cameras[i] and ids[i], as numbers in `names`. An id of STRING_ABSENT records only that
 * the file names the camera. */
typedef struct {
    result_names *names;
    uint32_t *cameras, *ids;
    size_t count, camera_capacity, id_capacity;
} pair_list;

/* Numbers a name, refusing one that no scene could have. `what` is for the message. */
bool number_name(string_set *names, fcull_text name, const char *what, uint32_t *number,
                 fcull_error *error);

/* Whether the reader should now prefetch its next PREFETCH_BATCH ids. A small set of ids stays in
 * the cache without that. */
static inline bool pairs_want_prefetch(const pair_list *pairs)
{
    return pairs->count % PREFETCH_BATCH == 0 && pairs->names->ids.list.count > 100000;
}

bool pairs_add(pair_list *pairs, uint32_t camera, uint32_t id, fcull_error *error);

/* Fills in the result's list for each camera, without repeats. */
bool pairs_group(const pair_list *pairs, saved_result *result, fcull_error *error);

void pairs_free(pair_list *pairs);

/* The length of the byte-order mark at `at`, or 0. Files joined with cat have them midway. */
static inline size_t mark_length(const char *at, const char *end)
{
    return end - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

#endif
