#include "cull/timed_query.h"

#include "base/bitset.h"
#include "base/memory.h"
#include "scene/during.h"
#include "scene/verdict.h"

enum { PARTS_PER_REQUEST = 32 };

struct timed_scratch {
    const fcull_scene *scene;
    size_t capacity; /* in objects */
    uint32_t *list;
    bitset seen; /* by the parts so far */
    motion_cache *cache;
    fcull_view parts[PARTS_PER_REQUEST];
};

void timed_scratch_free(timed_scratch *timed)
{
    if (!timed)
        return;
    release(timed->list);
    bitset_free(&timed->seen);
    motion_cache_free(timed->cache);
    release(timed);
}

static bool prepare_scratch(timed_scratch **slot, const fcull_scene *scene, fcull_error *error)
{
    const size_t objects = scene->objects.count;
    if (*slot && (*slot)->scene == scene && (*slot)->capacity >= objects)
        return true;
    timed_scratch_free(*slot);
    timed_scratch *timed = *slot = allocate_zeroed(1, sizeof *timed);
    if (!timed)
        return fail_memory(error);
    timed->capacity = objects;
    timed->list = allocate(timed->capacity + BITSET_DRAIN_OVERRUN, sizeof *timed->list);
    timed->cache = motion_cache_create(scene);
    if (!timed->list || !timed->cache || !bitset_create(&timed->seen, timed->capacity))
        return fail_memory(error);
    timed->scene = scene;
    return true;
}

typedef struct {
    const fcull_culler_type *type;
    void *state;
    const fcull_scene *scene;
    const fcull_request *request; /* the caller's */
    timed_scratch *timed;
    size_t first;         /* the first of its views that is being answered */
    fcull_visible totals; /* of a view's parts */
} asking;

static bool ask(asking *own, const fcull_view *views, size_t count,
                void (*deliver)(void *, size_t, const fcull_visible *), fcull_error *error)
{
    fcull_request request = *own->request;
    request.views = views;
    request.view_count = count;
    request.deliver = deliver;
    request.context = own;
    return own->type->query(own->state, &request, error);
}

static void deliver_view(void *context, size_t i, const fcull_visible *answer)
{
    const asking *own = context;
    const fcull_view *view = &own->request->views[own->first + i];
    fcull_visible visible = *answer;
    if (view_times_objects(own->scene, view)) {
        timed_scratch *timed = own->timed;
        const size_t count = min_size(answer->count, timed->capacity);
        visible.count =
            keep_during(own->scene, view, timed->cache, answer->objects, count, timed->list);
        visible.objects = timed->list;
    }
    own->request->deliver(own->request->context, own->first + i, &visible);
}

static void merge_part(void *context, size_t i, const fcull_visible *answer)
{
    asking *own = context;
    timed_scratch *timed = own->timed;
    own->totals.nodes_visited += answer->nodes_visited;
    own->totals.objects_tested += answer->objects_tested;
    size_t count = 0;
    for (size_t k = 0; k < answer->count && count < timed->capacity; k++) {
        const uint32_t object = answer->objects[k];
        if (object < own->scene->objects.count && !bitset_has(&timed->seen, object))
            timed->list[count++] = object;
    }
    if (view_times_objects(own->scene, &timed->parts[i]))
        count = keep_during(own->scene, &timed->parts[i], timed->cache, timed->list, count,
                            timed->list);
    bitset_add_all(&timed->seen, timed->list, count, NULL);
}

/* The view's own frustum has the last word, so that it never keeps less than the view does. */
static bool answer_by_parts(asking *own, fcull_error *error)
{
    const fcull_view *view = &own->request->views[own->first];
    timed_scratch *timed = own->timed;
    own->totals = (fcull_visible){.objects = timed->list, .sorted = true};
    bool ok = true;
    for (size_t first = 0; ok && first < view->part_count; first += PARTS_PER_REQUEST) {
        const size_t count = min_size(view->part_count - first, PARTS_PER_REQUEST);
        for (size_t i = 0; i < count; i++)
            fcull_view_part(view, first + i, &timed->parts[i]);
        ok = ask(own, timed->parts, count, merge_part, error);
    }
    const size_t seen = bitset_drain(&timed->seen, timed->list);
    if (!ok)
        return false;
    own->totals.count =
        verdict_keep_listed(&own->scene->objects, timed->list, seen, &view->frustum, timed->list);
    own->request->deliver(own->request->context, own->first, &own->totals);
    return true;
}

bool timed_query(const fcull_culler_type *type, void *state, const fcull_scene *scene,
                 const fcull_request *request, timed_scratch **timed, fcull_error *error)
{
    const fcull_view *views = request->views;
    bool has_time = false;
    for (size_t i = 0; i < request->view_count; i++)
        has_time |= views[i].part_count || view_times_objects(scene, &views[i]);
    if (!has_time)
        return type->query(state, request, error);
    if (!prepare_scratch(timed, scene, error))
        return false;
    asking own = {
        .type = type, .state = state, .scene = scene, .request = request, .timed = *timed};
    while (own.first < request->view_count) {
        size_t end = own.first;
        while (end < request->view_count && !views[end].part_count)
            end++;
        const bool ok = end == own.first
                            ? answer_by_parts(&own, error)
                            : ask(&own, views + own.first, end - own.first, deliver_view, error);
        if (!ok)
            return false;
        own.first = max_size(end, own.first + 1);
    }
    return true;
}
