/* bench-gpu SCENE   Times fcull's shader beside the plain float32 one, on the same device and by
 * its own clock, and counts the visible objects that the plain one drops. It prints JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "base/bitset.h"
#include "base/memory.h"
#include "cull/gpu/vulkan/compute.h"
#include "scene/scene.h"

extern const uint32_t plain_comp[];
extern const size_t plain_comp_size;

enum { PLANES = 6, PLAIN_GROUP = 64, PLAIN_ROW = 256, ROUNDS = 9, LARGEST_LISTS = 1 << 30 };

static fcull_error error;

static void require(bool ok)
{
    if (ok)
        return;
    fprintf(stderr, "bench-gpu: %s\n", error.message);
    exit(2);
}

/* The plain shader, with the scene on the device. */
typedef struct {
    const fcull_scene *scene;
    size_t objects, views_at_once;
    gpu_device *device;
    gpu_program program;
    gpu_buffer bindings[FCULL_GPU_BINDING_COUNT], staging;
    gpu_stream stream;
    bitset listed;
    size_t dropped;
    uint32_t counts[FCULL_GPU_MAX_VIEWS];
} baseline;

static void upload(baseline *plain, const void *data, size_t binding)
{
    require(
        stream_upload(&plain->stream, data, &plain->staging, &plain->bindings[binding], &error));
}

static void upload_boxes(baseline *plain)
{
    float *columns = allocate(6 * plain->objects, sizeof *columns);
    require(columns || fail_memory(&error));
    for (size_t i = 0; i < plain->objects; i++) {
        require(object_has_bounds(&plain->scene->objects, i) ||
                fail(&error, "every object needs bounds"));
        const world_bounds bounds = object_bounds(&plain->scene->objects, i);
        const aabb box = bounds_world_box(&bounds);
        for (size_t axis = 0; axis < 3; axis++) {
            columns[axis * plain->objects + i] = (float)aabb_center(&box).v[axis];
            columns[(3 + axis) * plain->objects + i] = (float)aabb_half(&box).v[axis];
        }
    }
    upload(plain, columns, FCULL_GPU_BLOCKS);
    release(columns);
}

static void baseline_create(baseline *plain, const fcull_scene *scene)
{
    *plain = (baseline){.scene = scene, .objects = fcull_object_count(scene)};
    plain->device = device_open(NULL, NULL, &error);
    require(plain->device &&
            program_create(plain->device, plain_comp, plain_comp_size, 1, &plain->program, &error));
    const size_t most = min_size(plain->device->limits.maxStorageBufferRange, LARGEST_LISTS);
    const size_t list = plain->objects * sizeof(uint32_t);
    require((list && 6 * list <= most) || fail(&error, "the scene is empty or too large"));
    plain->views_at_once = min_size(most / list, FCULL_GPU_MAX_VIEWS);
    const size_t sizes[FCULL_GPU_BINDING_COUNT] = {
        [FCULL_GPU_BLOCKS] = 6 * list,
        [FCULL_GPU_VIEWS] = FCULL_GPU_MAX_VIEWS * PLANES * 4 * sizeof(float),
        [FCULL_GPU_QUEUE] = sizeof plain->counts,
        [FCULL_GPU_INSTANCES] = plain->views_at_once * list};
    for (size_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++)
        require(buffer_create(plain->device, max_size(sizes[i], 4), IN_DEVICE_MEMORY,
                              &plain->bindings[i], &error));
    const size_t staged = max_size(sizes[FCULL_GPU_INSTANCES], sizeof plain->counts);
    require(buffer_create(plain->device, staged, IN_HOST_MEMORY, &plain->staging, &error));
    require(stream_create(plain->device, &plain->program, plain->bindings, &plain->stream, &error));
    require(bitset_create(&plain->listed, plain->objects) || fail_memory(&error));
    upload_boxes(plain);
}

/* Returns the device's time for the one dispatch. */
static double baseline_cull(baseline *plain, const fcull_view *views, size_t count)
{
    static float planes[FCULL_GPU_MAX_VIEWS][PLANES][4];
    memset(planes, 0, sizeof planes); /* a plane of zeros keeps everything */
    for (size_t v = 0; v < count; v++) {
        const fcull_frustum *frustum = &views[v].frustum;
        require(frustum->plane_count <= PLANES || fail(&error, "a camera has over six planes"));
        for (size_t p = 0; p < frustum->plane_count; p++) {
            for (size_t axis = 0; axis < 3; axis++)
                planes[v][p][axis] = (float)frustum->planes[p].normal[axis];
            planes[v][p][3] = (float)frustum->planes[p].offset;
        }
    }
    memset(plain->counts, 0, sizeof plain->counts);
    upload(plain, planes, FCULL_GPU_VIEWS);
    upload(plain, plain->counts, FCULL_GPU_QUEUE);

    const size_t groups = divide_up(plain->objects, PLAIN_GROUP);
    const fcull_gpu_steps steps = {
        .steps = {{.constants = {(uint32_t)plain->objects},
                   .groups = {(uint32_t)min_size(groups, PLAIN_ROW),
                              (uint32_t)divide_up(groups, PLAIN_ROW), (uint32_t)count}}},
        .count = 1};
    const gpu_submission work = {.steps = &steps,
                                 .readback = {.from = &plain->bindings[FCULL_GPU_QUEUE],
                                              .to = &plain->staging,
                                              .size = sizeof plain->counts}};
    plain->stream.device_ns = 0;
    require(stream_run(&plain->stream, &work, &error));
    memcpy(plain->counts, plain->staging.mapped, sizeof plain->counts);
    return plain->stream.device_ns;
}

/* Compares fcull's answer with the plain shader's list, which is in the staging buffer. */
static void count_dropped(void *context, size_t view, const fcull_visible *visible)
{
    baseline *plain = context;
    uint32_t *list = (uint32_t *)plain->staging.mapped + view * plain->objects;
    bitset_add_all(&plain->listed, list, plain->counts[view], NULL);
    for (size_t i = 0; i < visible->count; i++)
        plain->dropped += !bitset_has(&plain->listed, visible->objects[i]);
    for (size_t i = 0; i < plain->counts[view]; i++)
        bitset_remove(&plain->listed, list[i]);
}

static void discard(void *context, size_t view, const fcull_visible *visible)
{
    (void)context, (void)view, (void)visible;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[ROUNDS])
{
    qsort(times, ROUNDS, sizeof *times, compare_doubles);
    return times[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    require(argc == 2 || fail(&error, "usage: bench-gpu SCENE"));
    fcull_scene *scene = fcull_scene_load((const char *[]){argv[1]}, 1, NULL, &error);
    require(scene);
    static fcull_view views[FCULL_GPU_MAX_VIEWS];
    const size_t count = min_size(fcull_camera_count(scene), FCULL_GPU_MAX_VIEWS);
    require(count || fail(&error, "the scene has no camera"));
    for (size_t i = 0; i < count; i++)
        require(fcull_camera_view(scene, i, &views[i], &error));
    fcull_culler *ours =
        fcull_culler_create(NULL, scene, &(fcull_index_options){.strategy = "gpu"}, &error);
    fcull_scratch *scratch = ours ? fcull_scratch_create(scene, &error) : NULL;
    require(scratch);
    static baseline plain;
    baseline_create(&plain, scene);

    /* Comparing the answers also warms the device up. */
    for (size_t first = 0; first < count; first += plain.views_at_once) {
        const fcull_request some = {.views = views + first,
                                    .view_count = min_size(count - first, plain.views_at_once),
                                    .scratch = scratch,
                                    .deliver = count_dropped,
                                    .context = &plain};
        baseline_cull(&plain, some.views, some.view_count);
        const gpu_buffer *lists = &plain.bindings[FCULL_GPU_INSTANCES];
        const gpu_copy copy = {.from = lists, .to = &plain.staging, .size = lists->size};
        require(stream_run(&plain.stream, &(gpu_submission){.readback = copy}, &error) &&
                fcull_culler_query(ours, &some, &error));
    }

    const fcull_request all = {
        .views = views, .view_count = count, .scratch = scratch, .deliver = discard};
    double our_ns[ROUNDS], plain_ns[ROUNDS] = {0};
    fcull_gpu_info before, after;
    for (size_t round = 0; round < ROUNDS; round++) {
        require(fcull_gpu_describe(ours, &before) && fcull_culler_query(ours, &all, &error) &&
                fcull_gpu_describe(ours, &after));
        our_ns[round] = after.device_ns - before.device_ns;
        for (size_t first = 0; first < count; first += plain.views_at_once)
            plain_ns[round] +=
                baseline_cull(&plain, views + first, min_size(count - first, plain.views_at_once));
    }
    printf("{\"cameras\": %zu, \"fcull_ns\": %.0f, \"plain_ns\": %.0f, \"plain_dropped\": %zu}\n",
           count, median(our_ns) / (double)count, median(plain_ns) / (double)count, plain.dropped);
    return 0;
}
