/* Another culler's saved result, matched to the scene, with what that culler is allowed. */
#ifndef FCULL_TOOL_ANALYSIS_ENGINE_RESULT_H
#define FCULL_TOOL_ANALYSIS_ENGINE_RESULT_H

#include "tool/analysis/judgement.h"
#include "tool/analysis/selection.h"

typedef struct {
    const char *path;       /* of the result; NULL if there is none */
    const char *known_path; /* of the drops that are already known; may be NULL */
    answer_rules rules;
} engine_options;

/* Cameras and objects have the numbers that they have in the scene. */
typedef struct {
    engine_options options;
    saved_result kept, known;
} engine_result;

/* Refuses a result that cannot be about the selected cameras. The known drops may name cameras and
 * objects that have left the scene. Free the result whatever this returns. */
bool engine_result_load(engine_result *engine, const engine_options *options,
                        const selection *chosen, unsigned threads, fcull_error *error);
void engine_result_free(engine_result *engine);

/* Judges the engine's list for one of the scene's cameras, against what a batch found for it.
 * Returns false without memory. */
bool engine_judge(const engine_result *engine, size_t camera, const fcull_batch_result *expected,
                  judge *own, judgement *found);

#endif
