/* Times cullers side by side on one scene. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_MEASURE_H
#define FCULL_TOOL_COMMANDS_BENCH_MEASURE_H

#include "tool/analysis/comparison.h"
#include "tool/commands/bench/report.h"
#include "tool/print/sinks.h"

/* How many of the cameras to use for each purpose. A number past all that there are means all. */
typedef struct {
    size_t timed;     /* and verified */
    size_t reference; /* to time the reference on */
    size_t counted;   /* for the totals */
} camera_counts;

typedef struct {
    const fcull_culler_type *types; /* strategies, and then plug-ins */
    size_t type_count;
    const char *isa, *device;
    unsigned threads;       /* for what is timed */
    unsigned other_threads; /* for verifying and counting */
    double round_ns;        /* how long to measure for */
    camera_counts cameras;
    answer_rules rules;
    fcull_progress progress;
} bench_options;

/* How many tests of one object against one camera a pass over the cameras may make, if verifying
 * and timing are to fit the time. */
size_t affordable_tests(const bench_options *options, double time_ns);

/* As many cameras as make about that many tests. `counted` goes by the objects alone. */
camera_counts choose_camera_counts(size_t objects, size_t tests);

/* How many threads a culler is timed on. */
unsigned threads_for(const bench_options *options, const fcull_culler_type *type);

/* The cullers of one run, and what timing them needs. Culler i gives run->results[i]. */
typedef struct {
    const bench_options *options;
    fcull_scene *scene;
    bench_run *run;
    fcull_culler **cullers;
    selection timed;                  /* an even sample of the cameras */
    fcull_view *views;                /* of those cameras */
    fcull_view *reference_views;      /* a smaller sample, as the reference is so slow */
    fcull_plugin_view **plugin_views; /* for each culler: `views` converted, if it is a plug-in */
    fcull_scratch **scratches;        /* for each thread */
    struct timed_task *tasks;
    size_t task_count;
    double opened_ns;   /* by the wall clock */
    fcull_error *error; /* where the functions that take a session report */
} session;

/* Starts the run, and creates the cullers on `scene`. The cameras may be another scene's. Close the
 * session and release the run's results whatever this returns. */
bool session_open(session *s, fcull_scene *scene, const selection *chosen,
                  const bench_options *options, bench_run *run, fcull_error *error);
void session_close(session *s);

/* Adds a round of samples of every build and cull. */
bool session_time(session *s);

/* Makes an even sample of `count` of the chosen cameras. Free it whatever this returns. */
bool sample_cameras(selection *sample, const selection *chosen, size_t count, fcull_error *error);

/* ---- count.c */

/* Fills in the results' totals, over the timed cameras. */
bool session_count_timed(session *s);

/* Fills in the totals for the chosen cameras, which must be the scene's own, and verifies. */
bool session_count_and_verify(session *s, const selection *chosen);

/* Marks as not verified each culler that fails against the reference on these cameras, and adds
 * to its counts of wrong objects. */
bool session_verify(session *s, const selection *cameras);

/* ---- gpu.c */

/* Fills in report->gpu, if the GPU is among the options' cullers. Call it before anything else uses
 * the GPU, as only a process's first start-up is a true one. */
bool bench_gpu(bench_report *report, const selection *chosen, const bench_options *options,
               fcull_error *error);

/* ---- moving.c */

/* Moves `share` of the scene's objects frame by frame, timing each culler's refit. */
bool session_time_refits(session *s, double share);

/* ---- sizes.c */

/* How many sizes a sweep has, short of the whole scene. */
size_t sweep_size_count(size_t objects);

/* Adds a run for each of them, on a random subset of the objects. They are not verified. */
bool bench_sweep(bench_report *report, const selection *chosen, const bench_options *options,
                 fcull_error *error);

#endif
