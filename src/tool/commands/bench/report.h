/* Everything that `bench` finds, and the forms that it is shown in. */
#ifndef FCULL_TOOL_COMMANDS_BENCH_REPORT_H
#define FCULL_TOOL_COMMANDS_BENCH_REPORT_H

#include "tool/analysis/selection.h"
#include "tool/commands/bench/samples.h"
#include "tool/print/table.h"

/* The two strategies that the report's figures compare the others with. */
#define REFERENCE "scalar"
#define FLAT "simd"

/* One culler's figures on one scene. */
typedef struct {
    const char *name, *isa;
    bool prunes;                /* as in its fcull_culler_type */
    bool is_plugin;             /* it then has no index_bytes, nodes_visited or objects_tested */
    unsigned threads;           /* that it was timed on */
    samples build, cull, refit; /* `cull` is per camera; the others are empty if nothing is built */
    size_t cameras_timed;
    size_t index_bytes;
    size_t visible, nodes_visited, objects_tested; /* totals over the run's cameras */
    /* Totals over the cameras that were verified. They mean what they do in a judgement. */
    size_t dropped, beside_corner, forgiven, extra;
    bool verified; /* a strategy is exact, or a plug-in within what is allowed */
} bench_result;

/* The cullers, side by side on one scene. */
typedef struct {
    size_t objects, cameras, cameras_timed, objects_moving;
    size_t cameras_counted;  /* if these are not all, the totals are scaled up from them */
    size_t cameras_verified; /* 0 for a subset of the sweep */
    unsigned rounds;
    bench_result *results; /* to release() */
    size_t count;
} bench_run;

enum { DEVICE_NAME_SIZE = 256 };

/* Where the GPU's time goes, beside the CPU's BVH on the same job: a sorted list on the host. */
typedef struct {
    char device[DEVICE_NAME_SIZE];     /* empty if the GPU was not run */
    fcull_gpu_info spent;              /* its times for views are per camera, and so is `unsure` */
    double sorted_ns, rival_sorted_ns; /* wall time per camera */
    double rival_build_ns;
} gpu_figures;

enum {
    MAX_SWEEP_SIZES = 16,
    MACHINE_TEXT_SIZE = 128,
    SCENE_NAME_SIZE = 256,
    DIGEST_TEXT_SIZE = 17
};

typedef struct {
    char cpu[MACHINE_TEXT_SIZE], system[MACHINE_TEXT_SIZE];
    const char *compiler, *isa;
    unsigned cores, threads;
    char scene_name[SCENE_NAME_SIZE];    /* its files, without their folders */
    char scene_digest[DIGEST_TEXT_SIZE]; /* of the bounds, rules and chosen cameras */
    bench_run runs[MAX_SWEEP_SIZES];     /* by size; the last is the whole scene */
    size_t run_count;
    gpu_figures gpu;
} bench_report;

static inline const bench_run *bench_whole_run(const bench_report *report)
{
    return &report->runs[report->run_count - 1];
}

static inline bool is_reference_result(const bench_result *result)
{
    return strcmp(result->name, REFERENCE) == 0;
}

/* Fills in the machine, and the scene's name and digest. */
void bench_describe(bench_report *report, const selection *chosen, const char *const *paths,
                    size_t path_count);

static inline bool bench_has_plugins(const bench_run *run)
{
    return run->results[run->count - 1].is_plugin; /* they come last */
}

/* NULL if that culler was not run. */
const bench_result *bench_result_of(const bench_run *run, const char *name);

/* The share of the objects that the average camera sees. */
double bench_visible_share(const bench_run *run);

/* How many cameras it takes for `result`, build included, to beat `rival`. It is 0 if no number
 * does, or `rival` is NULL. */
size_t bench_cameras_to_repay(const bench_result *result, const bench_result *rival);

/* How many cameras it takes for the GPU, with all its setting up, to beat the BVH; 0 if never. */
size_t bench_cameras_to_repay_gpu(const gpu_figures *gpu);

/* The smallest size from which a culler is faster than flat SIMD at every size; else 0. */
size_t bench_overtakes_simd_at(const bench_report *report, const char *name);

bool bench_print_text(FILE *out, const bench_report *report, table_style style,
                      const palette *colours, fcull_error *error);
bool bench_print_csv(FILE *out, const bench_report *report, fcull_error *error);
void bench_print_json(FILE *out, const bench_report *report);

/* An SVG of the times to cull and to build, against size. */
void bench_draw_chart(FILE *out, const bench_report *report);

#endif
