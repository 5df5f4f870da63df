/* The batch runner: culls for many views on several threads, and keeps their output in order.
 *
 *     view -> culler -> occlusion -> refine -> merge with its group -> sort -> visit -> write */
#ifndef FCULL_PUBLIC_BATCH_H
#define FCULL_PUBLIC_BATCH_H

#include "fcull/culler.h"
#include "fcull/occlusion.h"

FCULL_BEGIN_DECLARATIONS

/* A buffer for one result's output. Write at `at`, no farther than `end`, and advance `at`. */
typedef struct {
    char *at, *end;
} fcull_output;

#define FCULL_MAX_OUTPUT_RESERVE 65536

/* Returns `output->at`, with room for `size` bytes, which is at most FCULL_MAX_OUTPUT_RESERVE.
 * To make room it waits for the earlier results and writes out what the buffer holds. */
char *fcull_output_reserve(fcull_output *output, size_t size);

/* What one view, or one group of views, sees. It lasts only for the visit. */
typedef struct {
    size_t number;          /* of the view in the batch, or of the group */
    const fcull_view *view; /* NULL for a group */
    fcull_visible visible;
    unsigned worker;      /* below fcull_batch_workers; no two visits at once have the same */
    fcull_output *output; /* NULL unless the batch has a writer */
    uint64_t sum;         /* of its objects' summands, modulo 2^64 */
    const void *state;    /* the runner's own */
} fcull_batch_result;

/* The result's objects, also in a batch with `lists_on_demand`. They last only for the visit. */
fcull_visible fcull_batch_list(const fcull_batch_result *result);

/* Takes the results' output in the order of their numbers, from one thread at a time. */
typedef struct {
    bool (*write)(void *context, const char *bytes, size_t size, fcull_error *error);
    void *context;
} fcull_writer;

/* Told how far the work has come, by one thread at a time. At the end `done` equals `total`. */
typedef struct {
    void (*report)(void *context, size_t done, size_t total);
    void *context;
} fcull_progress;

/* All but `count` and `visit` may be zero. A callback that returns false sets the error that it is
 * given, and that ends the run. */
typedef struct {
    /* The views are `views` if given, else the scene's listed cameras, else its first cameras. */
    size_t count;
    const fcull_view *views;
    const uint32_t *cameras;
    const fcull_scene *camera_scene; /* the scene that has the cameras, if not the culler's */

    /* If given, group g is the views from group_starts[g] up to group_starts[g + 1], and there is
     * one result for each group: what any of its views sees. */
    const size_t *group_starts;
    size_t group_count;

    /* A number for each object, such as a cost or a hash, to be added up for each result. */
    const uint64_t *summands;

    /* Whether `visit` mostly needs only the count and the sum, which a tree finds much sooner than
     * the list. Each result's `visible.objects` is then NULL; see fcull_batch_list. */
    bool lists_on_demand;

    bool sorted;      /* whether objects must ascend; a group's always do */
    unsigned threads; /* 0 means 1 */

    /* A further test of what the culler keeps, such as a least size on screen. It moves the objects
     * that pass to the front of the list, and returns how many. It must judge each object alone:
     * the list has no fixed order, and leaves out some that the view's group has already seen. */
    size_t (*refine)(void *context, unsigned worker, const fcull_view *view, uint32_t *objects,
                     size_t count);

    /* Called once for each result, by several threads at once and in no fixed order. */
    bool (*visit)(void *context, const fcull_batch_result *result, fcull_error *error);
    void *context; /* for `refine` and `visit` */

    fcull_writer writer;
    fcull_progress progress;

    const fcull_occlusion *occlusion; /* of the culler's scene; leaves out hidden objects */
} fcull_batch;

/* How many workers the run will have, for callers that keep working memory for each. */
unsigned fcull_batch_workers(const fcull_culler *culler, const fcull_batch *batch);

/* Memory follows the scene and the threads, not the number of views or the size of the output. */
bool fcull_batch_run(const fcull_culler *culler, const fcull_batch *batch, fcull_error *error);

FCULL_END_DECLARATIONS

#endif
