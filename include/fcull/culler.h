/* Cullers: anything that can say which objects each of several views keeps. Every strategy is one,
 * and a program may bring its own. */
#ifndef FCULL_PUBLIC_CULLER_H
#define FCULL_PUBLIC_CULLER_H

#include "fcull/camera.h"
#include "fcull/index.h"

FCULL_BEGIN_DECLARATIONS

/* Some views to cull for, and where their answers go. */
typedef struct {
    const fcull_view *views;
    size_t view_count;
    fcull_scratch *scratch; /* the calling thread's */
    /* Called once for each view, in order, on the calling thread. The list holds valid object
     * numbers, and lasts only for the call. */
    void (*deliver)(void *context, size_t view, const fcull_visible *visible);
    void *context;
} fcull_request;

typedef struct fcull_culler_type fcull_culler_type;

/* What a culler does. Its functions are never given NULL options or a NULL error. */
struct fcull_culler_type {
    const char *name;
    bool builds;          /* `create` makes a structure, whose time is worth measuring */
    bool prunes;          /* a query skips or accepts objects without testing each */
    size_t views_at_once; /* how many views it likes in one request; 0 means 1 */
    void *context;        /* for `create` */

    /* Returns the state that the others are given, or NULL with the error set. */
    void *(*create)(const fcull_culler_type *type, const fcull_scene *scene,
                    const fcull_index_options *options, fcull_error *error);
    /* Several threads may query at once. */
    bool (*query)(void *state, const fcull_request *request, fcull_error *error);
    /* As fcull_index_refit. If it is NULL, the culler is created afresh instead. */
    bool (*refit)(void *state, const uint32_t *changed, size_t count, fcull_error *error);
    void (*destroy)(void *state);

    /* It works on another processor, such as a GPU, and so is used only when named. */
    bool on_device;
};

/* The library's own cullers. The first is `scalar`, the reference. */
size_t fcull_strategy_count(void);
fcull_culler_type fcull_strategy(size_t i);

/* The number of the strategy that the options name. For "auto", the one that suits the scene. */
bool fcull_strategy_find(const fcull_scene *scene, const fcull_index_options *options,
                         size_t *found, fcull_error *error);

typedef struct fcull_culler fcull_culler;

/* A NULL type means the strategy that the options name. The type is copied. The scene, and the
 * text that the options point to, must outlive the culler. */
fcull_culler *fcull_culler_create(const fcull_culler_type *type, const fcull_scene *scene,
                                  const fcull_index_options *options, fcull_error *error);

/* Answers the request, whatever its size. After a failure some views may have been delivered. */
bool fcull_culler_query(const fcull_culler *culler, const fcull_request *request,
                        fcull_error *error);

/* As fcull_index_refit. */
bool fcull_culler_refit(fcull_culler *culler, const uint32_t *changed, size_t count,
                        fcull_error *error);

void fcull_culler_free(fcull_culler *culler);

typedef struct {
    fcull_culler_type type;
    const fcull_scene *scene;
    const fcull_index *index; /* the one that answers; NULL for a culler of another kind */
    void *state;              /* what its `create` returned */
} fcull_culler_info;

fcull_culler_info fcull_culler_describe(const fcull_culler *culler);

FCULL_END_DECLARATIONS

#endif
