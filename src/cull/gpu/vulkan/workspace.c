/* A batch of views takes three steps, and the host waits for the device after each:
 *
 *     filter    the device marks what is surely visible, and lists what it is unsure of
 *     count     the host judges those; the device marks the visible ones, and counts the marks
 *     list      the device lists as many views' objects as fit, and the host delivers them
 */
#include "cull/gpu/vulkan/workspace.h"

#include "base/clock.h"
#include "base/counting_sort.h"
#include "base/parallel.h"
#include "cull/query.h"
#include "scene/verdict.h"

struct workspace {
    const resident_scene *scene;
    gpu_buffer bindings[FCULL_GPU_BINDING_COUNT]; /* the scene's are borrowed */
    gpu_buffer views, tallies, instances;         /* the host's copies of three of them */
    gpu_stream stream;

    /* The unsure objects of a batch. Those of view v start at by_view[starts[v]]. */
    uint32_t *view_of, *by_view;
    size_t view_of_capacity, by_view_capacity;
    size_t starts[GPU_MAX_VIEWS + 1], kept[GPU_MAX_VIEWS];
};

/* The views of a request that are on the device together. */
typedef struct {
    workspace *space;
    const fcull_request *request;
    size_t first, count;
} batch;

/* ---- Making one */

static bool create_buffers(workspace *space, fcull_error *error)
{
    const gpu_device *device = space->scene->device;
    const fcull_gpu_buffer *planned = space->scene->plan->info.buffers;
    memcpy(space->bindings, space->scene->buffers, sizeof space->scene->buffers);
    for (size_t i = SCENE_BINDINGS; i < FCULL_GPU_BINDING_COUNT; i++) {
        /* The device touches each entry of these two only once, so a copy would save nothing. */
        const bool on_host = i == FCULL_GPU_UNSURE || i == FCULL_GPU_DRAWS;
        if (!buffer_create(device, planned[i].size, on_host ? IN_HOST_MEMORY : IN_DEVICE_MEMORY,
                           &space->bindings[i], error))
            return false;
    }
    return buffer_create(device, planned[FCULL_GPU_VIEWS].size, IN_HOST_MEMORY, &space->views,
                         error) &&
           buffer_create(device, sizeof(gpu_tallies), IN_HOST_MEMORY, &space->tallies, error) &&
           buffer_create(device, planned[FCULL_GPU_INSTANCES].size, IN_HOST_MEMORY,
                         &space->instances, error);
}

workspace *workspace_create(const resident_scene *scene, fcull_error *error)
{
    workspace *space = allocate_zeroed(1, sizeof *space);
    if (!space) {
        (void)fail_memory(error);
        return NULL;
    }
    space->scene = scene;
    if (create_buffers(space, error) &&
        stream_create(scene->device, scene->program, space->bindings, &space->stream, error))
        return space;
    workspace_free(space);
    return NULL;
}

void workspace_free(workspace *space)
{
    if (!space)
        return;
    const gpu_device *device = space->scene->device;
    stream_destroy(&space->stream);
    for (size_t i = SCENE_BINDINGS; i < FCULL_GPU_BINDING_COUNT; i++)
        buffer_destroy(device, &space->bindings[i]);
    buffer_destroy(device, &space->views);
    buffer_destroy(device, &space->tallies);
    buffer_destroy(device, &space->instances);
    release(space->view_of);
    release(space->by_view);
    release(space);
}

bool workspace_upload_scene(workspace *space, fcull_error *error)
{
    const fcull_gpu_buffer *planned = space->scene->plan->info.buffers;
    for (size_t i = 0; i < SCENE_BINDINGS; i++) {
        if (planned[i].data && !stream_upload(&space->stream, planned[i].data, &space->instances,
                                              &space->bindings[i], error))
            return false;
    }
    return true;
}

/* ---- Filtering */

static const gpu_tallies *tallies_of(const workspace *space)
{
    return space->tallies.mapped;
}

static const fcull_frustum *frustum_of(const batch *views, size_t view)
{
    return &views->request->views[views->first + view].frustum;
}

/* Takes fewer views if their unsure objects do not fit the list. */
static bool filter(batch *views, fcull_error *error)
{
    workspace *space = views->space;
    const fcull_gpu_plan *plan = space->scene->plan;
    gpu_view *packed = space->views.mapped;
    for (size_t i = 0; i < views->count; i++)
        fcull_gpu_pack_view(plan, frustum_of(views, i), &packed[i]);
    for (;;) {
        fcull_gpu_steps steps = {0};
        plan_add_filtering(plan, views->count, &steps);
        const gpu_submission work = {.upload = {.from = &space->views,
                                                .to = &space->bindings[FCULL_GPU_VIEWS],
                                                .size = views->count * sizeof *packed},
                                     .steps = &steps,
                                     .readback = {.from = &space->bindings[FCULL_GPU_QUEUE],
                                                  .to = &space->tallies,
                                                  .size = sizeof(gpu_tallies)}};
        if (!stream_run(&space->stream, &work, error))
            return false;
        const uint64_t unsure = tallies_of(space)->unsure, room = plan->constants.unsure_room;
        if (unsure <= room)
            return true;
        /* Aim at half full, as views differ. */
        views->count = max_size((size_t)(views->count * room / unsure / 2), 1);
    }
}

/* ---- Judging */

static void judge_views(void *context, size_t begin, size_t end)
{
    const batch *views = context;
    workspace *space = views->space;
    for (size_t view = begin; view < end; view++) {
        uint32_t *listed = space->by_view + space->starts[view];
        space->kept[view] = verdict_keep_listed(space->scene->objects, listed,
                                                space->starts[view + 1] - space->starts[view],
                                                frustum_of(views, view), listed);
    }
}

/* Leaves only the visible objects' bits in the unsure list, and counts them. */
static bool judge(batch *views, size_t *accepted, fcull_error *error)
{
    enum { OBJECTS_PER_THREAD = 1 << 14 };
    workspace *space = views->space;
    const size_t count = tallies_of(space)->unsure;
    *accepted = 0;
    if (!count)
        return true;
    if (!RESERVE(space->view_of, space->view_of_capacity, count) ||
        !RESERVE(space->by_view, space->by_view_capacity, count))
        return fail_memory(error);
    uint32_t *unsure = space->bindings[FCULL_GPU_UNSURE].mapped;
    const uint32_t mask_bits = 32 * space->scene->plan->constants.mask_words;
    for (size_t i = 0; i < count; i++) {
        space->view_of[i] = unsure[i] / mask_bits;
        unsure[i] %= mask_bits; /* with one draw, a slot is an object's number */
    }
    counting_sort(space->view_of, unsure, count, views->count, space->by_view, space->starts);
    parallel_for(parallel_workers(views->request->scratch->threads, count, OBJECTS_PER_THREAD),
                 views->count, 1, judge_views, views);
    uint32_t *out = unsure;
    for (uint32_t view = 0; view < views->count; view++) {
        const uint32_t *visible = space->by_view + space->starts[view];
        for (size_t i = 0; i < space->kept[view]; i++)
            *out++ = view * mask_bits + visible[i];
    }
    *accepted = (size_t)(out - unsure);
    return true;
}

/* ---- Counting and listing */

static bool accept_and_count(const batch *views, size_t accepted, fcull_error *error)
{
    const fcull_gpu_plan *plan = views->space->scene->plan;
    fcull_gpu_steps steps = {0};
    plan_add_accepting(plan, accepted, &steps);
    plan_add_counting(plan, views->count, &steps);
    return stream_run(&views->space->stream, &(gpu_submission){.steps = &steps}, error);
}

/* Delivers as many views from `*next` on as fit the list, and moves `*next` past them. */
static bool list_some(const batch *views, size_t *next, fcull_error *error)
{
    workspace *space = views->space;
    const fcull_gpu_plan *plan = space->scene->plan;
    const gpu_draw *draws = space->bindings[FCULL_GPU_DRAWS].mapped;
    const size_t begin = *next;
    size_t end = begin, total = 0;
    do {
        total += draws[end++].instance_count;
    } while (end < views->count && total + draws[end].instance_count <= plan->instance_room);
    *next = end;

    fcull_gpu_steps steps = {0};
    plan_add_emitting(plan, begin, end, draws[begin].first_instance, &steps);
    const gpu_submission work = {.steps = &steps,
                                 .readback = {.from = &space->bindings[FCULL_GPU_INSTANCES],
                                              .to = &space->instances,
                                              .size = total * sizeof(uint32_t)}};
    if (total && !stream_run(&space->stream, &work, error))
        return false;
    const uint32_t *objects = space->instances.mapped;
    for (size_t view = begin; view < end; view++) {
        const fcull_visible visible = {.objects = objects,
                                       .count = draws[view].instance_count,
                                       .nodes_visited = plan->constants.node_count,
                                       .objects_tested = tallies_of(space)->objects_tested[view],
                                       .sorted = true};
        views->request->deliver(views->request->context, views->first + view, &visible);
        objects += visible.count;
    }
    return true;
}

static bool answer_batch(batch *views, fcull_gpu_info *spent, fcull_error *error)
{
    if (!filter(views, error))
        return false;
    const double begun = clock_ns();
    size_t accepted;
    if (!judge(views, &accepted, error))
        return false;
    spent->judge_ns += clock_ns() - begun;
    if (!accept_and_count(views, accepted, error))
        return false;
    for (size_t next = 0; next < views->count;) {
        if (!list_some(views, &next, error))
            return false;
    }
    spent->unsure += tallies_of(views->space)->unsure;
    spent->views += views->count;
    return true;
}

bool workspace_answer(workspace *space, const fcull_request *request, fcull_gpu_info *spent,
                      fcull_error *error)
{
    *spent = (fcull_gpu_info){0};
    space->stream.device_ns = space->stream.readback_ns = 0;
    batch views = {.space = space, .request = request, .count = space->scene->plan->info.views};
    for (; views.first < request->view_count; views.first += views.count) {
        views.count = min_size(views.count, request->view_count - views.first);
        if (!answer_batch(&views, spent, error))
            return false;
    }
    spent->device_ns = space->stream.device_ns;
    spent->readback_ns = space->stream.readback_ns;
    return true;
}
