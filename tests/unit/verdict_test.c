/* The reference itself: known answers, and a check that uses none of the plane code. */
#include "support/testing.h"

#define AHEAD                                                                                      \
    "'position':[0,0,0],'target':[0,0,-1],"                                                        \
    "'perspective':{'fov_y_degrees':90,'aspect':1,'near':1,'far':100}"
#define EVERYWHERE "'planes':[[1,0,0,1e9]],'eye':[0,0,0]"

static void known_answers(void **state)
{
    (void)state;
    static const struct {
        const char *camera, *object;
        bool visible;
    } cases[] = {
        {AHEAD, "'center':[0,0,-5],'radius':1", true},
        {AHEAD, "'center':[0,0,5],'radius':1", false},
        {AHEAD, "'center':[100,0,-5],'radius':1", false},
        {AHEAD, "'center':[5.5,0,-5],'radius':1", true}, /* straddles */
        {AHEAD, "'center':[0,0,-101],'radius':1", true}, /* touches */
        {AHEAD, "'center':[0,0,-101.000001],'radius':1", false},
        {AHEAD, "'min':[5,0,-5],'max':[6,1,-4]", true}, /* touches with an edge */
        {AHEAD, "'min':[5.000001,0,-5],'max':[6,1,-4]", false},
        {AHEAD, "'center':[0,0,3],'radius':10", true}, /* holds the camera */
        {AHEAD, "'min':[-1e999,-1e999,-1e999],'max':[1e999,1e999,1e999]", true},
        /* With both volumes, either one culls. */
        {AHEAD, "'center':[0,0,5],'radius':1,'min':[-9,-9,-9],'max':[9,9,9]", false},
        {AHEAD, "'center':[0,0,5],'radius':20,'half_extents':[1,1,1]", false},
        /* Padding rounds a box's corners: this one is 2 / sqrt(2) outside. */
        {AHEAD, "'min':[7,0,-5],'max':[8,1,-4],'padding':1.42", true},
        {AHEAD, "'min':[7,0,-5],'max':[8,1,-4],'padding':1.41", false},
        /* A stretched sphere is an ellipsoid, and a turned box is not its world box. */
        {AHEAD, "'center':[0,0,0],'radius':1,'transform':{'translation':[0,0,2],'scale':[9,9,1]}",
         false},
        {AHEAD, "'center':[0,0,0],'radius':1,'transform':{'translation':[0,0,2],'scale':[1,1,3]}",
         true},
        {AHEAD,
         "'min':[-3,0,0],'max':[3,0,0],'transform':{'translation':[11,0,-10],'rotation':[0,0."
         "3826834,0,0.9238795]}",
         false},
        {AHEAD ",'layers':2", "'center':[0,0,-5],'radius':1,'layers':5", false},
        {AHEAD ",'layers':6", "'center':[0,0,-5],'radius':1,'layers':5", true},
        {AHEAD ",'layers':2", "'always_visible':true,'layers':1", false},
        {AHEAD ",'max_distance':1", "'always_visible':true,'max_distance':1", true},
        /* The camera's distance is to the nearest point of the world box. */
        {EVERYWHERE ",'max_distance':5", "'min':[3,4,0],'max':[9,9,9]", true},
        {EVERYWHERE ",'max_distance':4.999", "'min':[3,4,0],'max':[9,9,9]", false},
        /* Levels of detail do not overlap at a distance that is exact... */
        {EVERYWHERE, "'center':[3,4,0],'radius':2,'max_distance':5", false},
        {EVERYWHERE, "'center':[3,4,0],'radius':2,'min_distance':5", true},
        {EVERYWHERE, "'center':[3,4,0],'radius':2,'min_distance':5.001", false},
        {EVERYWHERE ",'eye_radius':1", "'center':[3,4,0],'radius':2,'min_distance':6", true},
        /* ...but 10.1 - 0.1 is just under 10, although it rounds to it. */
        {"'planes':[[1,0,0,9]],'eye':[0.1,0,0]", "'center':[10.1,0,0],'radius':1,'max_distance':10",
         true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fcull_scene *scene = scene_from_json("{'cameras':[{%s}],'objects':[{%s}]}", cases[i].camera,
                                             cases[i].object);
        const fcull_frustum frustum = frustum_of_camera(scene, 0);
        if (sees(scene, &frustum, 0) != cases[i].visible)
            failure("camera %s, object %s", cases[i].camera, cases[i].object);
        fcull_scene_free(scene);
    }
}

/* 3x + 4y = 5k holds exactly at these points, and not after the normal has been rounded. */
static void exact_touches_survive_rounding(void **state)
{
    (void)state;
    for (int k = 1; k < 200; k++) {
        fcull_scene *scene = scene_from_json(
            "{'cameras':[{'planes':[[3,4,0,%d]]},{'planes':[[-3,-4,0,%d]]}],"
            "'objects':[{'center':[%d,%d,0],'radius':0},{'center':[%d,%d,0],'radius':0}]}",
            -25 * k, 25 * k, 3 * k, 4 * k, 3 * k + 4000004, 4 * k - 3000003);
        for (size_t i = 0; i < 4; i++) {
            const fcull_frustum frustum = frustum_of_camera(scene, i / 2);
            assert_true(sees(scene, &frustum, i % 2));
        }
        fcull_scene_free(scene);
    }
}

typedef struct {
    double projection[16], view[16], near_z, far_z;
    affine world;
} test_camera;

/* Any mix of orthographic, off-centre, oblique, infinite and left-handed, in each depth range. */
static test_camera random_camera(random_source *random, double offset)
{
    static const double ranges[][2] = {{-1, 1}, {0, 1}, {1, 0}};
    const size_t range = random_below(random, 3), traits = random_below(random, 32);
    const bool flat = traits & 1, skewed = traits & 2, oblique = traits & 4, infinite = traits & 8;
    const double ahead = traits & 16 ? 1 : -1, near = 1, far = 30;
    test_camera made = {.near_z = ranges[range][0], .far_z = ranges[range][1]};
    double *m = made.projection;
    const double at_near = made.near_z * (flat ? 1 : near), at_far = made.far_z * (flat ? 1 : far);
    const double slope = infinite && !flat ? made.far_z : (at_far - at_near) / (far - near);
    m[0] = flat ? 0.1 : 0.9;
    m[5] = flat ? 0.15 : 1.3;
    m[flat ? 12 : 8] = skewed ? 0.4 : 0;
    m[2] = oblique ? 0.01 : 0;
    m[10] = ahead * slope;
    m[14] = at_near - slope * near;
    m[flat ? 15 : 11] = flat ? 1 : ahead;
    const vec3 turn = random_vector(random, 1);
    made.world =
        affine_from_trs(random_vector(random, offset),
                        (double[]){turn.v[0], turn.v[1], turn.v[2], 0.5}, (vec3){{1, 1, 1}});
    affine view;
    REQUIRE(affine_invert(&made.world, &view));
    affine_to_matrix(&view, made.view);
    return made;
}

/* How far inside the clip volume a point projects, by its nearest face; negative is outside. */
static long double clip_depth(const test_camera *camera, vec3 point)
{
    long double in_view[4] = {0}, clip[4] = {0};
    for (int i = 0; i < 16; i++)
        in_view[i % 4] += (long double)camera->view[i] * (long double)(i < 12 ? point.v[i / 4] : 1);
    for (int i = 0; i < 16; i++)
        clip[i % 4] += (long double)camera->projection[i] * in_view[i / 4];
    const long double low = (long double)lesser(camera->near_z, camera->far_z), w = clip[3];
    return fminl(fminl(w - fabsl(clip[0]), w - fabsl(clip[1])),
                 fminl(w - clip[2], clip[2] - low * w));
}

/* Bounds with `point` on their surface, give or take rounding. */
static fcull_bounds bounds_touching(vec3 point, random_source *random)
{
    const vec3 arm = random_vector(random, 2);
    fcull_bounds bounds = {.parts = (unsigned)(1 + random_below(random, 3)),
                           .radius = vec3_length(arm)};
    if (random_below(random, 2)) {
        affine placed = {.origin = point};
        for (int axis = 0; axis < 3; axis++)
            placed.axis[axis] = random_vector(random, 1);
        affine_to_matrix(&placed, bounds.transform);
        bounds.parts |= FCULL_TRANSFORM;
        point = (vec3){{0}};
    }
    for (int axis = 0; axis < 3; axis++) {
        bounds.center[axis] = point.v[axis] + arm.v[axis];
        bounds.min[axis] = lesser(point.v[axis], bounds.center[axis]);
        bounds.max[axis] = greater(point.v[axis], bounds.center[axis]);
    }
    return bounds;
}

static bool keeps(const fcull_frustum *frustum, const fcull_bounds *bounds)
{
    fcull_error error;
    fcull_scene *scene = fcull_scene_create(bounds, 1, &error);
    REQUIRE(scene);
    const bool kept = sees(scene, frustum, 0);
    fcull_scene_free(scene);
    return kept;
}

static void nothing_that_projects_inside_is_culled(void **state)
{
    (void)state;
    random_source random = {1};
    size_t boundaries = 0;
    for (int round = 0; round < 400; round++) {
        const test_camera camera = random_camera(&random, round % 2 ? 6.4e6 : 10);
        fcull_frustum frustum;
        fcull_error error;
        REQUIRE(fcull_frustum_from_matrices(&frustum, camera.projection, camera.view, camera.near_z,
                                            camera.far_z, &error));
        for (int pair = 0; pair < 200; pair++) {
            vec3 inside = affine_point(&camera.world, random_vector(&random, 6));
            vec3 outside = affine_point(&camera.world, random_vector(&random, 20));
            if (clip_depth(&camera, inside) < 0 || clip_depth(&camera, outside) > -0.01L)
                continue;
            const fcull_bounds speck = {FCULL_SPHERE,
                                        .center = {outside.v[0], outside.v[1], outside.v[2]}};
            assert_false(keeps(&frustum, &speck));
            for (int halving = 0; halving < 60; halving++) { /* to the last point that is inside */
                const vec3 middle = vec3_scale(vec3_add(inside, outside), 0.5);
                *(clip_depth(&camera, middle) >= 0 ? &inside : &outside) = middle;
            }
            const fcull_bounds bounds = bounds_touching(inside, &random);
            assert_true(keeps(&frustum, &bounds));
            boundaries++;
        }
    }
    assert_true(boundaries > 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(exact_touches_survive_rounding),
        cmocka_unit_test(nothing_that_projects_inside_is_culled),
    };
    return RUN_TESTS(tests);
}
