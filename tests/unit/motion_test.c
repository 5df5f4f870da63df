/* Bounds for an interval against many instants within it, and time in the public API. */
#include "support/testing.h"

#include "base/memory.h"
#include "base/random.h"
#include "motion/timeline.h"

enum { KEYS = 6, CHAIN = 3 };

/* Some keys share a time, and some tracks start late. */
static void add_random_track(timeline *line, random_source *random, size_t width, uint32_t *list)
{
    animation_track track = {.times = allocate(KEYS * (1 + 3 * width), sizeof(float)),
                             .key_count = KEYS,
                             .width = width,
                             .interpolation = (interpolation)random_below(random, 3),
                             .clip = CHOSEN_CLIP};
    assert_non_null(track.times);
    track.values = track.times + KEYS;
    for (size_t key = 0; key < KEYS; key++)
        track.times[key] = (key ? track.times[key - 1] : 0) + (float)random_below(random, 4) / 4;
    const double spread = random_below(random, 2) ? 0.1 : 2;
    for (float *key = track.values; key < track.values + width * 3 * KEYS; key += width) {
        double numbers[4], square = 0;
        for (size_t k = 0; k < width; k++) {
            numbers[k] = 0.5 + random_between(random, -spread, spread);
            square += numbers[k] * numbers[k];
        }
        for (size_t k = 0; k < width; k++)
            key[k] = (float)(numbers[k] / (width == 4 ? sqrt(square) : 1));
    }
    if (width == 4)
        track_prepare_rotations(&track);
    assert_true(timeline_add_track(line, &track, list, NULL));
}

static timeline random_chain(random_source *random)
{
    timeline line = {0};
    uint32_t clip, parent = NO_RIG_NODE;
    assert_true(timeline_add_clip(&line, &clip, NULL));
    for (int i = 0; i < CHAIN; i++) {
        rig_node added = {.parent = parent,
                          .rest_scale = {{1, 1, 1}},
                          .idle = {.scale.center = {{1, 1, 1}},
                                   .rotation = rotation_bounds_of((double[]){0, 0, 0, 1})}};
        for (int property = 0; property < PROPERTY_COUNT; property++) {
            if (random_below(random, 3))
                add_random_track(&line, random, property == NODE_ROTATION ? 4 : 3,
                                 &added.tracks[property]);
        }
        assert_true(timeline_add_node(&line, &added, &parent, NULL));
    }
    return line;
}

static void assert_within(const pose_bounds *poses, double s, const affine *actual)
{
    const double rounding = 1e-9;
    const affine expected = pose_bounds_at(poses, s);
    for (int k = 0; k < 3; k++) {
        assert_true(fabs(actual->origin.v[k] - expected.origin.v[k]) <=
                    poses->max_shift.v[k] + rounding);
        assert_true(vec3_length(vec3_sub(actual->axis[k], expected.axis[k])) <=
                    poses->max_deviation + rounding);
        assert_true(vec3_length(actual->axis[k]) <= poses->max_stretch + rounding);
    }
}

static void every_instant_and_fade_is_within_the_bounds(void **state)
{
    (void)state;
    random_source random = {1};
    for (int trial = 0; trial < 3000; trial++) {
        timeline line = random_chain(&random);
        const double start = random_between(&random, -0.2, 3),
                     length = exp2(random_between(&random, -8, 2));
        const double low = random_between(&random, 0, 1), high = random_between(&random, low, 1);
        const playback play = {.time = {start, start + length},
                               .clip = ANY_CLIP,
                               .fades = trial % 2,
                               .weights = {low, high}};
        const pose_bounds poses = timeline_pose(&line, CHAIN, &play, NULL);
        for (int i = 0; i < 40; i++) {
            const double of_time = random_between(&random, 0, 1),
                         of_weight = random_between(&random, 0, 1);
            playback instant = play;
            instant.time.start = instant.time.end = start + of_time * length;
            instant.weights.low = instant.weights.high = low + of_weight * (high - low);
            const pose_bounds exact = timeline_pose(&line, CHAIN, &instant, NULL);
            assert_true(play.fades || pose_bounds_is_exact(&exact));
            assert_within(&poses, 2 * (play.fades ? of_weight : of_time) - 1, &exact.center);
        }
        timeline_free(&line);
    }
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

static fcull_scene *load_shot(const fcull_load_options *options)
{
    const char *path = "scenes/shot.gltf";
    fcull_scene *scene = fcull_scene_load(&path, 1, options, NULL);
    assert_non_null(scene);
    return scene;
}

static void a_flight_s_parts_cover_its_time_and_track(void **state)
{
    (void)state;
    fcull_scene *scene = load_shot(NULL);
    fcull_view view, part;
    assert_true(fcull_camera_view(scene, 0, &view, NULL));
    assert_true(view.part_count > 1 && view.end_time > 3);
    double time = 0;
    for (size_t i = 0; i < view.part_count; i++) {
        fcull_view_part(&view, i, &part);
        assert_true(part.start_time == time && part.part_count == 0 && part.eye_stray < 1e-9);
        time = part.end_time;
        assert_true(fabs(part.eye_to[2] + 5 * time) < 1e-9);
    }
    assert_true(time == view.end_time);
    fcull_scene_free(scene);
}

static void an_object_follows_its_clip_until_it_is_given_bounds(void **state)
{
    (void)state;
    enum { CAR, GATE };
    fcull_scene *scene = load_shot(&(fcull_load_options){.fps = 2, .has_shutter = true});
    fcull_view view;
    fcull_object found;
    assert_true(fcull_camera_view(scene, 3, &view, NULL));
    assert_true(view.kind == FCULL_VIEW_PERSPECTIVE && view.has_matrices && view.end_time == 1.5);
    assert_int_equal(fcull_scene_get_object_during(scene, GATE, &view, &found), FCULL_UNTIMED);
    assert_int_equal(fcull_scene_get_object_during(scene, CAR, &view, &found), FCULL_POSED);
    assert_true(found.bounds.transform[12] == 0 && found.bounds.max[0] == 2);
    view.end_time = 3;
    assert_int_equal(fcull_scene_get_object_during(scene, CAR, &view, &found), FCULL_MOVING);

    assert_true(fcull_camera_view(scene, 0, &view, NULL));
    assert_false(fcull_judge_view(scene, CAR, &view, NULL).visible);
    const fcull_bounds ahead = {.parts = FCULL_SPHERE, .center = {0, 2, -9}, .radius = 1};
    assert_true(fcull_scene_set_bounds(scene, CAR, &ahead, NULL));
    assert_true(fcull_judge_view(scene, CAR, &view, NULL).visible);
    fcull_scene_free(scene);
}

static void a_mover_s_distances_allow_for_its_movement(void **state)
{
    (void)state;
    fcull_scene *scene = load_shot(NULL);
    const fcull_object_arrays limits = {.min_distance = {.data = (float[]){1000}},
                                        .max_distance = {.data = (float[]){2000}}};
    size_t widened = 0;
    for (uint32_t i = 0; i < fcull_object_count(scene); i++) {
        fcull_object object;
        REQUIRE(fcull_scene_change(scene, &limits, 1, &i, NULL));
        fcull_scene_get_object(scene, i, &object);
        const aabb box = {vec3_from(object.bounds.min), vec3_from(object.bounds.max)};
        const double wander = object.bounds.parts == FCULL_BOX ? vec3_length(aabb_half(&box)) : 0;
        REQUIRE(object.min_distance == 1000 - wander && object.max_distance == 2000 + wander);
        widened += wander > 0;
    }
    assert_in_range(widened, 1, fcull_object_count(scene) - 1);
    fcull_scene_free(scene);
}

static size_t count_unhidden(const fcull_occlusion *occlusion, const fcull_view *view,
                             uint32_t object)
{
    fcull_occlusion_scratch *scratch = fcull_occlusion_scratch_create(occlusion, NULL);
    REQUIRE(scratch);
    const size_t count = fcull_occlusion_filter(scratch, view, &object, 1);
    fcull_occlusion_scratch_free(scratch);
    return count;
}

static void a_wall_on_another_layer_hides_nothing_from_a_flight(void **state)
{
    (void)state;
    fcull_scene *scene = load_shot(NULL);
    const fcull_object_arrays wall_and_crate = {
        .min = {.data = (float[]){-99, -99, -41, -1, 1, -51}},
        .max = {.data = (float[]){99, 99, -40, 1, 3, -50}},
        .layers = {.data = (uint32_t[]){2, 1}},
        .blocker = {.data = (bool[]){true, false}}};
    uint32_t added[2];
    REQUIRE(fcull_scene_add(scene, &wall_and_crate, 2, added, NULL));
    fcull_occlusion *occlusion = fcull_occlusion_create(scene, 1, NULL);
    fcull_view view;
    REQUIRE(occlusion && fcull_camera_view(scene, 0, &view, NULL) && view.part_count > 1);
    assert_int_equal(count_unhidden(occlusion, &view, added[1]), 0);
    view.frustum.layers = 1;
    assert_int_equal(count_unhidden(occlusion, &view, added[1]), 1);
    fcull_occlusion_free(occlusion);
    fcull_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instant_and_fade_is_within_the_bounds),
        cmocka_unit_test(stretch_bounds_a_shear),
        cmocka_unit_test(a_flight_s_parts_cover_its_time_and_track),
        cmocka_unit_test(an_object_follows_its_clip_until_it_is_given_bounds),
        cmocka_unit_test(a_mover_s_distances_allow_for_its_movement),
        cmocka_unit_test(a_wall_on_another_layer_hides_nothing_from_a_flight),
    };
    return RUN_TESTS(tests);
}
