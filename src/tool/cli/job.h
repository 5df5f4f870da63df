/* What the commands that read scenes share: their options, and loading by them. */
#ifndef FCULL_TOOL_CLI_JOB_H
#define FCULL_TOOL_CLI_JOB_H

#include "tool/analysis/selection.h"
#include "tool/cli/command.h"
#include "tool/cli/time_options.h"

extern const option_spec OPTION_DEPTH_RANGE, OPTION_ASPECT, OPTION_PAD, OPTION_LIGHTS, OPTION_ROOT,
    OPTION_STRICT, OPTION_THREADS, OPTION_CAMERA, OPTION_SHARD, OPTION_STRATEGY, OPTION_STRATEGIES,
    OPTION_ISA, OPTION_OCCLUSION, OPTION_PRIMITIVES, OPTION_DEVICE;

#define SCENE_OPTIONS                                                                              \
    &OPTION_DEPTH_RANGE, &OPTION_ASPECT, &OPTION_PAD, &OPTION_LIGHTS, &OPTION_PRIMITIVES,          \
        &OPTION_ROOT, TIME_OPTIONS, &OPTION_STRICT, &OPTION_THREADS
#define CAMERA_OPTIONS &OPTION_CAMERA, &OPTION_SHARD
#define INDEX_OPTIONS &OPTION_STRATEGY, &OPTION_ISA, &OPTION_DEVICE

typedef struct {
    fcull_scene *scene;
    selection cameras;                  /* with NEED_CAMERAS */
    fcull_culler *culler;               /* with NEED_CULLER */
    fcull_occlusion *occlusion;         /* with --occlusion */
    fcull_occlusion_scratch *sightings; /* likewise; for the command's own thread */
    const char *isa;                    /* the one that --isa names, else the fastest */
    const char *device;                 /* what --device says; may be NULL */
    unsigned threads;
    size_t shard; /* from 1 */
} scene_job;

enum {
    NEED_CAMERAS = 1,   /* selects them; none is trouble */
    NEED_OBJECTS = 2,   /* none is trouble */
    NEED_CULLER = 4,    /* the one that --strategy names */
    NEED_RESOURCES = 8, /* reads the materials and images of glTF files */
    NEED_MODEL = 16,    /* keeps the first file, for pruning */
};

/* Loads the operands, calls `work`, and frees everything. */
outcome with_scene(invocation *call, unsigned needs,
                   outcome (*work)(invocation *call, scene_job *job, void *settings),
                   void *settings);

/* Fails if there were warnings and --strict was given. Call it after anything that may warn. */
bool job_check_strictness(const invocation *call, size_t warnings);

/* Says on standard error which device a GPU's culler uses. Of any other it says nothing. */
void announce_device(const fcull_culler *culler);

/* The strategies that OPTION_STRATEGIES names, in the library's order; by default the CPU's.
 * Returns an array to release(), which has room for them all, or NULL with the error set. */
fcull_culler_type *job_strategies(const invocation *call, const scene_job *job, size_t *count);

#endif
