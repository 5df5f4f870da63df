#include "cull/index/index.h"

#include <stdlib.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"
#include "cull/index/fill.h"
#include "cull/isa.h"
#include "cull/strategy.h"

bool index_rebuild(fcull_index *index, fcull_error *error)
{
    fcull_index built = {.objects = index->objects,
                         .strategy = index->strategy,
                         .isa = index->isa,
                         .threads = index->threads};
    if (built.strategy->build && built.objects->count && !built.strategy->build(&built)) {
        index_clear(&built);
        return fail_memory(error);
    }
    index_clear(index);
    *index = built;
    return true;
}

fcull_index *fcull_index_build(const fcull_scene *scene, const fcull_index_options *options,
                               fcull_error *error)
{
    static const fcull_index_options defaults;
    options = options ? options : &defaults;
    const strategy *chosen = !options->strategy || strcasecmp(options->strategy, "auto") == 0
                                 ? strategy_for(&scene->objects, options->queries)
                                 : strategy_named(options->strategy, error);
    const instruction_set *isa = chosen ? isa_named(options->isa, error) : NULL;
    if (!isa)
        return NULL;
    fcull_index *index = allocate(1, sizeof *index);
    if (!index) {
        (void)fail_memory(error);
        return NULL;
    }
    *index = (fcull_index){
        .objects = &scene->objects, .strategy = chosen, .isa = isa, .threads = options->threads};
    if (index_rebuild(index, error))
        return index;
    release(index);
    return NULL;
}

void fcull_index_free(fcull_index *index)
{
    if (index)
        index_clear(index);
    release(index);
}

size_t index_size(const fcull_index *index)
{
    const size_t per_object = (index->order ? sizeof *index->order : 0) +
                              (index->rules.layers ? sizeof *index->rules.layers : 0) +
                              (index->rules.max_distance ? 5 * sizeof(float) : 0);
    const size_t per_block = sizeof(box_block) + (index->gaps ? sizeof(gap_block) : 0);
    return index->objects->count * per_object + index->block_count * per_block +
           index->node_count * sizeof(node);
}
