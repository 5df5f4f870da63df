#include "cull/query.h"

#include <assert.h>

#include "base/error.h"
#include "base/parallel.h"
#include "cull/index.h"
#include "scene/scene.h"
#include "scene/verdict.h"

static bool scratch_allocate(fcull_scratch *scratch, size_t capacity, fcull_error *error)
{
    uint32_t *visible = allocate(capacity + VECTOR_OVERRUN, sizeof *visible);
    uint32_t *pending = allocate(capacity / LANES + 1, sizeof *pending);
    if (!visible || !pending) {
        release(visible);
        release(pending);
        return fail_memory(error);
    }
    release(scratch->visible);
    release(scratch->pending);
    scratch->capacity = capacity;
    scratch->visible = visible;
    scratch->pending = pending;
    return true;
}

fcull_scratch *fcull_scratch_create(const fcull_scene *scene, fcull_error *error)
{
    fcull_scratch *scratch = allocate_zeroed(1, sizeof *scratch);
    if (!scratch) {
        (void)fail_memory(error);
        return NULL;
    }
    if (scratch_allocate(scratch, scene->objects.count, error))
        return scratch;
    release(scratch);
    return NULL;
}

bool fcull_scratch_reserve(fcull_scratch *scratch, const fcull_scene *scene, fcull_error *error)
{
    if (scene->objects.count <= scratch->capacity)
        return true;
    return scratch_allocate(scratch, scene->objects.count * 3 / 2, error);
}

bool fcull_scratch_set_isa(fcull_scratch *scratch, const char *isa, fcull_error *error)
{
    const instruction_set *chosen = NULL;
    if (isa) {
        chosen = isa_named(isa, error);
        if (!chosen)
            return false;
    }
    scratch->isa = chosen;
    return true;
}

void fcull_scratch_free(fcull_scratch *scratch)
{
    if (!scratch)
        return;
    release(scratch->visible);
    release(scratch->pending);
    timed_scratch_free(scratch->timed);
    release(scratch);
}

/* ---- The reference */

enum { MAX_SLICES = 256, LEAST_SLICE = 1 << 15 };

/* On several threads, each slice of the objects leaves its list where the slice starts. */
typedef struct {
    range_judge *keep_range;
    const object_table *objects;
    const fcull_frustum *frustum;
    uint32_t *visible;
    size_t slice;
    uint32_t counts[MAX_SLICES];
} sliced_query;

static void judge_slice(void *context, size_t begin, size_t end)
{
    sliced_query *query = context;
    query->counts[begin / query->slice] = (uint32_t)query->keep_range(
        query->objects, begin, end, query->frustum, query->visible + begin);
}

/* "auto" chooses the reference for a job too small to repay an index, and wants it quickly. */
static size_t judge_all(const fcull_index *index, const fcull_frustum *frustum,
                        fcull_scratch *scratch)
{
    const object_table *objects = index->objects;
    range_judge *keep_range = index->automatic ? verdict_keep_range_quickly : verdict_keep_range;
    if (scratch->threads < 2)
        return keep_range(objects, 0, objects->count, frustum, scratch->visible);
    sliced_query query = {.keep_range = keep_range,
                          .objects = objects,
                          .frustum = frustum,
                          .visible = scratch->visible,
                          .slice = max_size(LEAST_SLICE, divide_up(objects->count, MAX_SLICES))};
    parallel_for(scratch->threads, objects->count, query.slice, judge_slice, &query);
    size_t count = 0;
    for (size_t begin = 0; begin < objects->count; begin += query.slice) {
        const size_t kept = query.counts[begin / query.slice];
        memmove(scratch->visible + count, scratch->visible + begin, kept * sizeof(uint32_t));
        count += kept;
    }
    return count;
}

fcull_visible fcull_query(const fcull_index *index, const fcull_frustum *frustum,
                          fcull_scratch *scratch)
{
    const object_table *objects = index->objects;
    assert(scratch->capacity >= objects->count && frustum->plane_count <= FCULL_MAX_PLANES);
    if (index->strategy->kind == STRATEGY_REFERENCE)
        return (fcull_visible){.objects = scratch->visible,
                               .count = judge_all(index, frustum, scratch),
                               .objects_tested = objects->count,
                               .sorted = true};
    /* The kernel tests layers only where objects have their own. */
    if (!frustum->layers)
        return (fcull_visible){.objects = scratch->visible};
    const instruction_set *isa = scratch->isa ? scratch->isa : index->isa;
    return isa->query(&(kernel_query){.segments = index->segments,
                                      .segment_count = index->segment_count,
                                      .prunes = index->strategy->kind == STRATEGY_TREE,
                                      .frustum = frustum,
                                      .visible = scratch->visible,
                                      .pending = scratch->pending,
                                      .spans = scratch->spans});
}
