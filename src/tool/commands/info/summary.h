/* What a scene holds, and what in it looks like a mistake. */
#ifndef FCULL_TOOL_COMMANDS_INFO_SUMMARY_H
#define FCULL_TOOL_COMMANDS_INFO_SUMMARY_H

#include "tool/analysis/lens_from_planes.h"
#include "tool/analysis/selection.h"
#include "tool/print/table.h"

/* A key for JSON, and words for people. */
typedef struct {
    const char *key, *words;
} summary_label;

typedef enum {
    /* Every object is one of these. */
    TALLY_BOX,
    TALLY_SPHERE,
    TALLY_BOTH,
    TALLY_NO_BOUNDS,
    /* And any number of these. */
    TALLY_TRANSFORM,
    TALLY_PADDING,
    TALLY_LAYERS,
    TALLY_DISTANCES,
    TALLY_ALWAYS_VISIBLE,
    TALLY_COUNT,
} object_tally;

typedef enum {
    SUSPECT_STALE,
    SUSPECT_ENDLESS,
    SUSPECT_EMPTY,
    SUSPECT_STRAY,
    SUSPECT_FLATTENED,
    SUSPECT_RULED_OUT,
    SUSPECT_RENAMED_ID,
    FIRST_CAMERA_SUSPICION,
    SUSPECT_UNUSABLE = FIRST_CAMERA_SUSPICION,
    SUSPECT_BLIND,
    SUSPECT_DEPTH_RANGE,
    SUSPECT_RENAMED_CAMERA,
    SUSPICION_COUNT,
} suspicion;

extern const summary_label TALLY_LABELS[TALLY_COUNT], SUSPICION_LABELS[SUSPICION_COUNT];

typedef struct {
    uint32_t number;     /* in the scene */
    uint16_t suspicions; /* bit k is set if suspicion k applies */
    size_t visible;
    const double *likely_depth_range; /* two numbers, with SUSPECT_DEPTH_RANGE */
} camera_summary;

typedef struct {
    const fcull_scene *scene;
    size_t tallies[TALLY_COUNT], assets;
    double weight;
    aabb extent;                 /* of all but the endless; aabb_empty() if there are none */
    aabb usual_extent;           /* the same, without the strays too */
    uint16_t *object_suspicions; /* for each object, bits as for a camera */
    camera_summary *cameras;
    size_t camera_count;
    size_t suspects[SUSPICION_COUNT]; /* how many objects or cameras each applies to */
} scene_summary;

/* Inspects every object, and the chosen cameras. A NULL `chosen` means every camera, usable or not.
 * Free the summary whatever this returns. */
bool summary_make(scene_summary *summary, const fcull_scene *scene, const selection *chosen,
                  unsigned threads, fcull_error *error);
void summary_free(scene_summary *summary);

/* Steps through the objects or cameras under one suspicion. `at` starts at 0. */
bool summary_next_suspect(const scene_summary *summary, suspicion kind, size_t *at,
                          fcull_text *name);

/* The depth range that a camera's matrix seems made for, if it is not the stated one; or NULL. */
const double *likelier_depth_range(const fcull_camera_info *info);

/* Shows at most `limit` cameras, and that many names under each suspicion. */
void summary_as_text(FILE *out, const scene_summary *summary, size_t limit, const palette *colours);
void summary_as_json(FILE *out, const scene_summary *summary);

#endif
