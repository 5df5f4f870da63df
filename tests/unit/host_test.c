/* The library as a guest, through the public header alone: on the host's allocator and tasks, on a
 * small stack, and with no error to fill in. */
#include <fcull.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/checks.h"

/* Nested crowds make the deepest trees and the deepest sorts. */
enum { OBJECTS = 70000, CHANGED = 500 };
static double centers[OBJECTS][3], radii[OBJECTS];
static const char *names[OBJECTS];

static int set_up(void **state)
{
    (void)state;
    for (size_t i = 0; i < OBJECTS; i++) {
        const double crowd = pow(1e-3, (double)(i % 12));
        centers[i][0] = (i % 2 ? 1 : -1) * crowd * (2 + sin((double)i));
        centers[i][1] = crowd * cos(3 * (double)i);
        names[i] = "thing";
    }
    return 0;
}

static bool count_visible(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    *(size_t *)context = result->visible.count;
    return true;
}

/* Removes and adds objects, then counts those with x >= 0, which is half. */
static bool churn_and_cull(fcull_scene *scene, fcull_culler *culler, size_t objects)
{
    uint32_t changed[CHANGED];
    const size_t count = objects < CHANGED ? objects : CHANGED;
    for (uint32_t i = 0; i < count; i++)
        changed[i] = i;
    const fcull_object_arrays arrays = {.number_type = FCULL_FLOAT64,
                                        .center = {.data = centers},
                                        .radius = {.data = radii},
                                        .id = {.data = names}};
    size_t visible = 0;
    const fcull_batch batch = {
        .count = 1, .sorted = true, .threads = 2, .visit = count_visible, .context = &visible};
    if (!fcull_scene_remove(scene, changed, count, NULL) ||
        !fcull_scene_add(scene, &arrays, count, changed, NULL) ||
        !fcull_culler_refit(culler, changed, count, NULL) || !fcull_batch_run(culler, &batch, NULL))
        return false;
    if (visible != objects / 2)
        abort(); /* cmocka cannot fail a test from another thread */
    return true;
}

/* Uses most of the library. False as soon as a call fails. */
static bool work(size_t objects, const char *strategy)
{
    const fcull_object_arrays arrays = {
        .number_type = FCULL_FLOAT64, .center = {.data = centers}, .radius = {.data = radii}};
    fcull_frustum frustum;
    fcull_scene *scene = fcull_scene_create(NULL, 0, NULL);
    bool ok = scene && fcull_scene_add(scene, &arrays, objects, NULL, NULL) &&
              fcull_frustum_from_planes(&frustum, (double[]){1, 0, 0, 0}, 1, NULL) &&
              fcull_scene_add_camera(scene, "half", &frustum, NULL);
    const fcull_index_options options = {.strategy = strategy, .threads = 2};
    fcull_culler *culler = ok ? fcull_culler_create(NULL, scene, &options, NULL) : NULL;
    ok = culler && churn_and_cull(scene, culler, objects);
    static const uint32_t draw_of[OBJECTS];
    const fcull_gpu_plan_options draws = {.draw_of = draw_of, .draw_count = 2};
    fcull_gpu_plan *plan = ok ? fcull_gpu_plan_create(scene, &draws, NULL) : NULL;
    ok = plan;
    fcull_gpu_plan_free(plan);
    fcull_culler_free(culler);
    fcull_scene_free(scene);
    return ok;
}

/* ---- The allocator */

typedef struct {
    size_t calls, failing_call, live;
} arena;

/* The memory that it gives out is not what malloc gave, so free() of it would be noticed. */
enum { HEADER = 64 };

static void *arena_allocate(void *context, size_t size, size_t alignment)
{
    arena *host = context;
    REQUIRE(alignment <= HEADER && size % alignment == 0);
    if (++host->calls == host->failing_call)
        return NULL;
    host->live++;
    return (char *)aligned_alloc(HEADER, (size / HEADER + 2) * HEADER) + HEADER;
}

static void arena_release(void *context, void *memory)
{
    ((arena *)context)->live--;
    free((char *)memory - HEADER);
}

static void every_allocation_is_the_hosts_and_may_fail(void **state)
{
    (void)state;
    for (size_t failing = 1;; failing++) {
        arena host = {.failing_call = failing};
        fcull_set_allocator(&(fcull_allocator){arena_allocate, arena_release, &host});
        const bool ok = work(40, "bvh");
        fcull_set_allocator(NULL);
        assert_int_equal(host.live, 0);
        assert_int_equal(ok, host.calls < failing);
        if (ok) {
            REQUIRE(failing > 20);
            return;
        }
    }
}

/* ---- Tasks */

/* The least that a task runner may do. */
static void run_once(void *context, unsigned threads, void (*task)(void *), void *argument)
{
    *(unsigned *)context += threads;
    task(argument);
}

static void threads_come_from_the_hosts_task_runner(void **state)
{
    (void)state;
    unsigned asked_for = 0;
    fcull_set_task_runner(&(fcull_task_runner){run_once, &asked_for});
    const bool ok = work(OBJECTS, "bvh");
    fcull_set_task_runner(NULL);
    REQUIRE(ok && asked_for > 0);
}

/* ---- A small stack */

static bool read_and_write(const char *path)
{
    const fcull_load_options options = {.aspect = 1.5, .lights = true};
    fcull_scene *scene = fcull_scene_load(&path, 1, &options, NULL);
    FILE *out = tmpfile();
    const bool ok = scene && out && fcull_scene_write(scene, out, FCULL_SCENE_JSON, NULL) &&
                    fcull_scene_write(scene, out, FCULL_SCENE_BINARY, NULL);
    if (out)
        fclose(out);
    fcull_scene_free(scene);
    return ok;
}

static void *work_on_everything(void *ok)
{
    static const char *const strategies[] = {"scalar", "simd", "octree", "bvh", "grid", "quadtree"};
    static const char *const files[] = {
        "scenes/room.json", "scenes/street-cameras.json", "tests/fixtures/version-1.fcs",
        "tests/fixtures/gltf/rigged.glb", "tests/fixtures/gltf/lit.gltf"};
    for (size_t i = 0; i < sizeof strategies / sizeof *strategies; i++)
        *(bool *)ok &= work(OBJECTS, strategies[i]);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        *(bool *)ok &= read_and_write(files[i]);
    *(bool *)ok &= !read_and_write("README.md") && !read_and_write("no such file");
    return NULL;
}

#ifdef __has_feature
#define HAS_FEATURE(name) __has_feature(name)
#else
#define HAS_FEATURE(name) 0
#endif

static void a_stack_of_64_kib_is_enough(void **state)
{
    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || HAS_FEATURE(address_sanitizer)
    const size_t size = 8 << 20; /* sanitizers make frames many times larger */
#else
    const size_t size = 64 << 10;
#endif
    pthread_attr_t attributes;
    pthread_t thread;
    bool ok = true;
    REQUIRE(pthread_attr_init(&attributes) == 0);
    if (pthread_attr_setstacksize(&attributes, size) != 0)
        skip(); /* the system's threads cannot be that small */
    REQUIRE(pthread_create(&thread, &attributes, work_on_everything, &ok) == 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    REQUIRE(ok);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_is_the_hosts_and_may_fail),
        cmocka_unit_test(threads_come_from_the_hosts_task_runner),
        cmocka_unit_test(a_stack_of_64_kib_is_enough),
    };
    return cmocka_run_group_tests(tests, set_up, NULL) != 0;
}
