/* Saved results: which ids each camera sees, as tsv, json or jsonl. */
#ifndef FCULL_TOOL_RESULTS_RESULT_H
#define FCULL_TOOL_RESULTS_RESULT_H

#include "base/input.h"
#include "base/string_list.h"

/* Results that are read with the same names can be compared by number. All zeros is empty. */
typedef struct {
    string_set cameras, ids;
    unsigned threads; /* that may read the files; 0 means 1 */
} result_names;

void result_names_free(result_names *names);

typedef struct {
    const char *source;      /* for messages; not owned */
    bool names_every_camera; /* as JSON does; tsv leaves out those that see nothing */
    bool names_any_camera;
    size_t camera_count; /* of the names, once this was read */
    bool *named;         /* for each of those cameras */
    size_t *starts;      /* camera c sees ids[starts[c]] up to ids[starts[c + 1]] */
    uint32_t *ids;
} saved_result;

/* Tells the format by content, and adds to `names` those that are new. The names that are already
 * there settle whether quotes belong to a name. A blank file is a tsv with no lines. Free the
 * result and the names whatever this returns; neither refers to the input. */
bool result_read(saved_result *result, result_names *names, const input_file *input,
                 fcull_error *error);

/* The same for a file; "-" is standard input. */
bool result_load(saved_result *result, result_names *names, const char *path, fcull_error *error);

/* The same for two files, each of which is read with the help of the other's names. */
bool result_load_both(saved_result *first, saved_result *second, result_names *names,
                      const char *const paths[2], fcull_error *error);

void result_free(saved_result *result);

/* Distinct, in the file's order. */
typedef struct {
    const uint32_t *ids;
    size_t count;
} id_list;

static inline bool result_names_camera(const saved_result *result, size_t camera)
{
    return camera < result->camera_count && result->named[camera];
}

static inline id_list result_list(const saved_result *result, size_t camera)
{
    if (camera >= result->camera_count)
        return (id_list){NULL, 0};
    return (id_list){result->ids + result->starts[camera],
                     result->starts[camera + 1] - result->starts[camera]};
}

#endif
