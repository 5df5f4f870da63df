/* Scenes as an engine keeps them, through the public header alone. */
#include <fcull.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/checks.h"

typedef struct {
    char unaligned;
    float matrix[12], min[3], max[3], padding, far;
    uint32_t layers;
    const char *name;
} __attribute__((packed)) instance;

#define FIELD(instances, name)                                                                     \
    ((fcull_array){(char *)(instances) + offsetof(instance, name), sizeof(instance)})

/* A cube two units across, at that x. */
static instance cube_at(float x, const char *name)
{
    return (instance){.matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1, x, 0, 0},
                      .min = {-1, -1, -1},
                      .max = {1, 1, 1},
                      .layers = 1,
                      .name = name};
}

static fcull_object_arrays arrays_of(const instance *instances)
{
    return (fcull_object_arrays){.transform_layout = FCULL_COLUMNS_OF_3,
                                 .transform = FIELD(instances, matrix),
                                 .min = FIELD(instances, min),
                                 .max = FIELD(instances, max),
                                 .padding = FIELD(instances, padding),
                                 .max_distance = FIELD(instances, far),
                                 .layers = FIELD(instances, layers),
                                 .id = FIELD(instances, name)};
}

static fcull_scene *scene_of(const instance *instances, size_t count)
{
    fcull_scene *scene = fcull_scene_create(NULL, 0, NULL);
    const fcull_object_arrays arrays = arrays_of(instances);
    REQUIRE(scene && fcull_scene_add(scene, &arrays, count, NULL, NULL));
    return scene;
}

/* Keeps x >= 0 on layer 1, seen from the origin. */
static fcull_frustum right_half(void)
{
    fcull_frustum frustum;
    REQUIRE(fcull_frustum_from_planes(&frustum, (double[]){1, 0, 0, 0}, 1, NULL));
    frustum.has_eye = true;
    frustum.layers = 1;
    return frustum;
}

static fcull_reason reason_for(const fcull_scene *scene, size_t object)
{
    const fcull_frustum frustum = right_half();
    return fcull_judge(scene, object, &frustum).reason;
}

static void each_field_has_its_effect(void **state)
{
    (void)state;
    instance cubes[] = {cube_at(5, "seen"), cube_at(-3, "outside"), cube_at(-3, "padded"),
                        cube_at(5, "other layer"), cube_at(50, NULL)};
    cubes[2].padding = 2;
    cubes[3].layers = 2;
    cubes[4].far = 20;
    fcull_scene *scene = scene_of(cubes, 5);
    static const fcull_reason reasons[] = {FCULL_VISIBLE, FCULL_BOX_OUTSIDE, FCULL_VISIBLE,
                                           FCULL_NO_SHARED_LAYER, FCULL_PAST_MAX_DISTANCE};
    for (size_t i = 0; i < 5; i++)
        assert_int_equal(reason_for(scene, i), reasons[i]);
    require_text(fcull_object_id(scene, 1), "outside");
    require_text(fcull_object_id(scene, 4), "4");

    const fcull_frustum frustum = right_half();
    REQUIRE(fcull_judge(scene, 1, &frustum).margin == -2);
    fcull_object what_if;
    fcull_scene_get_object(scene, 1, &what_if);
    REQUIRE(what_if.max_distance == HUGE_VAL);
    what_if.padding = 2;
    REQUIRE(fcull_judge_object(&what_if, &frustum).visible);
    fcull_scene_free(scene);
}

static void every_layout_and_precision_gives_one_transform(void **state)
{
    (void)state;
    static const double expected[16] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1};
    static const double written[][16] = {
        [FCULL_COLUMNS_OF_4] = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1},
        [FCULL_COLUMNS_OF_3] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
        [FCULL_ROWS_OF_4] = {1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12},
    };
    for (unsigned i = 0; i < 6; i++) {
        float narrow[16];
        for (size_t k = 0; k < 16; k++)
            narrow[k] = (float)written[i / 2][k];
        const void *numbers = i % 2 ? (const void *)written[i / 2] : narrow;
        const fcull_object_arrays arrays = {.number_type = i % 2 ? FCULL_FLOAT64 : FCULL_FLOAT32,
                                            .transform_layout = (fcull_transform_layout)(i / 2),
                                            .transform = {.data = numbers},
                                            .center = {.data = numbers},
                                            .half_extents = {.data = numbers},
                                            .radius = {.data = numbers}};
        fcull_scene *scene = fcull_scene_create(NULL, 0, NULL);
        REQUIRE(fcull_scene_add(scene, &arrays, 1, NULL, NULL));
        fcull_bounds bounds;
        fcull_scene_get_bounds(scene, 0, &bounds);
        assert_int_equal(bounds.parts, FCULL_BOX | FCULL_SPHERE | FCULL_TRANSFORM);
        assert_memory_equal(bounds.transform, expected, sizeof expected);
        REQUIRE(bounds.min[0] == 0 && bounds.max[0] == 2 && bounds.radius == 1);
        fcull_scene_free(scene);
    }
}

static void a_change_keeps_the_fields_that_it_does_not_give(void **state)
{
    (void)state;
    instance cubes[] = {cube_at(5, "a"), cube_at(5, "b")};
    cubes[1].padding = 1;
    fcull_scene *scene = scene_of(cubes, 2);
    const uint32_t second = 1;
    cubes[1] = cube_at(-1.5F, "ignored");
    const fcull_object_arrays moved = {.transform_layout = FCULL_COLUMNS_OF_3,
                                       .transform = FIELD(cubes, matrix),
                                       .elements = &second};
    REQUIRE(fcull_scene_change(scene, &moved, 1, &second, NULL));
    const fcull_frustum frustum = right_half();
    REQUIRE(fcull_judge(scene, 1, &frustum).margin == 0.5);
    require_text(fcull_object_id(scene, 1), "b");

    /* An object that is empty for a while must not lose its transform. */
    float ball[4] = {0, 0, 0, -1};
    const fcull_object_arrays reshaped = {.center = {.data = ball}, .radius = {.data = &ball[3]}};
    REQUIRE(fcull_scene_change(scene, &reshaped, 1, &second, NULL));
    assert_int_equal(reason_for(scene, 1), FCULL_EMPTY);
    ball[3] = 2;
    REQUIRE(fcull_scene_change(scene, &reshaped, 1, &second, NULL));
    REQUIRE(fcull_judge(scene, 1, &frustum).margin == 1.5);
    fcull_scene_free(scene);
}

static void a_bad_batch_changes_nothing(void **state)
{
    (void)state;
    enum { COUNT = 100 };
    instance cubes[COUNT];
    uint32_t numbers[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        cubes[i] = cube_at(5, "cube");
        cubes[i].far = 10;
        numbers[i] = i;
    }
    fcull_scene *scene = scene_of(cubes, COUNT);
    const fcull_object_arrays arrays = arrays_of(cubes);
    fcull_error error;
    cubes[0] = cube_at(-9, "first");
    cubes[99].matrix[4] = NAN;
    require_refused(fcull_scene_change(scene, &arrays, COUNT, numbers, &error), &error, "entry 99");
    require_refused(fcull_scene_add(scene, &arrays, COUNT, NULL, &error), &error, "not finite");
    REQUIRE(!fcull_scene_add(scene, &arrays, COUNT, NULL, NULL));
    cubes[99] = cube_at(0, "a\tb");
    require_refused(fcull_scene_add(scene, &arrays, COUNT, NULL, &error), &error, "control");
    require_refused(fcull_scene_add(scene, &(fcull_object_arrays){0}, 1, NULL, &error), &error,
                    "no bounds");
    const fcull_object_arrays too_near = {.min_distance = {.data = (float[]){11}}};
    require_refused(fcull_scene_change(scene, &too_near, 1, numbers, &error), &error,
                    "less than min_distance");
    assert_int_equal(fcull_object_count(scene), COUNT);
    assert_int_equal(reason_for(scene, 0), FCULL_VISIBLE);

    REQUIRE(fcull_scene_add(scene, &arrays, 1, NULL, NULL));
    require_text(fcull_object_id(scene, COUNT), "first");
    REQUIRE(fcull_scene_remove(scene, numbers, 1, NULL));
    require_refused(fcull_scene_remove(scene, numbers, 1, &error), &error, "removed");
    require_refused(fcull_scene_change(scene, &arrays, 1, numbers, &error), &error, "removed");
    fcull_scene_free(scene);
}

static fcull_scene *written_and_read(const fcull_scene *scene, fcull_scene_format format)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    REQUIRE(out && fcull_scene_write(scene, out, format, NULL) && fclose(out) == 0);
    fcull_error error;
    fcull_scene *read = fcull_scene_parse(bytes, size, "saved", NULL, &error);
    if (!read)
        failure("%s", error.message);
    free(bytes);
    return read;
}

static void a_saved_scene_has_the_objects_that_are_there_now(void **state)
{
    (void)state;
    const instance cubes[] = {cube_at(1, "gone"), cube_at(2, "old"), cube_at(-3, NULL),
                              cube_at(4, "twin")};
    fcull_scene *scene = scene_of(cubes, 4);
    REQUIRE(fcull_scene_remove(scene, (uint32_t[]){0, 1, 1}, 3, NULL));
    const fcull_object_arrays twin = arrays_of(&cubes[3]);
    uint32_t number;
    REQUIRE(fcull_scene_add(scene, &twin, 1, &number, NULL));
    assert_int_equal(number, 1);
    require_text(fcull_object_id(scene, 1), "twin");
    const fcull_frustum frustum = right_half();
    REQUIRE(fcull_scene_add_camera(scene, "main", &frustum, NULL));

    for (fcull_scene_format format = FCULL_SCENE_JSON; format <= FCULL_SCENE_BINARY; format++) {
        fcull_scene *read = written_and_read(scene, format);
        assert_int_equal(fcull_object_count(read), 3);
        require_text(fcull_object_id(read, 0), "twin");
        require_text(fcull_object_id(read, 1), "2");
        require_text(fcull_object_id(read, 2), "twin~2");
        require_text(fcull_object_asset(read, 2), "twin");
        fcull_frustum saved;
        REQUIRE(fcull_camera_frustum(read, 0, &saved, NULL));
        REQUIRE(fcull_judge(read, 1, &saved).margin == -2);

        /* A loaded scene can be edited too, though it borrows its file's bytes. */
        REQUIRE(fcull_scene_remove(read, (uint32_t[]){1}, 1, NULL));
        REQUIRE(fcull_scene_add(read, &twin, 1, &number, NULL));
        REQUIRE(fcull_scene_add(read, &twin, 1, &number, NULL));
        assert_int_equal(number, 3);
        assert_int_equal(reason_for(read, 1), FCULL_VISIBLE);
        fcull_scene_free(read);
    }
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_has_its_effect),
        cmocka_unit_test(every_layout_and_precision_gives_one_transform),
        cmocka_unit_test(a_change_keeps_the_fields_that_it_does_not_give),
        cmocka_unit_test(a_bad_batch_changes_nothing),
        cmocka_unit_test(a_saved_scene_has_the_objects_that_are_there_now),
    };
    return RUN_TESTS(tests);
}
