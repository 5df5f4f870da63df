/* The gpu strategy equals the reference, where that is hardest. */
#include <float.h>

#include "cull/gpu/pack.h"
#include "cull/kernel/planes.h"
#include "cull/segment/node_space.h"
#include "gpu/rig.h"
#include "support/hard_scenes.h"
#include "tool/analysis/comparison.h"
#include "tool/commands/gen/generate.h"

extern const uint32_t offsets_comp[];
extern const size_t offsets_comp_size;

/* Opening a device is slow, so one culler serves all the tests, and its scene is exchanged. */
static fcull_scene *scene;
static fcull_culler *gpu;

static int open_culler(void **state)
{
    (void)state;
    scene = fcull_scene_create(NULL, 0, NULL);
    gpu = fcull_culler_create(NULL, scene, &(fcull_index_options){.strategy = "gpu"}, &problem);
    SUCCEEDS(gpu);
    return 0;
}

static int close_culler(void **state)
{
    (void)state;
    fcull_culler_free(gpu);
    fcull_scene_free(scene);
    return 0;
}

/* Takes over `next`. */
static void use_scene(fcull_scene *next)
{
    REQUIRE(next);
    const fcull_scene old = *scene;
    *scene = *next;
    *next = old;
    SUCCEEDS(fcull_culler_refit(gpu, &(uint32_t){0}, 1, &problem));
    fcull_scene_free(next);
}

/* Returns how many objects the device left to the host. */
static size_t require_same_as_reference(unsigned threads)
{
    fcull_gpu_info before, after;
    selection cameras;
    contender checked = {.culler = gpu};
    REQUIRE(fcull_gpu_describe(gpu, &before) && selection_make(&cameras, scene, NULL, 0, NULL));
    const comparison_job job = {.scene = scene, .chosen = &cameras, .threads = threads};
    SUCCEEDS(compare_with_reference(&job, &checked, 1, &problem));
    if (!contender_agrees(&checked))
        failure("%zu missing and %zu extra", checked.missing, checked.extra);
    REQUIRE(fcull_gpu_describe(gpu, &after));
    assert_int_equal(after.views - before.views, cameras.count);
    selection_free(&cameras);
    return after.unsure - before.unsure;
}

static void add_camera(const fcull_frustum *frustum)
{
    SUCCEEDS(fcull_scene_add_camera(scene, NULL, frustum, &problem));
}

static fcull_frustum everything(void)
{
    fcull_frustum frustum;
    SUCCEEDS(fcull_frustum_from_planes(&frustum, (double[]){1, 0, 0, 1e300}, 1, &problem));
    return frustum;
}

static void objects_that_graze_planes_and_limits(void **state)
{
    (void)state;
    static const double places[][2] = {{0, 1},     {6.4e6, 1},   {6.4e6, 1e-6},
                                       {0, 1e-30}, {1e4, 1e9},   {1e20, 1e14},
                                       {0, 1e-20}, {1e16, 1e15}, {1e50, 1e44}};
    for (unsigned i = 0; i < COUNT_OF(places) * 4; i++) {
        use_scene(hard_scene(
            &(hard_recipe){i, 6000, places[i / 4][0], places[i / 4][1], i & 1, i & 2, i % 3 == 0}));
        require_same_as_reference(1);
    }
    use_scene(hard_scene(&(hard_recipe){.seed = 99, .objects = 100000, .offset = 50, .size = 1}));
    require_same_as_reference(1);
}

static void sizes_around_a_leaf_a_tile_and_a_run(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 31, 32, 33, 255, 256, 257, 1024, 1025, 8191, 8192};
    for (unsigned i = 0; i < COUNT_OF(sizes); i++) {
        use_scene(hard_scene(&(hard_recipe){i, sizes[i], 0, 1, i & 1, i & 2, true}));
        require_same_as_reference(1);
    }
}

static void every_generated_kind_on_threads(void **state)
{
    (void)state;
    for (size_t kind = 0; generator_name(kind); kind++) {
        const scene_recipe recipe = {kind, (generated_shape)(kind % 4), 2000, 400, kind};
        use_scene(scene_generate(&recipe, NULL));
        require_same_as_reference(3);
    }
}

static void rules_are_filtered_on_the_device(void **state)
{
    (void)state;
    enum { OBJECTS = 20000 };
    use_scene(scene_generate(&(scene_recipe){.shape = SHAPE_RANGED, .objects = OBJECTS}, NULL));
    fcull_frustum frustum = everything();
    frustum.has_eye = true;
    add_camera(&frustum);
    frustum.layers = 1;
    add_camera(&frustum);
    frustum.max_distance = 600;
    add_camera(&frustum);
    assert_in_range(require_same_as_reference(1), 0, OBJECTS / 200);
}

static void cameras_at_the_extremes(void **state)
{
    (void)state;
    static const double sizes[] = {1e-300, 1e-25, 50, 1e17, 1e19, 1e40, 1e300};
    for (int rules = 0; rules < 2; rules++) {
        use_scene(hard_scene(&(hard_recipe){.objects = 2000, .size = 1, false, rules, true}));
        fcull_frustum frustum = everything();
        frustum.has_eye = true;
        for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
            frustum.eye[0] = sizes[i / COUNT_OF(sizes)];
            frustum.max_distance = sizes[i % COUNT_OF(sizes)];
            add_camera(&frustum);
        }
        frustum.layers = 0;
        add_camera(&frustum);
        require_same_as_reference(1);
    }
}

static void require_all_in_order(void *context, size_t view, const fcull_visible *visible)
{
    size_t *next = context;
    assert_int_equal(view, (*next)++);
    assert_int_equal(visible->count, view % 3 ? fcull_object_count(scene) : 0);
    for (size_t i = 0; i < visible->count; i++)
        REQUIRE(visible->objects[i] == i);
    assert_true(visible->sorted);
}

/* Points on a plane are all unsure and all visible, which is too many for either list. */
static void batches_that_overflow_the_lists(void **state)
{
    (void)state;
    enum { OBJECTS = 60000, VIEWS = FCULL_GPU_MAX_VIEWS + 9 };
    static fcull_bounds points[OBJECTS];
    static fcull_view views[VIEWS];
    for (size_t i = 0; i < OBJECTS; i++)
        points[i] = (fcull_bounds){FCULL_BOX, .min = {0, (double)i}, .max = {0, (double)i}};
    use_scene(fcull_scene_create(points, OBJECTS, NULL));
    fcull_scratch *scratch = fcull_scratch_create(scene, NULL);
    for (int is_sure = 0; is_sure < 2; is_sure++) {
        for (size_t i = 0; i < VIEWS; i++) {
            const double plane[] = {1, 0, 0, i % 3 ? 100 * is_sure : -100};
            SUCCEEDS(fcull_frustum_from_planes(&views[i].frustum, plane, 1, &problem));
        }
        size_t delivered = 0;
        const fcull_request request = {views, VIEWS, scratch, require_all_in_order, &delivered};
        SUCCEEDS(fcull_culler_query(gpu, &request, &problem));
        assert_int_equal(delivered, VIEWS);
    }
    fcull_scratch_free(scratch);
}

/* Scenes would miss an offset that is off by one or two. */
static void offsets_equal_the_kernels(void **state)
{
    (void)state;
    enum { NODES = 64, ROUNDS = 200 };
    rig test = {.device = device_open(NULL, NULL, &problem)};
    SUCCEEDS(test.device && program_create(test.device, offsets_comp, offsets_comp_size, 1,
                                           &test.program, &problem));
    rig_fill(&test, (fcull_gpu_buffer[FCULL_GPU_BINDING_COUNT]){
                        [FCULL_GPU_NODES] = {.size = NODES * sizeof(gpu_node)},
                        [FCULL_GPU_VIEWS] = {.size = sizeof(gpu_view)},
                        [FCULL_GPU_INSTANCES] = {.size = NODES * GPU_MAX_PLANES * sizeof(int)}});
    static node nodes[NODES];
    random_source random = {1};
    size_t unclamped = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double size = pow(10, random_between(&random, -45, 45));
        const vec3 middle = random_vector(&random, size * pow(10, random_between(&random, -2, 9)));
        for (size_t i = 0; i < NODES; i++) {
            nodes[i].origin = vec3_add(middle, random_vector(&random, size));
            const double step = size * pow(10, random_between(&random, -6, 2));
            nodes[i].steps_per_unit = 1 / greater(step, finest_step(vec3_max_abs(nodes[i].origin)));
            pack_node(&nodes[i], (gpu_node *)test.buffers[FCULL_GPU_NODES].mapped + i);
        }
        fcull_frustum frustum = {.plane_count = GPU_MAX_PLANES};
        for (size_t i = 0; i < GPU_MAX_PLANES; i++) {
            const vec3 normal = vec3_unit(random_vector(&random, 1));
            const double offsets[] = {0, DBL_MAX, -DBL_MAX, size * 1e-30, size * 1e13};
            memcpy(frustum.planes[i].normal, normal.v, sizeof normal.v);
            frustum.planes[i].offset =
                i < COUNT_OF(offsets) ? offsets[i] : -vec3_dot(normal, middle);
        }
        pack_view(&(rule_columns){0}, &frustum, test.buffers[FCULL_GPU_VIEWS].mapped);
        const fcull_gpu_steps steps = {.steps = {{.groups = {NODES, 1, 1}}}, .count = 1};
        SUCCEEDS(stream_run(&test.stream, &(gpu_submission){.steps = &steps}, &problem));

        const int *found = test.buffers[FCULL_GPU_INSTANCES].mapped;
        for (size_t i = 0; i < NODES * GPU_MAX_PLANES; i++) {
            const query_plane plane = query_plane_from(&frustum.planes[i % GPU_MAX_PLANES]);
            const double margin = clamp(margin_at_origin(&plane, &nodes[i / GPU_MAX_PLANES]),
                                        -OFFSET_LIMIT, OFFSET_LIMIT);
            if (fabs(found[i] - BIAS - margin) > 0.5 + 0x1p-13)
                failure("round %d: %d for a margin of %.6f", round, found[i] - BIAS, margin);
            unclamped += fabs(margin) < OFFSET_LIMIT;
        }
    }
    assert_true(unclamped > ROUNDS * NODES * GPU_MAX_PLANES / 2);
    rig_free(&test);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    use_scene(fcull_scene_create(&(fcull_bounds){.parts = FCULL_BOX}, 1, NULL));
    assert_null(fcull_index_build(scene, &(fcull_index_options){.strategy = "gpu"}, &problem));
    assert_non_null(strstr(problem.message, "use fcull_culler_create"));
    const fcull_gpu_plan_options options = {.draw_of = &(uint32_t){3}, .draw_count = 3};
    assert_null(fcull_gpu_plan_create(scene, &options, &problem));
    assert_non_null(strstr(problem.message, "object 0 has draw 3"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_that_graze_planes_and_limits),
        cmocka_unit_test(sizes_around_a_leaf_a_tile_and_a_run),
        cmocka_unit_test(every_generated_kind_on_threads),
        cmocka_unit_test(rules_are_filtered_on_the_device),
        cmocka_unit_test(cameras_at_the_extremes),
        cmocka_unit_test(batches_that_overflow_the_lists),
        cmocka_unit_test(offsets_equal_the_kernels),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, open_culler, close_culler) != 0;
}
