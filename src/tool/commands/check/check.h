/* The CI gate: another culler's lists and the budgets, camera by camera. */
#ifndef FCULL_TOOL_COMMANDS_CHECK_CHECK_H
#define FCULL_TOOL_COMMANDS_CHECK_CHECK_H

#include "tool/analysis/engine_result.h"
#include "tool/commands/check/causes.h"
#include "tool/print/table.h"

typedef struct {
    const engine_result *against; /* NULL for no comparison */
    size_t max_visible;           /* SIZE_MAX for no budget */
    double max_weight;            /* HUGE_VAL for no budget */
    size_t limit;                 /* on the entries printed of each list */
    bool complete;                /* keep every list whole, and weigh every camera exactly */
    unsigned threads;
    fcull_progress progress;
    const fcull_occlusion *occlusion;   /* NULL for the frustum alone */
    fcull_occlusion_scratch *sightings; /* with it, for printing */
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

/* The fields are those of a judgement. */
typedef struct {
    size_t dropped, known, forgiven, beside_corner, extra;
    size_t no_longer_dropped; /* of the known drops */
} mistake_counts;

typedef struct {
    size_t visible;
    mistake_counts counts;
    mismatch_list dropped, extra; /* `extra` is empty if they are allowed */
    bool too_many, too_heavy;
    /* Set if there is a budget or the report is complete. It is exact in a complete report, and for
     * a camera that is over budget or the heaviest. Otherwise it may be off by rounding. */
    double weight;
    asset_list assets; /* only if it is over budget */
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
    size_t camera; /* within the selection */
    double badness, tie_break;
} failed_camera;

/* The cameras that fail one of the two tests, worst first. */
typedef struct {
    failed_camera *worst;
    size_t count;
} failure_list;

typedef struct {
    const selection *chosen;
    const check_options *options;
    camera_findings *cameras; /* one for each of the selection's */
    failure_list disagreeing, over_budget;
    size_t failed_cameras;
    mistake_counts counts;     /* over all cameras */
    cause_tally drops, extras; /* of the objects that fail a camera */
    size_t culling_nothing;    /* cameras with extra objects, whose list is the whole scene */
    /* The first camera that sees the most objects, that sees the most weight, and that has the
     * greatest share of extra objects. */
    size_t fullest, heaviest, loosest;
} check_report;

/* Checks every selected camera. The report is the same for every culler and number of threads. It
 * refers to the selection and the options; free it whatever this returns. */
bool check_run(check_report *report, const selection *chosen, const fcull_culler *culler,
               const check_options *options, fcull_error *error);
void check_report_free(check_report *report);

void check_print(FILE *out, const check_report *report, const palette *colours);
void check_write_json(FILE *out, const check_report *report); /* of a complete report */
void check_write_junit(FILE *out, const check_report *report);

#endif
