#include "fuzz/exercise.h"

#include <stdlib.h>

#include "base/memory.h"
#include "io/plugin/convert.h"
#include "scene/scene.h"
#include "tool/analysis/comparison.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/overlap.h"

/* Work past this is valid but slow, and would only starve the fuzzer. */
enum { MOST_CAMERAS = 16 };

void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "fault: %s\n", what);
        abort();
    }
}

random_source choices_for(const void *data, size_t size)
{
    return (random_source){text_hash((fcull_text){data, size})};
}

/* Compares one strategy with the reference, on the fastest kernel and the portable one. Returns
 * the total that the cameras see. */
static size_t verify_strategy(const selection *cameras, const char *name)
{
    fcull_error error;
    fcull_culler *culler =
        fcull_culler_create(NULL, cameras->scene, &(fcull_index_options){.strategy = name}, &error);
    require(culler, error.message);
    contender contenders[] = {{.culler = culler}, {.culler = culler, .isa = "portable"}};
    const comparison_job job = {.scene = cameras->scene, .chosen = cameras, .differences = stderr};
    require(compare_with_reference(&job, contenders, COUNT_OF(contenders), &error), error.message);
    for (size_t i = 0; i < COUNT_OF(contenders); i++)
        require(contender_agrees(&contenders[i]), "a strategy differs from the reference");
    fcull_culler_free(culler);
    return contenders[0].visible;
}

/* `check` must never excuse a drop of an object whose centre is inside the frustum. */
static void verify_overlaps(const selection *cameras)
{
    enum { MOST_TRIED = 64 };
    fcull_frustum frustum;
    selection_frustum(cameras, 0, &frustum);
    for (size_t i = 0; i < min_size(fcull_object_count(cameras->scene), MOST_TRIED); i++) {
        placed_object placed;
        place_object(&placed, cameras->scene, i);
        if (!overlap_of(&placed.bounds, &frustum).is_apart)
            continue;
        if (placed.bounds.box && placed.bounds.sphere) /* they have two centres */
            continue;
        bool is_inside = true;
        for (size_t p = 0; p < frustum.plane_count; p++)
            is_inside &= plane_distance(&frustum.planes[p], bounds_center(&placed.bounds)) > 0;
        require(!is_inside, "an object inside a frustum is apart from it");
    }
}

/* A device is too slow to open for every input, but packing for one needs none. */
static void pack_for_gpu(const selection *cameras)
{
    fcull_gpu_plan *plan = fcull_gpu_plan_create(cameras->scene, NULL, NULL);
    require(plan, "no plan for the GPU");
    void *packed = allocate_bytes(fcull_gpu_plan_describe(plan).view_size);
    for (size_t i = 0; packed && i < cameras->count; i++) {
        fcull_frustum frustum;
        if (fcull_camera_frustum(cameras->scene, cameras->cameras[i], &frustum, NULL))
            fcull_gpu_pack_view(plan, &frustum, packed);
    }
    release(packed);
    fcull_gpu_plan_free(plan);
}

static size_t verify_cameras(const fcull_scene *scene, const char *strategy)
{
    selection cameras;
    size_t visible = 0;
    if (selection_make(&cameras, scene, NULL, 0, NULL)) {
        cameras.count = min_size(cameras.count, MOST_CAMERAS);
        visible = verify_strategy(&cameras, strategy);
        if (cameras.count)
            verify_overlaps(&cameras);
        pack_for_gpu(&cameras);
    }
    selection_free(&cameras);
    return visible;
}

/* The filter must agree with judging each object alone. */
static void try_occlusion(const fcull_scene *scene)
{
    enum { MOST_TRIED = 64 };
    fcull_occlusion *occlusion = fcull_occlusion_create(scene, 1, NULL);
    if (!occlusion)
        return;
    fcull_occlusion_scratch *scratch = fcull_occlusion_scratch_create(occlusion, NULL);
    fcull_view view;
    if (fcull_camera_count(scene) && fcull_camera_view(scene, 0, &view, NULL)) {
        uint32_t list[MOST_TRIED];
        size_t count = 0, visible = 0;
        for (uint32_t i = 0; i < min_size(fcull_object_count(scene), MOST_TRIED); i++) {
            if (!fcull_judge_view(scene, i, &view, NULL).visible)
                continue;
            list[count++] = i;
            visible += fcull_occlusion_judge(scratch, &view, i).visible;
        }
        require(fcull_occlusion_filter(scratch, &view, list, count) == visible,
                "occlusion depends on the list");
    }
    fcull_occlusion_scratch_free(scratch);
    fcull_occlusion_free(occlusion);
}

static void convert_and_compare(const fcull_scene *scene, bool binary, const char *strategy)
{
    const size_t visible = verify_cameras(scene, strategy);
    fcull_error error;
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    require(fcull_scene_write(scene, out, binary ? FCULL_SCENE_BINARY : FCULL_SCENE_JSON, &error),
            error.message);
    fclose(out);
    fcull_scene *again = fcull_scene_parse(bytes, size, "converted", NULL, &error);
    require(again, error.message);
    const size_t converted = verify_cameras(again, strategy);
    const bool may_keep_more = fcull_scene_describe(scene).has_animation;
    require(may_keep_more ? converted >= visible : converted == visible,
            "converting changed a result");
    fcull_scene_free(again);
    free(bytes);
}

/* Whatever the scene, a plug-in must get boxes and planes that it can compute with. */
static void convert_for_plugin(const fcull_scene *scene)
{
    converted_scene converted = {.table = &scene->objects};
    require(convert_scene(&converted), "out of memory");
    for (size_t i = 0; i < converted.given.count; i++) {
        fcull_plugin_object object;
        converted.given.get_object(&converted.given, i, &object);
        for (int k = 0; k < 3; k++) {
            const float size = converted.boxes[i].max[k] - converted.boxes[i].min[k];
            require(isfinite(size) && size >= 0, "a plug-in's box is unusable");
        }
    }
    converted_scene_free(&converted);
    fcull_view view;
    if (!fcull_camera_count(scene) || !fcull_camera_view(scene, 0, &view, NULL))
        return;
    fcull_plugin_view given;
    convert_view(&view, (double[]){0, 1}, &given);
    for (size_t p = 0; p < given.plane_count; p++)
        require(isfinite(given.planes[p][3]), "a plug-in's plane is unusable");
}

bool is_small_scene(const fcull_scene *scene)
{
    return fcull_object_count(scene) <= MOST_OBJECTS && fcull_camera_count(scene) <= MOST_OBJECTS;
}

void exercise_scene(const fcull_scene *scene, random_source *choices)
{
    static const char *const strategies[] = {"simd", "octree", "bvh", "grid", "quadtree"};
    const char *strategy = strategies[random_below(choices, COUNT_OF(strategies))];
    convert_and_compare(scene, one_in(choices, 2), strategy);
    try_occlusion(scene);
    convert_for_plugin(scene);
}

void exercise_file(const void *data, size_t size)
{
    static const fcull_load_options options = {.depth_range = {-1, 1}, .aspect = 1.5};
    random_source choices = choices_for(data, size);
    fcull_scene *scene = fcull_scene_parse(data, size, "input", &options, NULL);
    if (scene && is_small_scene(scene))
        exercise_scene(scene, &choices);
    fcull_scene_free(scene);
}
