#include "support/testing.h"

#include "io/gltf/pose_bounds.h"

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

static void stretch_bounds_a_shear(void **state)
{
    (void)state;
    random_source random = {1};
    for (int trial = 0; trial < 10000; trial++) {
        affine m = {0};
        for (int k = 0; k < 3; k++)
            m.axis[k] = random_vector(&random, 1);
        const vec3 image = affine_direction(&m, vec3_unit(random_vector(&random, 1)));
        assert_true(vec3_length(image) <= pose_bounds_of(&m).max_stretch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing_opens_no_file),
        cmocka_unit_test(up_is_plus_y),
        cmocka_unit_test(stretch_bounds_a_shear),
    };
    return RUN_TESTS(tests);
}
