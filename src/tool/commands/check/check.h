/* The CI gate: another culler's lists and the budgets, camera by camera. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_CHECK_H
#define FCULL_TOOL_COMMANDS_CHECK_CHECK_H

#include "scene/scene.h"
#include "scene/verdict.h"
#include "tool/analysis/selection.h"
#include "tool/print/sinks.h"
#include "tool/print/table.h"
#include "tool/results/result.h"

typedef struct {
    const saved_result *against; /* from engine_result_load; NULL for no comparison */
    bool allow_extra;
    double tolerance;       /* a world distance, at every plane */
    double depth_tolerance; /* at the near and far plane: a share of its distance from the eye */
    size_t max_visible;     /* SIZE_MAX for no budget */
    double max_weight;      /* HUGE_VAL for no budget */
    size_t limit;           /* on the entries kept in each list */
    unsigned threads;
    fcull_progress progress;
} check_options;

static inline bool check_has_budget(const check_options *options)
{
    return options->max_visible < SIZE_MAX || options->max_weight < HUGE_VAL;
}

/* An object that only one of the two cullers keeps. */
typedef struct {
    uint32_t object;
    fcull_verdict decided; /* if that is FCULL_VISIBLE, with the plane that it is least inside */
    double margin;         /* at that plane; HUGE_VAL if no plane has a say */
    double plane_depth; /* how far that plane is from the eye, if it is the near or far; else 0 */
} dispute;

/* What a camera sees of one asset. */
typedef struct {
    uint32_t first_object;
    size_t count;
    double weight;
} asset_load;

/* Of `count` entries, the worst `kept` are in one of the report's arrays, from `first` on. */
typedef struct {
    size_t count, first, kept;
} excerpt;

typedef struct {
    size_t visible, forgiven, allowed_extra;
    double weight;
    bool too_many, too_heavy;
    excerpt dropped, extra; /* of the disputes */
    excerpt assets;         /* of the loads; only if over budget */
} camera_findings;

static inline bool findings_disagree(const camera_findings *found)
{
    return found->dropped.count || found->extra.count;
}

static inline bool findings_over_budget(const camera_findings *found)
{
    return found->too_many || found->too_heavy;
}

typedef struct {
    const selection *chosen;
    const check_options *options;
    camera_findings *cameras; /* one for each of the selection's */
    size_t failed_cameras, disagreeing_cameras, cameras_over_budget;
    dispute *disputes;
    size_t dispute_count, dispute_capacity;
    asset_load *loads;
    size_t load_count, load_capacity;
} check_report;

/* Reads a result whose numbers are then the scene's, and refuses one that cannot be about the
 * selected cameras. Free it whatever this returns. */
bool engine_result_load(saved_result *result, const char *path, const selection *chosen,
                        fcull_error *error);

/* Free the report whatever this returns. It refers to the selection and the options. */
bool check_run(check_report *report, const selection *chosen, const fcull_index *index,
               const check_options *options, fcull_error *error);
void check_report_free(check_report *report);

void check_print(FILE *out, const check_report *report, const palette *colours);
void check_write_junit(FILE *out, const check_report *report);

#endif
