/* An index that follows a changing scene gives what the reference does, and stays small. */
#include <float.h>

#include "cull/index.h"
#include "support/hard_scenes.h"
#include "tool/commands/gen/generate.h"

enum { MAX_CHANGES = 4000, MAX_CULLERS = 8 };

/* A scene with a culler of every indexing strategy, and the changes that they have not yet seen. */
typedef struct {
    fcull_scene *scene;
    fcull_culler *cullers[MAX_CULLERS];
    size_t culler_count;
    uint32_t changed[MAX_CHANGES];
    size_t change_count;
    random_source random;
} world;

static void world_start(world *w, fcull_scene *scene, uint64_t seed)
{
    *w = (world){.scene = scene, .random = {seed}};
    for (size_t i = 1; i < STRATEGY_COUNT; i++)
        w->cullers[w->culler_count++] = culler_of_strategy(scene, i, 1);
}

static void world_refit(world *w)
{
    for (size_t i = 0; i < w->culler_count; i++)
        REQUIRE(fcull_culler_refit(w->cullers[i], w->changed, w->change_count, NULL));
    w->change_count = 0;
}

static void world_check(const world *w)
{
    for (size_t i = 0; i < w->culler_count; i++)
        require_agreement(w->cullers[i]);
}

/* Leaves the result's count and sum in the array of pairs that is the context. */
static bool note_totals(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    uint64_t(*totals)[2] = context;
    totals[result->number][0] = result->visible.count;
    totals[result->number][1] = result->sum;
    return true;
}

/* A batch of many views takes short cuts past lists, and must count and sum the same. */
static void world_check_totals(const world *w)
{
    enum { VIEWS = 32 };
    const size_t objects = fcull_object_count(w->scene);
    uint64_t *summands = allocate(objects, sizeof *summands);
    for (size_t i = 0; i < objects; i++)
        summands[i] = random_bits(&(random_source){i});
    uint32_t cameras[VIEWS];
    for (size_t i = 0; i < VIEWS; i++)
        cameras[i] = (uint32_t)(i % fcull_camera_count(w->scene));
    uint64_t expected[VIEWS][2], found[VIEWS][2];
    fcull_batch batch = {.count = VIEWS,
                         .cameras = cameras,
                         .summands = summands,
                         .visit = note_totals,
                         .context = expected};
    for (size_t groups = 0; groups <= 1; groups++) {
        batch.group_count = groups;
        batch.group_starts = groups ? (const size_t[]){0, VIEWS} : NULL;
        fcull_batch quick = batch;
        quick.lists_on_demand = true;
        quick.context = found;
        REQUIRE(fcull_batch_run(w->cullers[0], &batch, NULL)); /* it is flat, and takes none */
        for (size_t i = 1; i < w->culler_count; i++) {
            REQUIRE(fcull_batch_run(w->cullers[i], &quick, NULL));
            assert_memory_equal(found, expected, (groups ? 1 : VIEWS) * sizeof *found);
        }
    }
    release(summands);
}

static void world_free(world *w)
{
    for (size_t i = 0; i < w->culler_count; i++)
        fcull_culler_free(w->cullers[i]);
    fcull_scene_free(w->scene);
}

/* Picks an object that has not been removed, and notes it as changed. */
static uint32_t pick_object(world *w)
{
    fcull_object object;
    uint32_t number;
    do {
        number = (uint32_t)random_below(&w->random, fcull_object_count(w->scene));
        fcull_scene_get_object(w->scene, number, &object);
    } while (object.removed);
    w->changed[w->change_count++] = number;
    return number;
}

static void move_object(world *w, uint32_t object, double deviation)
{
    fcull_bounds bounds;
    fcull_scene_get_bounds(w->scene, object, &bounds);
    const vec3 step = random_vector(&w->random, deviation);
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] += step.v[axis];
        bounds.max[axis] += step.v[axis];
        bounds.center[axis] += step.v[axis];
    }
    REQUIRE(!bounds.parts || fcull_scene_set_bounds(w->scene, object, &bounds, NULL));
}

static void remove_object(world *w)
{
    const uint32_t object = pick_object(w);
    REQUIRE(fcull_scene_remove(w->scene, &object, 1, NULL));
}

/* Adds a copy of a random object of the donor, with all its fields. */
static void add_object(world *w, const fcull_scene *donor)
{
    fcull_object model;
    fcull_scene_get_object(donor, random_below(&w->random, fcull_object_count(donor)), &model);
    const fcull_bounds *bounds = &model.bounds;
    const bool always = model.always_visible || !bounds->parts;
    const fcull_object_arrays arrays = {
        .number_type = FCULL_FLOAT64,
        .min = {.data = bounds->parts & FCULL_BOX ? bounds->min : NULL},
        .max = {.data = bounds->parts & FCULL_BOX ? bounds->max : NULL},
        .center = {.data = bounds->parts & FCULL_SPHERE ? bounds->center : NULL},
        .radius = {.data = bounds->parts & FCULL_SPHERE ? &bounds->radius : NULL},
        .transform = {.data = bounds->parts & FCULL_TRANSFORM ? bounds->transform : NULL},
        .padding = {.data = model.padding > 0 ? &model.padding : NULL},
        .min_distance = {.data = model.min_distance > 0 ? &model.min_distance : NULL},
        .max_distance = {.data = model.max_distance < HUGE_VAL ? &model.max_distance : NULL},
        .layers = {.data = model.layers != UINT32_MAX ? &model.layers : NULL},
        .always_visible = {.data = &always},
    };
    REQUIRE(fcull_scene_add(w->scene, &arrays, 1, &w->changed[w->change_count++], NULL));
}

static void make_endless(world *w)
{
    const fcull_bounds endless = {FCULL_BOX, .min = {-DBL_MAX}, .max = {DBL_MAX}};
    REQUIRE(fcull_scene_set_bounds(w->scene, pick_object(w), &endless, NULL));
}

/* The donor has every kind of object, so a plain scene gains each column as it goes. */
static void every_kind_of_change(void **state)
{
    (void)state;
    enum { COUNT = 3000, FRAMES = 12 };
    static const double deviations[] = {0.01, 3, 20, 1e5};
    for (unsigned seed = 0; seed < 4; seed++) {
        world w;
        world_start(&w, hard_scene(&(hard_recipe){seed, COUNT, 0, 1, seed & 1, seed & 2, seed & 1}),
                    seed);
        fcull_scene *donor = hard_scene(&(hard_recipe){seed, COUNT, 0, 1, true, true, true});
        for (size_t frame = 0; frame < FRAMES; frame++) {
            for (size_t i = 0; i < 200; i++)
                move_object(&w, pick_object(&w), deviations[frame % COUNT_OF(deviations)]);
            for (size_t i = 0; frame >= 2 && i < 150; i++) {
                if (random_below(&w.random, 2))
                    remove_object(&w);
                else
                    add_object(&w, donor);
            }
            if (frame >= 4)
                make_endless(&w);
            world_refit(&w);
            world_check(&w);
        }
        world_check_totals(&w);
        fcull_scene_free(donor);
        world_free(&w);
    }
}

/* An object that keeps its place, but is now given in huge local coordinates, gets a far larger
 * allowance for rounding than its node's steps were chosen for. */
static void an_allowance_outgrows_its_node(void **state)
{
    (void)state;
    const double offset = 1e13;
    world w;
    world_start(&w, hard_scene(&(hard_recipe){6, 3000, 0, 1, true, false, false}), 6);
    for (size_t i = 0; i < 300; i++) {
        const uint32_t object = pick_object(&w);
        fcull_bounds bounds;
        fcull_scene_get_bounds(w.scene, object, &bounds);
        if (bounds.parts != FCULL_BOX)
            continue;
        bounds.parts |= FCULL_TRANSFORM;
        const double back[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -offset, 0, 0, 1};
        memcpy(bounds.transform, back, sizeof back);
        bounds.min[0] += offset;
        bounds.max[0] += offset;
        REQUIRE(fcull_scene_set_bounds(w.scene, object, &bounds, NULL));
    }
    world_refit(&w);
    world_check(&w);
    world_free(&w);
}

static size_t segments_in_use(const fcull_culler *culler)
{
    const fcull_index *index = fcull_culler_describe(culler).index;
    size_t count = 0;
    for (size_t i = 0; i < index->segment_count; i++)
        count += index->segments[i].blocks != NULL;
    return count;
}

static void a_scene_grows_from_nothing_and_shrinks_back(void **state)
{
    (void)state;
    enum { FRAMES = 120, PER_FRAME = 50 };
    fcull_scene *donor = hard_scene(&(hard_recipe){5, 6000, 0, 1, true, true, true});
    world w;
    world_start(&w, hard_scene(&(hard_recipe){5, 0, 0, 1, true, true, true}), 5);
    fcull_culler *automatic = fcull_culler_create(NULL, w.scene, NULL, NULL);
    w.cullers[w.culler_count++] = automatic;
    for (size_t frame = 0; frame < 2 * FRAMES; frame++) {
        for (size_t i = 0; i < PER_FRAME; i++) {
            if (frame < FRAMES)
                add_object(&w, donor);
            else
                remove_object(&w);
        }
        world_refit(&w);
        if (frame % 20 == 19)
            world_check(&w);
        for (size_t i = 0; i < w.culler_count; i++)
            assert_in_range(segments_in_use(w.cullers[i]), 0, 12);
    }
    assert_string_equal(fcull_culler_describe(automatic).type.name, "bvh");
    for (size_t i = 0; i < w.culler_count; i++)
        assert_int_equal(segments_in_use(w.cullers[i]), 0);
    fcull_scene_free(donor);
    world_free(&w);
}

static size_t objects_tested(const fcull_scene *scene, const fcull_index *index)
{
    fcull_scratch *scratch = fcull_scratch_create(scene, NULL);
    size_t tested = 0;
    for (size_t camera = 0; camera < fcull_camera_count(scene); camera++) {
        const fcull_frustum frustum = frustum_of_camera(scene, camera);
        tested += fcull_query(index, &frustum, scratch).objects_tested;
    }
    fcull_scratch_free(scratch);
    return tested;
}

/* Most objects are replaced by others elsewhere, and the rest wander. The count of tests stands in
 * for the time. */
static void churn_does_not_wear_a_tree_out(void **state)
{
    (void)state;
    enum { COUNT = 40000, FRAMES = 150, PER_FRAME = 300 };
    fcull_scene *donor = scene_generate(&(scene_recipe){.objects = COUNT, .seed = 2}, NULL);
    fcull_scene *scene = scene_generate(&(scene_recipe){.objects = COUNT, .cameras = 16}, NULL);
    world w = {.scene = scene, .cullers = {fcull_culler_create(NULL, scene, NULL, NULL)}, 1};
    for (size_t frame = 0; frame < FRAMES; frame++) {
        for (size_t i = 0; i < PER_FRAME; i++) {
            remove_object(&w);
            add_object(&w, donor);
            move_object(&w, pick_object(&w), 20);
        }
        world_refit(&w);
    }
    world_check(&w);
    fcull_index *fresh = fcull_index_build(scene, NULL, NULL);
    const size_t least = objects_tested(scene, fresh);
    assert_in_range(objects_tested(scene, fcull_culler_describe(w.cullers[0]).index), least / 2,
                    2 * least);
    fcull_index_free(fresh);
    fcull_scene_free(donor);
    world_free(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_change),
        cmocka_unit_test(an_allowance_outgrows_its_node),
        cmocka_unit_test(a_scene_grows_from_nothing_and_shrinks_back),
        cmocka_unit_test(churn_does_not_wear_a_tree_out),
    };
    return RUN_TESTS(tests);
}
