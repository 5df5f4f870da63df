/* The batch runner and the culler interface, through the public header alone. Object i is a point
 * at x = i, and view v keeps x >= v * STRIDE. */
#include <fcull.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/checks.h"

enum { OBJECTS = 40000, VIEWS = 100, STRIDE = 400 };

static fcull_scene *scene;
static fcull_view views[VIEWS];

static int set_up(void **state)
{
    (void)state;
    static float points[OBJECTS][3];
    for (size_t i = 0; i < OBJECTS; i++)
        points[i][0] = (float)i;
    scene = fcull_scene_create(NULL, 0, NULL);
    const fcull_object_arrays arrays = {.min = {.data = points}, .max = {.data = points}};
    bool ok = scene && fcull_scene_add(scene, &arrays, OBJECTS, NULL, NULL);
    for (size_t v = 0; v < VIEWS; v++)
        ok &= fcull_frustum_from_planes(&views[v].frustum, (double[]){1, 0, 0, -(double)v * STRIDE},
                                        1, NULL);
    return !ok;
}

static int tear_down(void **state)
{
    (void)state;
    fcull_scene_free(scene);
    return 0;
}

/* What a run wrote, and the last that it said of its progress. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
    size_t done, total;
    bool went_backward;
    size_t failing_result; /* 0 for none */
} record;

static bool write_numbers(void *context, const fcull_batch_result *result, fcull_error *error)
{
    const record *run = context;
    if (run->failing_result && result->number == run->failing_result) {
        *error = (fcull_error){FCULL_IO, "the visit failed"};
        return false;
    }
    /* Each number is written many times over, so that one result overflows its buffer. */
    for (size_t i = 0; i < result->visible.count; i++) {
        const size_t copies = result->number == 1 ? 16 : 1, size = sizeof(uint32_t);
        for (size_t k = 0; k < copies; k++) {
            memcpy(fcull_output_reserve(result->output, size), &result->visible.objects[i], size);
            result->output->at += size;
        }
    }
    return true;
}

static bool keep_bytes(void *context, const char *bytes, size_t size, fcull_error *error)
{
    (void)error;
    const record *run = context;
    return fwrite(bytes, 1, size, run->stream) == size;
}

static void note_progress(void *context, size_t done, size_t total)
{
    record *run = context;
    run->went_backward |= done < run->done;
    run->done = done;
    run->total = total;
}

static bool run_batch(const fcull_culler *culler, fcull_batch batch, record *run,
                      fcull_error *error)
{
    run->stream = open_memstream(&run->bytes, &run->size);
    batch.count = VIEWS;
    batch.views = views;
    batch.sorted = true;
    batch.visit = write_numbers;
    batch.context = run;
    batch.writer = (fcull_writer){keep_bytes, run};
    batch.progress = (fcull_progress){note_progress, run};
    const bool ok = fcull_batch_run(culler, &batch, error);
    REQUIRE(fclose(run->stream) == 0);
    return ok;
}

/* Result r must list every `step`-th object from that of view `first_views[r]`, or of view r. */
static void require_output(const fcull_culler *culler, fcull_batch batch, const size_t *first_views,
                           size_t results, uint32_t step)
{
    record run = {0};
    REQUIRE(run_batch(culler, batch, &run, NULL));
    const uint32_t *next = (void *)run.bytes, *end = next + run.size / sizeof *next;
    for (size_t r = 0; r < results; r++) {
        for (size_t object = (first_views ? first_views[r] : r) * STRIDE; object < OBJECTS;
             object += step) {
            for (size_t k = 0; k < (r == 1 ? 16 : 1); k++)
                REQUIRE(next < end && *next++ == object);
        }
    }
    REQUIRE(next == end);
    REQUIRE(run.done == VIEWS && run.total == VIEWS && !run.went_backward);
    free(run.bytes);
}

static size_t keep_even(void *context, unsigned worker, const fcull_view *view, uint32_t *objects,
                        size_t count)
{
    (void)context, (void)worker, (void)view;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (objects[i] % 2 == 0)
            objects[kept++] = objects[i];
    }
    return kept;
}

static void require_every_shape_of_batch(const fcull_culler *culler, unsigned threads)
{
    static const size_t few[] = {0, 30, VIEWS};
    size_t many[VIEWS / 2 + 1];
    for (size_t g = 0; g <= VIEWS / 2; g++)
        many[g] = 2 * g;
    for (uint32_t step = 1; step <= 2; step++) {
        fcull_batch batch = {.threads = threads, .refine = step == 2 ? keep_even : NULL};
        require_output(culler, batch, NULL, VIEWS, step);
        batch.group_starts = few;
        batch.group_count = 2;
        require_output(culler, batch, few, 2, step);
        batch.group_starts = many;
        batch.group_count = VIEWS / 2;
        require_output(culler, batch, many, VIEWS / 2, step);
    }
}

static void output_is_in_order_and_refined_on_any_threads(void **state)
{
    (void)state;
    static const char *const strategies[] = {"scalar", "simd", "bvh"};
    for (unsigned i = 0; i < 3; i++) {
        const fcull_index_options options = {.strategy = strategies[i]};
        fcull_culler *culler = fcull_culler_create(NULL, scene, &options, NULL);
        require_every_shape_of_batch(culler, 1 + 2 * i);
        fcull_culler_free(culler);
    }
}

/* Object i's summand is i, and `context` is the step between the objects that are kept. */
static bool require_sum(void *context, const fcull_batch_result *result, fcull_error *error)
{
    (void)error;
    uint64_t expected = 0;
    for (size_t i = result->number * STRIDE; i < OBJECTS; i += *(const size_t *)context)
        expected += i;
    const fcull_visible listed = fcull_batch_list(result);
    uint64_t of_list = 0;
    for (size_t i = 0; i < listed.count; i++)
        of_list += listed.objects[i];
    return result->sum == expected && of_list == expected && listed.count == result->visible.count;
}

static void sums_are_right_with_and_without_short_cuts(void **state)
{
    (void)state;
    static uint64_t summands[OBJECTS];
    for (size_t i = 0; i < OBJECTS; i++)
        summands[i] = i;
    for (size_t s = 0; s < fcull_strategy_count(); s++) {
        const fcull_culler_type type = fcull_strategy(s);
        if (type.on_device) /* it has tests of its own */
            continue;
        fcull_culler *culler = fcull_culler_create(&type, scene, NULL, NULL);
        for (size_t step = 1; step <= 2; step++) {
            fcull_batch batch = {.count = VIEWS,
                                 .views = views,
                                 .summands = summands,
                                 .threads = 2,
                                 .refine = step == 2 ? keep_even : NULL,
                                 .visit = require_sum,
                                 .context = &step};
            REQUIRE(fcull_batch_run(culler, &batch, NULL));
            batch.lists_on_demand = true;
            REQUIRE(fcull_batch_run(culler, &batch, NULL));
            batch.sorted = true;
            REQUIRE(fcull_batch_run(culler, &batch, NULL));
            batch.group_starts = (size_t[]){0, VIEWS};
            batch.group_count = 1;
            REQUIRE(fcull_batch_run(culler, &batch, NULL));
        }
        fcull_culler_free(culler);
    }
}

static void a_failed_visit_ends_the_run(void **state)
{
    (void)state;
    fcull_culler *culler = fcull_culler_create(NULL, scene, NULL, NULL);
    record run = {.failing_result = 40};
    fcull_error error;
    REQUIRE(!run_batch(culler, (fcull_batch){.threads = 4}, &run, &error));
    assert_string_equal(error.message, "the visit failed");
    REQUIRE(run.done <= 40);
    free(run.bytes);
    fcull_culler_free(culler);
}

/* ---- A program's own culler. Its state is how often it has been created. */

static void *own_create(const fcull_culler_type *type, const fcull_scene *given,
                        const fcull_index_options *options, fcull_error *error)
{
    REQUIRE(given == scene && options && error);
    ++*(int *)type->context;
    return type->context;
}

static bool own_query(void *state, const fcull_request *request, fcull_error *error)
{
    (void)state, (void)error;
    uint32_t *backward = malloc(OBJECTS * sizeof *backward);
    for (size_t v = 0; backward && v < request->view_count; v++) {
        fcull_visible visible = {.objects = backward};
        for (uint32_t i = OBJECTS; i-- > 0 && i + request->views[v].frustum.planes[0].offset >= 0;)
            backward[visible.count++] = i;
        request->deliver(request->context, v, &visible);
    }
    free(backward);
    return true;
}

static void own_destroy(void *state)
{
    (void)state;
}

static void a_program_may_bring_its_own_culler(void **state)
{
    (void)state;
    int creations = 0;
    const fcull_culler_type type = {.name = "own",
                                    .views_at_once = 16,
                                    .context = &creations,
                                    .create = own_create,
                                    .query = own_query,
                                    .destroy = own_destroy};
    fcull_culler *culler = fcull_culler_create(&type, scene, NULL, NULL);
    require_every_shape_of_batch(culler, 3);
    REQUIRE(fcull_culler_refit(culler, NULL, 0, NULL));
    assert_int_equal(creations, 2);
    assert_null(fcull_culler_describe(culler).index);
    fcull_culler_free(culler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_is_in_order_and_refined_on_any_threads),
        cmocka_unit_test(sums_are_right_with_and_without_short_cuts),
        cmocka_unit_test(a_failed_visit_ends_the_run),
        cmocka_unit_test(a_program_may_bring_its_own_culler),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down) != 0;
}
