#include "cull/index.h"

#include "base/choice.h"
#include "base/error.h"
#include "scene/scene.h"

static void index_clear(fcull_index *index)
{
    for (size_t i = 0; i < index->segment_count; i++)
        segment_clear(&index->segments[i]);
    index->segment_count = 0;
    release(index->addresses);
    index->addresses = NULL;
    index->address_count = index->waiting_count = 0;
}

bool index_rebuild(fcull_index *index, const strategy *chosen, fcull_error *error)
{
    if (!RESERVE(index->segments, index->segment_capacity, 1))
        return fail_memory(error);
    const segment_source all = {.count = index->objects->count, .threads = index->threads};
    segment built = {.objects = index->objects};
    if (chosen->kind != STRATEGY_REFERENCE && all.count && !chosen->build(&built, &all)) {
        segment_clear(&built);
        return fail_memory(error);
    }
    index_clear(index);
    index->segments[index->segment_count++] = built;
    index->strategy = index->automatic ? strategy_after_build(chosen, &built) : chosen;
    return true;
}

fcull_index *fcull_index_build(const fcull_scene *scene, const fcull_index_options *options,
                               fcull_error *error)
{
    static const fcull_index_options defaults;
    if (!options)
        options = &defaults;
    const strategy *chosen = strategy_choose(&scene->objects, options, error);
    if (!chosen)
        return NULL;
    const instruction_set *isa = isa_named(options->isa, error);
    if (!isa)
        return NULL;
    fcull_index *index = allocate(1, sizeof *index);
    if (!index) {
        (void)fail_memory(error);
        return NULL;
    }
    *index = (fcull_index){.objects = &scene->objects,
                           .isa = isa,
                           .threads = options->threads,
                           .automatic = means_auto(options->strategy),
                           .expected_queries = options->queries};
    if (index_rebuild(index, chosen, error))
        return index;
    fcull_index_free(index);
    return NULL;
}

void fcull_index_free(fcull_index *index)
{
    if (!index)
        return;
    index_clear(index);
    release(index->segments);
    release(index->waiting);
    release(index);
}

fcull_index_info fcull_index_describe(const fcull_index *index)
{
    const bool has_kernel = index->strategy->kind != STRATEGY_REFERENCE;
    fcull_index_info info = {.strategy = index->strategy->name,
                             .isa = has_kernel ? index->isa->name : "none"};
    for (size_t i = 0; i < index->segment_count; i++)
        info.bytes += segment_bytes(&index->segments[i]);
    return info;
}

void fcull_index_visit_boxes(const fcull_index *index,
                             void (*visit)(void *context, const fcull_index_box *box),
                             void *context)
{
    for (size_t i = 0; i < index->segment_count; i++)
        segment_visit_boxes(&index->segments[i], visit, context);
}
