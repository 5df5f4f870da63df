/* The `gpu` strategy: a device, the scene on it, and a workspace for each thread that queries.
 * Threads never wait for each other's workspace, since delivering a view may itself wait for
 * another thread's output. */
#include "base/clock.h"
#include "cull/gpu/gpu_culler.h"
#include "cull/gpu/vulkan/workspace.h"
#include "cull/strategies/strategy.h"
#include "scene/scene.h"

/* The scene as it was last uploaded, with the workspaces that are made for it. */
typedef struct {
    resident_scene scene;
    workspace **idle;
    size_t idle_count, idle_capacity;
} upload;

typedef struct {
    const fcull_scene *scene;
    unsigned threads;
    gpu_device *device;
    gpu_program program;
    upload *current;
    fcull_gpu_info info;
    pthread_mutex_t lock;     /* guards `info` and the idle workspaces */
    pthread_mutex_t creating; /* held while a workspace is made */
} gpu_culler;

/* ---- Workspaces */

static workspace *take_workspace(gpu_culler *culler, upload *from, fcull_error *error)
{
    pthread_mutex_lock(&culler->lock);
    workspace *space = from->idle_count ? from->idle[--from->idle_count] : NULL;
    pthread_mutex_unlock(&culler->lock);
    if (space)
        return space;
    /* Drivers allocate for one thread at a time anyway, and so no wait is counted twice. */
    pthread_mutex_lock(&culler->creating);
    const double begun = clock_ns();
    space = workspace_create(&from->scene, error);
    const double taken_ns = clock_ns() - begun;
    pthread_mutex_unlock(&culler->creating);
    pthread_mutex_lock(&culler->lock);
    culler->info.startup_ns += taken_ns;
    pthread_mutex_unlock(&culler->lock);
    return space;
}

static void return_workspace(gpu_culler *culler, upload *to, workspace *space)
{
    pthread_mutex_lock(&culler->lock);
    if (RESERVE(to->idle, to->idle_capacity, to->idle_count + 1))
        to->idle[to->idle_count++] = space;
    else
        workspace_free(space); /* the next query makes another */
    pthread_mutex_unlock(&culler->lock);
}

/* ---- Uploading */

static void upload_free(upload *old)
{
    if (!old)
        return;
    for (size_t i = 0; i < old->idle_count; i++)
        workspace_free(old->idle[i]);
    release(old->idle);
    for (size_t i = 0; i < SCENE_BINDINGS; i++)
        buffer_destroy(old->scene.device, &old->scene.buffers[i]);
    fcull_gpu_plan_free(old->scene.plan);
    release(old);
}

/* Some drivers bind a larger buffer without complaint, and then read the wrong bytes. */
static bool check_limits(const resident_scene *scene, fcull_error *error)
{
    const size_t most = scene->device->limits.maxStorageBufferRange;
    for (size_t i = 0; i < FCULL_GPU_BINDING_COUNT; i++) {
        const size_t size = scene->plan->info.buffers[i].size;
        if (size > most)
            return fail(error,
                        "the scene is too large for %s: it needs a buffer of %zu bytes, and the "
                        "device's limit is %zu; split the scene, or use another strategy",
                        scene->device->name, size, most);
    }
    return true;
}

static bool make_plan(gpu_culler *culler, resident_scene *scene, fcull_error *error)
{
    const double begun = clock_ns();
    const fcull_gpu_plan_options options = {.views = GPU_MAX_VIEWS, .threads = culler->threads};
    scene->plan = fcull_gpu_plan_create(culler->scene, &options, error);
    if (!scene->plan)
        return false;
    plan_for_host(scene->plan, scene->objects->count);
    culler->info.build_ns += clock_ns() - begun;
    return check_limits(scene, error);
}

static bool send_scene(gpu_culler *culler, upload *fresh, fcull_error *error)
{
    resident_scene *scene = &fresh->scene;
    double begun = clock_ns();
    for (size_t i = 0; i < SCENE_BINDINGS; i++) {
        if (!buffer_create(scene->device, scene->plan->info.buffers[i].size, IN_DEVICE_MEMORY,
                           &scene->buffers[i], error))
            return false;
    }
    culler->info.upload_ns += clock_ns() - begun;
    workspace *space = take_workspace(culler, fresh, error);
    if (!space)
        return false;
    begun = clock_ns();
    const bool sent = workspace_upload_scene(space, error);
    culler->info.upload_ns += clock_ns() - begun;
    return_workspace(culler, fresh, space);
    return sent;
}

/* Replaces what is on the device by the scene as it is now. On failure the old one stays. */
static bool upload_scene(gpu_culler *culler, fcull_error *error)
{
    upload *fresh = allocate(1, sizeof *fresh);
    if (!fresh)
        return fail_memory(error);
    *fresh = (upload){.scene = {.device = culler->device,
                                .program = &culler->program,
                                .objects = &culler->scene->objects}};
    if (!make_plan(culler, &fresh->scene, error) || !send_scene(culler, fresh, error)) {
        upload_free(fresh);
        return false;
    }
    upload_free(culler->current);
    culler->current = fresh;
    culler->info.bytes = 0;
    for (size_t i = 0; i < SCENE_BINDINGS; i++)
        culler->info.bytes += fresh->scene.buffers[i].size;
    return true;
}

/* ---- The culler's functions */

static void gpu_destroy(void *state)
{
    gpu_culler *culler = state;
    upload_free(culler->current);
    if (culler->device)
        program_destroy(culler->device, &culler->program);
    device_close(culler->device);
    pthread_mutex_destroy(&culler->lock);
    pthread_mutex_destroy(&culler->creating);
    release(culler);
}

static bool start_up(gpu_culler *culler, const char *wanted, fcull_error *error)
{
    const double begun = clock_ns();
    gpu_device *device = culler->device = device_open(wanted, NULL, error);
    if (!device || !program_create(device, cull_comp, cull_comp_size, FCULL_GPU_PASS_COUNT,
                                   &culler->program, error))
        return false;
    culler->info = (fcull_gpu_info){.device = device->name,
                                    .is_software = device->is_software,
                                    .startup_ns = clock_ns() - begun};
    return true;
}

static void *gpu_create(const fcull_culler_type *type, const fcull_scene *scene,
                        const fcull_index_options *options, fcull_error *error)
{
    (void)type;
    gpu_culler *culler = allocate(1, sizeof *culler);
    if (!culler) {
        (void)fail_memory(error);
        return NULL;
    }
    *culler = (gpu_culler){.scene = scene,
                           .threads = options->threads,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .creating = PTHREAD_MUTEX_INITIALIZER};
    if (start_up(culler, options->device, error) && upload_scene(culler, error))
        return culler;
    gpu_destroy(culler);
    return NULL;
}

static bool gpu_query(void *state, const fcull_request *request, fcull_error *error)
{
    gpu_culler *culler = state;
    workspace *space = take_workspace(culler, culler->current, error);
    if (!space)
        return false;
    fcull_gpu_info spent;
    const bool answered = workspace_answer(space, request, &spent, error);
    return_workspace(culler, culler->current, space);

    pthread_mutex_lock(&culler->lock);
    culler->info.views += spent.views;
    culler->info.unsure += spent.unsure;
    culler->info.device_ns += spent.device_ns;
    culler->info.judge_ns += spent.judge_ns;
    culler->info.readback_ns += spent.readback_ns;
    pthread_mutex_unlock(&culler->lock);
    return answered;
}

static bool gpu_refit(void *state, const uint32_t *changed, size_t count, fcull_error *error)
{
    (void)changed;
    return !count || upload_scene(state, error);
}

const fcull_culler_type GPU_CULLER = {.name = GPU_STRATEGY,
                                      .builds = true,
                                      .prunes = true,
                                      .views_at_once = GPU_MAX_VIEWS,
                                      .create = gpu_create,
                                      .query = gpu_query,
                                      .refit = gpu_refit,
                                      .destroy = gpu_destroy,
                                      .on_device = true};

bool gpu_culler_describe(void *state, fcull_gpu_info *info)
{
    gpu_culler *culler = state;
    pthread_mutex_lock(&culler->lock);
    *info = culler->info;
    pthread_mutex_unlock(&culler->lock);
    return true;
}
