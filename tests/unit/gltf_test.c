/* What only the library shows of glTF files. */
#include "support/testing.h"

static void parsing_opens_no_file(void **state)
{
    (void)state;
    static const char text[] =
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"type\":\"VEC3\",\"componentType\":5121,\"count\":1,\"bufferView\":0}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":3}],"
        "\"buffers\":[{\"uri\":\"Makefile\",\"byteLength\":3}]}";
    fcull_error error;
    assert_null(fcull_scene_parse(text, sizeof text - 1, "./a.gltf", NULL, &error));
    assert_non_null(strstr(error.message, "no folder"));
}

static void up_is_plus_y(void **state)
{
    (void)state;
    fcull_scene *scene = scene_from_json("{'asset':{'version':'2.0'}}");
    assert_true(scene->up.v[0] == 0 && scene->up.v[1] == 1 && scene->up.v[2] == 0);
    fcull_scene_free(scene);
}

static void resources_and_pruning_through_the_library(void **state)
{
    (void)state;
    const char *path = "tests/fixtures/gltf/textured.gltf";
    const fcull_load_options options = {.primitives = true, .resources = true, .keep_model = true};
    fcull_scene *scene = fcull_scene_load(&path, 1, &options, NULL);
    assert_non_null(scene);
    const uint32_t object = 3;
    const fcull_origin origin = fcull_object_origin(scene, object);
    assert_true(origin.file == 0 && origin.node == 1 && origin.primitive == 1);
    size_t count;
    const uint32_t *images = fcull_object_resources(scene, object, FCULL_IMAGES, &count);
    assert_int_equal(count, 1);
    assert_int_equal(fcull_resource_describe(scene, FCULL_IMAGES, images[0]).bytes, 3);

    FILE *out = tmpfile();
    fcull_prune_report report;
    assert_false(fcull_prune(scene, &object, 1, "out.glb", out, NULL, NULL));
    assert_int_equal(ftell(out), 0);
    assert_true(fcull_prune(scene, &object, 1, NULL, out, &report, NULL));
    assert_true(report.nodes == 4 && report.pruned == 2 && report.in_other_scene == 1);
    fclose(out);

    /* An object that takes a removed one's number has nothing of the file's. */
    const double zeros[3] = {0};
    const fcull_object_arrays point = {
        .number_type = FCULL_FLOAT64, .min = {.data = zeros}, .max = {.data = zeros}};
    uint32_t reused;
    assert_true(fcull_scene_remove(scene, &object, 1, NULL));
    assert_true(fcull_scene_add(scene, &point, 1, &reused, NULL));
    assert_int_equal(reused, object);
    assert_int_equal(fcull_object_origin(scene, object).node, FCULL_NO_INDEX);
    assert_null(fcull_object_resources(scene, object, FCULL_IMAGES, &count));
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing_opens_no_file),
        cmocka_unit_test(up_is_plus_y),
        cmocka_unit_test(resources_and_pruning_through_the_library),
    };
    return RUN_TESTS(tests);
}
