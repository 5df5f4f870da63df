/* Synthetic scenes. Only exactly rounded arithmetic goes into them, so a recipe gives the same
 * scene on every machine. */
#ifndef FCULL_TOOL_COMMANDS_GEN_GENERATE_H
#define FCULL_TOOL_COMMANDS_GEN_GENERATE_H

#include "fcull.h"

typedef enum { SHAPE_BOXES, SHAPE_SPHERES, SHAPE_ORIENTED, SHAPE_RANGED } generated_shape;

typedef struct {
    size_t kind; /* as numbered by generator_name */
    generated_shape shape;
    size_t objects, cameras;
    uint64_t seed;
} scene_recipe;

/* NULL past the last kind. */
const char *generator_name(size_t kind);

fcull_scene *scene_generate(const scene_recipe *recipe, fcull_error *error);

#endif
