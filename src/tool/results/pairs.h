/* What the reader of each format collects: pairs of a camera and an id, in the file's order. */
#ifndef FCULL_TOOL_RESULTS_PAIRS_H
#define FCULL_TOOL_RESULTS_PAIRS_H

#include <endian.h>

#include "base/error.h"
#include "tool/results/result.h"

/* Pair i is cameras[i] and ids[i], as numbers in `names`. An id of STRING_ABSENT records only that
 * the file names the camera. */
typedef struct {
    result_names *names;
    uint32_t *cameras, *ids;
    size_t count, camera_capacity, id_capacity;
    /* The ids of the last pairs, which have no numbers yet. Looking ids up is most of the cost of
     * reading a result, and it is far quicker in batches. */
    string_list waiting;
} pair_list;

/* Refuses a name that no scene could have. `what` is for the message. */
bool check_name(fcull_text name, const char *what, fcull_error *error);

/* The plain text that starts at `at`: up to NAME_SIZE bytes of printable ASCII other than quotes
 * and backslashes. If there is any, it is a good name and means itself in every format, so readers
 * can skip their checks. It may stop early within the last 8 bytes before `end`. */
static inline fcull_text plain_text_at(const char *at, const char *end)
{
    const uint64_t each_byte = 0x0101010101010101;
    size_t length = 0;
    for (; length + 8 <= NAME_SIZE && end - (at + length) >= 8; length += 8) {
        uint64_t bytes;
        memcpy(&bytes, at + length, sizeof bytes);
        bytes = le64toh(bytes);
        /* Each term sets the top bit of a byte that is not plain, and of no byte before it. */
        const uint64_t unprintable = (bytes - each_byte * ' ') | (bytes + each_byte) | bytes;
        const uint64_t quotes = (bytes ^ each_byte * '"') - each_byte;
        const uint64_t backslashes = (bytes ^ each_byte * '\\') - each_byte;
        const uint64_t others = (unprintable | quotes | backslashes) & each_byte * 0x80;
        if (others)
            return (fcull_text){at, length + (size_t)__builtin_ctzll(others) / 8};
    }
    return (fcull_text){at, length};
}

/* `id` is a checked name, or empty for STRING_ABSENT. It is copied. */
bool pairs_add(pair_list *pairs, uint32_t camera, fcull_text id, fcull_error *error);

/* Adds a pair for each of the ids, which are as for pairs_add. The caller fills in their cameras.
 */
bool pairs_add_all(pair_list *pairs, const string_list *ids, fcull_error *error);

/* Numbers the ids that are waiting. Call it before reading `ids`. */
bool pairs_number_ids(pair_list *pairs, fcull_error *error);

/* Fills in the result's list for each camera, without repeats. */
bool pairs_group(pair_list *pairs, saved_result *result, fcull_error *error);

void pairs_free(pair_list *pairs);

/* The length of the byte-order mark at `at`, or 0. Files joined with cat have them midway. */
static inline size_t mark_length(const char *at, const char *end)
{
    return end - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

#endif
