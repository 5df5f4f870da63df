/* Why cameras keep or cull one object. */
#ifndef FCULL_TOOL_COMMANDS_EXPLAIN_EXPLAIN_H
#define FCULL_TOOL_COMMANDS_EXPLAIN_EXPLAIN_H

#include "scene/scene.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/selection.h"
#include "tool/print/table.h"

/* If no object has the id, the error suggests one. */
bool find_object(const fcull_scene *scene, const char *id, size_t *object, fcull_error *error);

/* One camera's account of the object. */
typedef struct {
    fcull_frustum frustum;
    fcull_reason reason;
    standing stands;
    /* The least margin and its plane. Without bounds or planes the margin is infinite. */
    bool has_margins;
    size_t plane;
    double margin;
    /* For a culled object, the least --pad that keeps it, rounded up to six digits. It is infinite
     * if none does, and then `obstacle` is the rule that padding has no effect on. */
    double pad_to_keep;
    fcull_reason obstacle;
    double center_distance, box_distance; /* from the eye; NaN without an eye or bounds */
} finding;

void finding_make(finding *found, const selection *chosen, size_t camera, size_t object);

bool camera_keeps(const selection *chosen, size_t camera, size_t object);

const char *standing_name(standing stands);

/* Gives each camera's margins if there are at most `limit` cameras, and lists that many runs. */
bool explain_as_text(FILE *out, const selection *chosen, size_t object, size_t limit,
                     const palette *colours, fcull_error *error);
void explain_as_json(FILE *out, const selection *chosen, size_t object);

#endif
