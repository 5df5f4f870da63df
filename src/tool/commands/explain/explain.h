/* Why cameras keep or cull one object. */
#ifndef FCULL_TOOL_COMMANDS_EXPLAIN_EXPLAIN_H
#define FCULL_TOOL_COMMANDS_EXPLAIN_EXPLAIN_H

#include "tool/analysis/containment.h"
#include "tool/analysis/overlap.h"
#include "tool/analysis/selection.h"
#include "tool/print/phrases.h"
#include "tool/print/table.h"

/* One camera's account of the object. */
typedef struct {
    /* Of the camera, or of the part of its flight that decides. The time is not finite if it has
     * none. */
    fcull_frustum frustum;
    double start_time, end_time;
    placed_object object; /* at that time */
    fcull_verdict verdict;
    containment contained;
    /* If it is hidden, the verdict is the frustum's but is not `visible`. */
    fcull_sighting sighting;
    bool has_margins; /* the object has bounds, and the camera has planes */
    eye_distances distances;
    /* Where the planes keep the object, how it really meets the frustum. If it is apart, it is only
     * beside a corner. For any other object the depth is NaN. */
    overlap real;
    /* For a culled object, the least --pad that keeps it, rounded up to six digits. It is infinite
     * if none does, and then `obstacle` is the rule that padding has no effect on. */
    double pad_to_keep;
    fcull_verdict obstacle;
} finding;

/* `camera` counts within the selection, here and below. `sightings` is NULL without occlusion. */
void finding_make(finding *found, const selection *chosen, fcull_occlusion_scratch *sightings,
                  size_t camera, size_t object);

/* The verdict alone, which is quicker. */
bool camera_keeps(const selection *chosen, fcull_occlusion_scratch *sightings, size_t camera,
                  size_t object);

/* The object's containment if the camera had only this one of its planes, and no rules. */
containment containment_at_plane(const finding *found, size_t plane);

const char *containment_name(containment contained);

/* Prints each camera's margins, unless there are more than `limit` cameras. With several cameras it
 * also lists up to `limit` runs of those that agree. */
bool explain_as_text(FILE *out, const selection *chosen, fcull_occlusion_scratch *sightings,
                     size_t object, size_t limit, const palette *colours, fcull_error *error);
void explain_as_json(FILE *out, const selection *chosen, fcull_occlusion_scratch *sightings,
                     size_t object);

#endif
