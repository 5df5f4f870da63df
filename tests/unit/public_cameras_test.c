/* Frusta and cameras as a program sees them, through the public header alone. */
#include <fcull.h>
#include <math.h>
#include <string.h>

#include "support/checks.h"

#define LENS_JSON                                                                                  \
    "\"perspective\":{\"fov_y_degrees\":60,\"aspect\":1.5,\"near\":1,\"far\":90,"                  \
    "\"shift\":[0.25,-0.125]}"
#define POSE_JSON "\"position\":[1,2,3],\"target\":[4,1,-5]"

static const fcull_lens LENS = {.fov_y_degrees = 60,
                                .aspect = 1.5,
                                .near_distance = 1,
                                .far_distance = 90,
                                .shift = {0.25, -0.125}};
static const fcull_pose POSE = {.position = {1, 2, 3}, .target = {4, 1, -5}};

static fcull_scene *scene_with(const char *cameras)
{
    fcull_error error;
    fcull_scene *scene = fcull_scene_parse(cameras, strlen(cameras), "test", NULL, &error);
    if (!scene)
        failure("%s", error.message);
    return scene;
}

/* Offsets may differ by `margin`. Normals may differ by a rounding. */
static void assert_camera_is(const fcull_scene *scene, size_t camera, const fcull_frustum *expected,
                             double margin)
{
    fcull_error error;
    fcull_frustum found;
    assert_true(fcull_camera_frustum(scene, camera, &found, &error));
    assert_int_equal(found.layers, expected->layers);
    assert_true(found.has_eye == expected->has_eye && found.eye_radius == expected->eye_radius);
    assert_true(found.max_distance == expected->max_distance);
    assert_int_equal(found.plane_count, expected->plane_count);
    for (size_t p = 0; p < found.plane_count; p++) {
        const fcull_plane *a = &found.planes[p], *b = &expected->planes[p];
        for (int axis = 0; axis < 3; axis++) {
            assert_true(fabs(a->normal[axis] - b->normal[axis]) < 1e-15);
            assert_true(found.eye[axis] == expected->eye[axis]);
        }
        assert_true(fabs(a->offset - b->offset) <= margin);
        assert_int_equal(a->role, b->role);
        assert_string_equal(a->name ? a->name : "", b->name ? b->name : "");
    }
}

static void callers_make_the_frusta_that_files_do(void **state)
{
    (void)state;
    fcull_scene *scene =
        scene_with("[{\"name\":\"main\"," LENS_JSON "," POSE_JSON "},"
                   "{\"region\":{\"min\":[0,0,0],\"max\":[4,1,9]},\"max_distance\":7},"
                   "{\"casters_for\":\"main\",\"light_position\":[0,50,0]},"
                   "{" LENS_JSON ",\"forward\":\"+z\",\"steps\":2,"
                   "\"path\":[{" POSE_JSON "},{\"position\":[2,2,3],\"target\":[7,1,-5]}]}]");
    fcull_error error;
    fcull_frustum made[2];
    assert_true(fcull_frustum_from_lens(made, &LENS, &POSE, &error));
    assert_camera_is(scene, 0, made, 0);
    assert_int_equal(made->planes[5].role, FCULL_PLANE_FAR);
    assert_string_equal(made->planes[5].name, "far");

    assert_true(fcull_frustum_of_casters(made, made, &(fcull_light){.vector = {0, 50, 0}}, &error));
    assert_camera_is(scene, 2, made, 0);

    assert_true(
        fcull_frustum_from_region(made, (double[]){0, 0, 0}, (double[]){4, 1, 9}, 7, &error));
    assert_camera_is(scene, 1, made, 0);

    const fcull_waypoint points[] = {{.position = {1, 2, 3}, .target = {4, 1, -5}},
                                     {.position = {2, 2, 3}, .target = {7, 1, -5}}};
    const fcull_path path = {
        .waypoints = points, .waypoint_count = 2, .steps = 2, .forward = {0, 0, 1}};
    assert_true(fcull_frusta_from_path(made, &LENS, &path, &error));
    assert_camera_is(scene, 3, &made[0], 0);
    assert_camera_is(scene, 4, &made[1], 0);
    /* The step turns, so its planes keep their roles and lose their names. */
    assert_int_equal(made->planes[11].role, FCULL_PLANE_FAR);
    assert_null(made->planes[11].name);
    fcull_scene_free(scene);
}

static void bad_numbers_are_refused_and_change_nothing(void **state)
{
    (void)state;
    fcull_error error;
    fcull_frustum frustum = {.plane_count = 0};
    fcull_lens lens = LENS;
    lens.far_distance = (double)NAN;
    require_refused(fcull_frustum_from_lens(&frustum, &lens, &POSE, &error), &error, "must exceed");
    lens = LENS;
    lens.fov_x_degrees = 90;
    require_refused(fcull_frustum_from_lens(&frustum, &lens, &POSE, &error), &error, "exactly one");
    require_refused(
        fcull_frustum_from_lens(&frustum, &LENS, &(fcull_pose){.target = {0, 1, 0}}, &error),
        &error, "parallel");
    require_refused(
        fcull_frustum_from_lens(&frustum, &LENS, &(fcull_pose){.target = {(double)NAN}}, &error),
        &error, "finite");
    require_refused(
        fcull_frustum_from_region(&frustum, (double[]){0, 2, 0}, (double[]){1, 1, 1}, 1, &error),
        &error, "min.y");
    require_refused(fcull_frusta_from_path(&frustum, &LENS, &(fcull_path){.steps = 1}, &error),
                    &error, "two or more");
    require_refused(
        fcull_frustum_of_casters(&frustum, &frustum, &(fcull_light){.directional = true}, &error),
        &error, "zero");

    /* The view can be inverted, but the planes overflow under it. */
    const double projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0};
    const double view[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1.7e308, 0, -1.7e308, 1};
    require_refused(fcull_frustum_from_matrices(&frustum, projection, view, -1, 1, &error), &error,
                    "too large");
    assert_int_equal(frustum.plane_count, 0);
}

static void the_matrices_of_a_view_give_its_planes(void **state)
{
    (void)state;
    fcull_scene *scene = scene_with(
        "[{" LENS_JSON "," POSE_JSON "},"
        "{" LENS_JSON "," POSE_JSON ",\"forward\":\"+z\"},"
        "{\"perspective\":{\"fov_x_degrees\":80,\"aspect\":2,\"near\":2}," POSE_JSON "},"
        "{\"projection\":[1,0,0,0,0,2,0,0,0.5,0.25,2,1,0,0,-2,0],\"depth_range\":[0,1],"
        "\"forward\":\"+x\",\"up\":\"+z\",\"world\":[0,2,0,0,-2,0,0,0,0,0,2,0,5,6,7,1]},"
        "{\"orthographic\":{\"width\":8,\"height\":4,\"near\":-1,\"far\":9,\"shift\":[1,0.5]}"
        "," POSE_JSON "}]");
    for (size_t camera = 0; camera < fcull_camera_count(scene); camera++) {
        fcull_error error;
        fcull_view view;
        fcull_frustum made;
        assert_true(fcull_camera_view(scene, camera, &view, &error));
        assert_int_equal(view.kind, camera < 4 ? FCULL_VIEW_PERSPECTIVE : FCULL_VIEW_ORTHOGRAPHIC);
        assert_true(view.has_matrices && view.start_time == -HUGE_VAL && view.end_time == HUGE_VAL);
        assert_true(fcull_frustum_from_matrices(&made, view.projection, view.view,
                                                view.depth_range[0], view.depth_range[1], &error));
        memcpy(made.eye, view.frustum.eye, sizeof made.eye); /* inverting the view rounds it */
        assert_camera_is(scene, camera, &made, 1e-11);
    }
    fcull_scene_free(scene);
}

static void other_views_have_a_kind_and_no_matrices(void **state)
{
    (void)state;
    fcull_scene *scene =
        scene_with("[{\"name\":\"a\",\"planes\":[[1,0,0,0]]},"
                   "{\"region\":{\"min\":[0,0,0],\"max\":[1,1,1]},\"max_distance\":1},"
                   "{\"casters_for\":\"a\",\"light_direction\":\"-y\"},"
                   "{" LENS_JSON ",\"path\":[{" POSE_JSON "},{" POSE_JSON "}]},"
                   "{\"perspective\":{\"fov_x_degrees\":80,\"aspect\":2,\"near\":0}," POSE_JSON "},"
                   "{\"orthographic\":{\"width\":8,\"height\":4,\"near\":0}," POSE_JSON "}]");
    const fcull_view_kind kinds[] = {FCULL_VIEW_PLANES,      FCULL_VIEW_REGION,
                                     FCULL_VIEW_CASTERS,     FCULL_VIEW_PATH_STEP,
                                     FCULL_VIEW_PERSPECTIVE, FCULL_VIEW_ORTHOGRAPHIC};
    for (size_t camera = 0; camera < sizeof kinds / sizeof *kinds; camera++) {
        fcull_error error;
        fcull_view view;
        assert_true(fcull_camera_view(scene, camera, &view, &error));
        assert_int_equal(view.kind, kinds[camera]);
        assert_false(view.has_matrices);
    }
    fcull_scene_free(scene);
}

static void a_camera_is_described_as_it_was_written(void **state)
{
    (void)state;
    fcull_scene *scene = scene_with(
        "{\"name\":\"a/b\",\"group\":\"g\",\"view_projection\":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}\n"
        "{\"name\":\"a/b\",\"up\":\"+z\"," LENS_JSON ",\"path\":[{" POSE_JSON "},{" POSE_JSON
        "}]}");
    fcull_error error;
    fcull_view view;
    require_refused(fcull_camera_view(scene, 0, &view, &error), &error, "test:1: camera \"a/b\"");
    fcull_camera_info info = fcull_camera_describe(scene, 0);
    assert_int_equal(info.form, FCULL_FORM_VIEW_PROJECTION);
    assert_true(info.matrix && !info.has_target && info.up[1] == 1);
    require_text(info.path_name, "");
    require_text(fcull_camera_group(scene, 0), "g");

    info = fcull_camera_describe(scene, 1);
    assert_int_equal(info.form, FCULL_FORM_PERSPECTIVE);
    assert_true(!info.matrix && info.has_target && info.up[2] == 1 && info.aspect == 1.5);
    require_text(fcull_camera_name(scene, 1), "a/b~2/0");
    require_text(fcull_camera_group(scene, 1), "a/b~2");
    require_text(info.written_name, "a/b");
    require_text(info.written_group, "");
    require_text(info.source, "test:2");
    fcull_scene_free(scene);
}

static void cameras_are_added_to_a_loaded_scene(void **state)
{
    (void)state;
    fcull_scene *scene = scene_with("{\"name\":\"main\",\"planes\":[[1,0,0,0]]}");
    fcull_error error;
    fcull_frustum frustum;
    assert_true(fcull_frustum_from_lens(&frustum, &LENS, &POSE, &error));
    assert_true(fcull_scene_add_lens_camera(scene, "main", &LENS, &POSE, &error));
    require_text(fcull_camera_name(scene, 1), "main~2");
    assert_camera_is(scene, 1, &frustum, 0);

    require_refused(fcull_scene_add_lens_camera(scene, "main", &LENS, &(fcull_pose){0}, &error),
                    &error, "target equals position");
    require_refused(fcull_scene_add_camera(scene, "a\tb", &frustum, &error), &error, "name");

    frustum.layers = 5;
    frustum.eye_radius = 2;
    frustum.max_distance = 40;
    assert_true(fcull_scene_add_camera(scene, NULL, &frustum, &error));
    require_text(fcull_camera_name(scene, 2), "2");
    assert_camera_is(scene, 2, &frustum, 1e-9);

    for (int i = 0; i < 1000; i++)
        assert_true(fcull_scene_add_camera(scene, "main", &frustum, &error));
    assert_int_equal(fcull_camera_count(scene), 1003);
    require_text(fcull_camera_name(scene, 1002), "main~1002");
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callers_make_the_frusta_that_files_do),
        cmocka_unit_test(bad_numbers_are_refused_and_change_nothing),
        cmocka_unit_test(the_matrices_of_a_view_give_its_planes),
        cmocka_unit_test(other_views_have_a_kind_and_no_matrices),
        cmocka_unit_test(a_camera_is_described_as_it_was_written),
        cmocka_unit_test(cameras_are_added_to_a_loaded_scene),
    };
    return RUN_TESTS(tests);
}
