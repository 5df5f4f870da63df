/* A plug-in's culler, through the library. */
#include "support/hard_scenes.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/plugin/convert.h"

static const fcull_bounds NEAR = {.parts = FCULL_BOX, .min = {1, 0, 0}, .max = {2, 1, 1}};
static const fcull_bounds BEHIND = {.parts = FCULL_BOX, .min = {-2, 0, 0}, .max = {-1, 1, 1}};

static void add_to_mask(void *mask, size_t view, const fcull_visible *visible)
{
    (void)view;
    for (size_t i = 0; i < visible->count; i++)
        *(unsigned *)mask |= 1U << visible->objects[i];
}

/* Refits one object, and returns a bit for each object that has x >= 0. */
static unsigned kept_after_refit(fcull_culler *culler, uint32_t changed)
{
    unsigned mask = 0;
    fcull_view view = {0};
    fcull_scratch *scratch = fcull_scratch_create(fcull_culler_describe(culler).scene, NULL);
    const fcull_request request = {.views = &view,
                                   .view_count = 1,
                                   .scratch = scratch,
                                   .deliver = add_to_mask,
                                   .context = &mask};
    REQUIRE(scratch && fcull_frustum_from_planes(&view.frustum, (double[]){1, 0, 0, 0}, 1, NULL));
    REQUIRE(fcull_culler_refit(culler, &changed, 1, NULL));
    REQUIRE(fcull_culler_query(culler, &request, NULL));
    fcull_scratch_free(scratch);
    return mask;
}

static void it_follows_a_live_scene(void **state)
{
    (void)state;
    char path[4096];
    const char *build = getenv("FCULL_BUILD");
    snprintf(path, sizeof path, "%s/tests/probe.so", build ? build : "build");
    fcull_culler_type type;
    REQUIRE(!fcull_plugin_load(&type, "no-such-file.so", NULL));
    REQUIRE(fcull_plugin_load(&type, path, NULL));
    fcull_scene *scene = fcull_scene_create((fcull_bounds[]){NEAR, BEHIND}, 2, NULL);
    fcull_culler *culler = fcull_culler_create(&type, scene, NULL, NULL);
    REQUIRE(culler && kept_after_refit(culler, 0) == 1);

    REQUIRE(fcull_scene_set_bounds(scene, 1, &NEAR, NULL));
    REQUIRE(kept_after_refit(culler, 1) == 3);
    const fcull_object_arrays box = {
        .number_type = FCULL_FLOAT64, .min = {.data = NEAR.min}, .max = {.data = NEAR.max}};
    REQUIRE(fcull_scene_add(scene, &box, 1, NULL, NULL));
    REQUIRE(kept_after_refit(culler, 2) == 7);
    REQUIRE(fcull_scene_remove(scene, &(uint32_t){0}, 1, NULL));
    REQUIRE(kept_after_refit(culler, 0) == 6);
    REQUIRE(fcull_scene_set_bounds(scene, 2, &BEHIND, NULL)); /* now the plug-in's number 1 */
    REQUIRE(kept_after_refit(culler, 2) == 2);

    fcull_culler_free(culler);
    fcull_scene_free(scene);
    const fcull_plugin *plugin = fcull_plugin_describe(&type);
    fcull_plugin_unload(&type);
    REQUIRE(plugin->version == FCULL_PLUGIN_VERSION); /* still mapped, for its threads' sake */
}

static void float_boxes_hold_the_double_ones(void **state)
{
    (void)state;
    fcull_scene *scene = hard_scene(&(hard_recipe){
        .seed = 1, .objects = 2000, .offset = 1e6, .size = 1, .shapes = true, .oddities = true});
    converted_scene converted = {.table = &scene->objects};
    REQUIRE(convert_scene(&converted));
    REQUIRE(converted.given.count > 1000 && converted.withheld_count > 0);
    for (size_t i = 0; i < converted.given.count; i++) {
        for (int k = 0; k < 3; k++) {
            const fcull_plugin_box *box = &converted.boxes[i];
            REQUIRE(isfinite(box->min[k]) && (double)box->min[k] <= converted.boxes64[i].min[k]);
            REQUIRE(isfinite(box->max[k]) && (double)box->max[k] >= converted.boxes64[i].max[k]);
        }
    }
    converted_scene_free(&converted);
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_a_live_scene),
        cmocka_unit_test(float_boxes_hold_the_double_ones),
    };
    return RUN_TESTS(tests);
}
