/* The CI gate: another culler's lists and the budgets, camera by camera. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_CHECK_H
#define FCULL_TOOL_COMMANDS_CHECK_CHECK_H

#include "tool/analysis/judgement.h"
#include "tool/analysis/selection.h"
#include "tool/print/table.h"
#include "tool/results/result.h"

typedef struct {
    const saved_result *against; /* from engine_result_load; NULL for no comparison */
    bool allow_extra;
    drop_tolerances tolerances;
    size_t max_visible; /* SIZE_MAX for no budget */
    double max_weight;  /* HUGE_VAL for no budget */
    size_t limit;       /* on the entries kept in each list */
    unsigned threads;
    fcull_progress progress;
} check_options;

static inline bool check_has_budget(const check_options *options)
{
    return options->max_visible < SIZE_MAX || options->max_weight < HUGE_VAL;
}

/* What a camera sees of one asset. */
typedef struct {
    uint32_t first_object;
    size_t count;
    double weight;
} asset_total;

/* These two lists hold the `kept` worst of `count` entries, worst first. */
typedef struct {
    mismatch *worst;
    size_t count, kept;
} mismatch_list;

typedef struct {
    asset_total *worst;
    size_t count, kept;
} asset_list;

typedef struct {
    size_t visible, beside_corner, forgiven, allowed_extra;
    mismatch_list dropped, extra;
    bool too_many, too_heavy;
    double weight; /* these two are set only if the camera is over budget */
    asset_list assets;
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
    double greatest_weight; /* that any camera sees; set only if there is a budget */
} check_report;

/* Reads another culler's result, numbering its cameras and objects as the scene does. Refuses one
 * that cannot be about the selected cameras. Free it whatever this returns. */
bool engine_result_load(saved_result *result, const char *path, const selection *chosen,
                        fcull_error *error);

/* Checks every selected camera. The report is the same for every culler and number of threads. It
 * refers to the selection and the options; free it whatever this returns. */
bool check_run(check_report *report, const selection *chosen, const fcull_culler *culler,
               const check_options *options, fcull_error *error);
void check_report_free(check_report *report);

void check_print(FILE *out, const check_report *report, const palette *colours);
void check_write_junit(FILE *out, const check_report *report);

#endif
