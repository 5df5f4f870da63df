/* The culler interface, and the library's own cullers: an index of each strategy, and the GPU. */
#include "base/error.h"
#include "cull/gpu/gpu_culler.h"
#include "cull/index.h"
#include "scene/scene.h"

struct fcull_culler {
    fcull_culler_type type;
    const fcull_scene *scene;
    fcull_index_options options;
    void *state;
};

/* ---- Indexes */

static void *index_create(const fcull_culler_type *type, const fcull_scene *scene,
                          const fcull_index_options *options, fcull_error *error)
{
    fcull_index_options named = *options;
    named.strategy = type->name;
    return fcull_index_build(scene, &named, error);
}

static bool index_query(void *state, const fcull_request *request, fcull_error *error)
{
    (void)error;
    for (size_t i = 0; i < request->view_count; i++) {
        const fcull_visible visible =
            fcull_query(state, &request->views[i].frustum, request->scratch);
        request->deliver(request->context, i, &visible);
    }
    return true;
}

static bool index_refit(void *state, const uint32_t *changed, size_t count, fcull_error *error)
{
    return fcull_index_refit(state, changed, count, error);
}

static void index_destroy(void *state)
{
    fcull_index_free(state);
}

static const fcull_culler_type AUTO_INDEX = {.name = "auto",
                                             .create = index_create,
                                             .query = index_query,
                                             .refit = index_refit,
                                             .destroy = index_destroy};

static bool is_index(const fcull_culler *culler)
{
    return culler->type.create == index_create;
}

/* ---- The table of strategies: the indexes, then the GPU */

static bool names_gpu(const fcull_index_options *options)
{
    return options && is_gpu_strategy(options->strategy);
}

size_t fcull_strategy_count(void)
{
    return STRATEGY_COUNT + 1;
}

fcull_culler_type fcull_strategy(size_t i)
{
    if (i == STRATEGY_COUNT)
        return GPU_CULLER;
    fcull_culler_type type = AUTO_INDEX;
    type.name = STRATEGIES[i].name;
    type.builds = STRATEGIES[i].kind != STRATEGY_REFERENCE;
    type.prunes = STRATEGIES[i].kind == STRATEGY_TREE;
    return type;
}

bool fcull_strategy_find(const fcull_scene *scene, const fcull_index_options *options,
                         size_t *found, fcull_error *error)
{
    if (names_gpu(options)) {
        *found = STRATEGY_COUNT;
        return true;
    }
    const strategy *chosen =
        strategy_choose(&scene->objects, options ? options : &(fcull_index_options){0}, error);
    if (chosen)
        *found = (size_t)(chosen - STRATEGIES);
    return chosen != NULL;
}

/* ---- Any culler. A culler's own functions are never given a NULL error. */

fcull_culler *fcull_culler_create(const fcull_culler_type *type, const fcull_scene *scene,
                                  const fcull_index_options *options, fcull_error *error)
{
    if (!type && names_gpu(options))
        type = &GPU_CULLER;
    fcull_culler *culler = allocate(1, sizeof *culler);
    if (!culler) {
        (void)fail_memory(error);
        return NULL;
    }
    *culler = (fcull_culler){.type = type ? *type : AUTO_INDEX, .scene = scene};
    if (options)
        culler->options = *options;
    if (!type && culler->options.strategy)
        culler->type.name = culler->options.strategy;
    fcull_error unwanted;
    culler->state =
        culler->type.create(&culler->type, scene, &culler->options, error ? error : &unwanted);
    if (culler->state)
        return culler;
    release(culler);
    return NULL;
}

bool fcull_culler_query(const fcull_culler *culler, const fcull_request *request,
                        fcull_error *error)
{
    fcull_error unwanted;
    return culler->type.query(culler->state, request, error ? error : &unwanted);
}

bool fcull_culler_refit(fcull_culler *culler, const uint32_t *changed, size_t count,
                        fcull_error *error)
{
    const fcull_culler_type *type = &culler->type;
    fcull_error unwanted;
    if (!error)
        error = &unwanted;
    if (type->refit)
        return type->refit(culler->state, changed, count, error);
    void *fresh = type->create(type, culler->scene, &culler->options, error);
    if (!fresh)
        return false;
    type->destroy(culler->state);
    culler->state = fresh;
    return true;
}

void fcull_culler_free(fcull_culler *culler)
{
    if (culler)
        culler->type.destroy(culler->state);
    release(culler);
}

fcull_culler_info fcull_culler_describe(const fcull_culler *culler)
{
    fcull_culler_info info = {.type = culler->type, .scene = culler->scene, .state = culler->state};
    if (is_index(culler)) {
        const fcull_index *index = culler->state;
        info.index = index;
        info.type = fcull_strategy((size_t)(index->strategy - STRATEGIES));
    }
    return info;
}

bool fcull_gpu_describe(const fcull_culler *culler, fcull_gpu_info *info)
{
    return culler->type.create == GPU_CULLER.create && gpu_culler_describe(culler->state, info);
}
