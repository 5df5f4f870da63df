#include "fuzz/exercise.h"

#include <stdlib.h>

#include "cull/isa.h"
#include "cull/strategy.h"
#include "io/binary/binary_scene.h"
#include "io/json/json_scene.h"
#include "tool/analysis/comparison.h"

/* Work past these is valid but slow, and would only starve the fuzzer. */
enum { MOST_OBJECTS = 5000, MOST_CAMERAS = 16 };

static const fcull_load_options OPTIONS = {.depth_range = {-1, 1}, .aspect = 1.5, .lights = true};

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "fault: %s\n", what);
        abort();
    }
}

/* Returns the total that the cameras see. */
static size_t verify_strategies(const fcull_scene *scene)
{
    fcull_error error;
    selection cameras;
    fcull_index *indexes[STRATEGY_COUNT] = {NULL};
    contender contenders[2 * STRATEGY_COUNT] = {0};
    const bool usable = selection_make(&cameras, scene, NULL, 0, &error);
    cameras.count = min_size(cameras.count, MOST_CAMERAS);
    for (size_t i = 0; usable && i < STRATEGY_COUNT; i++) {
        indexes[i] = fcull_index_build(
            scene, &(fcull_index_options){.strategy = STRATEGIES[i]->name}, &error);
        require(indexes[i], error.message);
        contenders[2 * i].index = contenders[2 * i + 1].index = *indexes[i];
        contenders[2 * i + 1].index.isa = &ISAS[ISA_COUNT - 1];
    }
    require(!usable || verify_contenders(&cameras, contenders, COUNT_OF(contenders),
                                         &(verify_options){.differences = stderr}, &error),
            error.message);
    for (size_t i = 0; i < COUNT_OF(contenders); i++)
        require(contender_agrees(&contenders[i]), "a strategy differs from the reference");
    for (size_t i = 0; i < STRATEGY_COUNT; i++)
        fcull_index_free(indexes[i]);
    selection_free(&cameras);
    return contenders[0].visible;
}

static void convert_and_compare(const fcull_scene *scene, bool binary, size_t visible)
{
    fcull_error error;
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    if (binary)
        require(binary_scene_write(out, scene, &error), error.message);
    else
        json_scene_write(out, scene);
    fclose(out);
    fcull_scene *again = fcull_scene_parse(bytes, size, "converted", NULL, &error);
    require(again, error.message);
    require(verify_strategies(again) == visible, "converting changed a result");
    fcull_scene_free(again);
    free(bytes);
}

void exercise_scene(const void *data, size_t size)
{
    fcull_error error;
    fcull_scene *scene = fcull_scene_parse(data, size, "input", &OPTIONS, &error);
    if (scene && fcull_object_count(scene) <= MOST_OBJECTS &&
        fcull_camera_count(scene) <= MOST_OBJECTS)
        convert_and_compare(scene, size % 2, verify_strategies(scene));
    fcull_scene_free(scene);
}
