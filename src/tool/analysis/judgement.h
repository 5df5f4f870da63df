/* Judges another culler's answer for one camera against fcull's. */
#ifndef FCULL_TOOL_ANALYSIS_JUDGEMENT_H
#define FCULL_TOOL_ANALYSIS_JUDGEMENT_H

#include "tool/analysis/difference.h"
#include "tool/print/phrases.h"
#include "tool/results/result.h"

/* How far inside the frustum an object may reach, and still be dropped by the other culler. */
typedef struct {
    double distance;    /* at every plane, in world units */
    double depth_share; /* at a near or far plane, as a share of its distance from the eye */
} drop_tolerances;

/* What the other culler is allowed. */
typedef struct {
    drop_tolerances tolerances;
    double max_extra; /* in percent of what a camera sees; HUGE_VAL for any number */
} answer_rules;

/* Whether a camera that sees `visible` objects may list `extra` more. */
bool rules_allow_extra(const answer_rules *rules, size_t extra, size_t visible);

/* The lists last until the judge's next answer. */
typedef struct {
    id_list dropped;      /* left out, though they really meet the frustum; ascending */
    size_t beside_corner; /* rightly left out: fcull keeps them, but they miss the frustum */
    size_t forgiven;      /* left out, and inside by less than the tolerances */
    size_t known;         /* taken out of `dropped` by judge_excuse_known */
    id_list extra;        /* listed, though fcull culls them, or listed again; in the given order */
} judgement;

/* One thread's working memory, for one answer after another. All zeros may be freed. */
typedef struct {
    const fcull_scene *scene;
    drop_tolerances tolerances;
    set_difference difference;
} judge;

/* These two return false without memory. */
bool judge_create(judge *own, const fcull_scene *scene, drop_tolerances tolerances);

/* `expected` is what fcull keeps for the view. Neither list need be sorted. A number in `answer`
 * that is no object's counts as extra. */
bool judge_answer(judge *own, const fcull_view *view, id_list expected, id_list answer,
                  judgement *found);

/* Takes the known drops out of the judge's latest judgement. They may be any numbers. */
void judge_excuse_known(judge *own, id_list known, judgement *found);

void judge_free(judge *own);

/* How wrong the other culler is about one object. */
typedef struct {
    uint32_t object;
    /* fcull's verdict. For a visible object, the margin and plane are its overlap's depth and plane
     * (see overlap.h), and the margin is at least 0. It is HUGE_VAL unless the planes decided. */
    fcull_verdict verdict;
    double plane_depth;    /* from the eye to the verdict's plane, if that is near or far; else 0 */
    fcull_plane_role role; /* of that plane, which for a flight is a plane of one of its parts */
} mismatch;

/* Measures an object that a judgement lists as dropped or extra. */
mismatch mismatch_of(const fcull_scene *scene, uint32_t object, const fcull_view *view);

/* A few words to follow the object's id, such as "0.5 inside the left plane". */
clause mismatch_in_words(const mismatch *wrong, const fcull_frustum *frustum);

/* For qsort: the farthest from being right first, and then in scene order. */
int mismatch_compare(const void *a, const void *b);

#endif
