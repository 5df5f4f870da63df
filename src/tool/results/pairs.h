/* What the readers of each format collect: pairs of a camera and an id, in the file's order. */
#ifndef FCULL_TOOL_RESULTS_PAIRS_H
#define FCULL_TOOL_RESULTS_PAIRS_H

#include "base/error.h"
#include "tool/results/result.h"

/* An id of STRING_ABSENT only names the camera. */
typedef struct {
    uint32_t camera, id;
} sighting;

typedef struct {
    result_names *names;
    sighting *items;
    size_t count, capacity;
} sightings;

/* Numbers a name, refusing one that no scene could have. `what` is for the message. */
bool sightings_name(string_set *names, fcull_text name, const char *what, uint32_t *number,
                    fcull_error *error);

bool sightings_add(sightings *seen, sighting one, fcull_error *error);

/* Fills in the result's lists. */
bool sightings_sort(const sightings *seen, saved_result *result, fcull_error *error);

bool sightings_from_tsv(sightings *seen, const char *source, fcull_text text, fcull_error *error);
bool sightings_from_json(sightings *seen, const char *source, fcull_text text, fcull_error *error);

/* Of the byte-order mark at `at`, or 0. Results joined with cat have them in the middle. */
static inline size_t mark_length(const char *at, const char *end)
{
    return end - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

#define SAVE_AS_A_RESULT "save the result with --format tsv, json or jsonl"

#endif
