#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cull/isa.h"
#include "cull/strategy.h"
#include "scene/verdict.h"

fcull_scratch *fcull_scratch_create(const fcull_scene *scene, fcull_error *error)
{
    const size_t count = scene->objects.count;
    fcull_scratch *scratch = allocate(1, sizeof *scratch);
    if (scratch) {
        *scratch = (fcull_scratch){allocate(count + VECTOR_OVERRUN, sizeof(uint32_t)),
                                   allocate(count / LANES + 1, sizeof(uint32_t)), count, 1};
        if (scratch->visible && scratch->pending)
            return scratch;
    }
    fcull_scratch_free(scratch);
    (void)fail_memory(error);
    return NULL;
}

void fcull_scratch_free(fcull_scratch *scratch)
{
    if (scratch) {
        release(scratch->visible);
        release(scratch->pending);
    }
    release(scratch);
}

enum { SCALAR_SLICE = 1 << 15 };

/* Each slice of objects leaves its list at its own start, and its count in `pending`. */
typedef struct {
    const object_table *objects;
    const fcull_frustum *frustum;
    fcull_scratch *scratch;
} scalar_job;

static void judge_slice(void *context, size_t begin, size_t end)
{
    const scalar_job *job = context;
    job->scratch->pending[begin / SCALAR_SLICE] = (uint32_t)verdict_keep_range(
        job->objects, begin, end, job->frustum, job->scratch->visible + begin);
}

static size_t judge_all(const object_table *objects, const fcull_frustum *frustum,
                        fcull_scratch *scratch)
{
    if (scratch->threads < 2)
        return verdict_keep_range(objects, 0, objects->count, frustum, scratch->visible);
    parallel_for(scratch->threads, objects->count, SCALAR_SLICE, judge_slice,
                 &(scalar_job){objects, frustum, scratch});
    size_t count = 0;
    for (size_t begin = 0; begin < objects->count; begin += SCALAR_SLICE) {
        const size_t kept = scratch->pending[begin / SCALAR_SLICE];
        memmove(scratch->visible + count, scratch->visible + begin, kept * sizeof(uint32_t));
        count += kept;
    }
    return count;
}

fcull_visible fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                          fcull_scratch *scratch)
{
    const object_table *objects = index->objects;
    assert(scratch->object_count >= objects->count && frustum->plane_count <= FCULL_MAX_PLANES);
    if (!index->strategy->build)
        return (fcull_visible){scratch->visible, judge_all(objects, frustum, scratch), 0,
                               objects->count};
    if (!frustum->layers || !objects->count)
        return (fcull_visible){scratch->visible, 0, 0, 0};
    fcull_visible found = index->isa->query(index, frustum, scratch);
    const size_t unfiltered = objects->count - index->filtered;
    if (unfiltered)
        found.count += verdict_keep_listed(objects, index->order + index->filtered, unfiltered,
                                           frustum, scratch->visible + found.count);
    found.objects_tested += unfiltered;
    return found;
}
