/* A view keeps a mover if it keeps all three of its bounds: those for all time, a ball around it
 * throughout the slots of time that the view lies in, and those for the view's own time. The balls
 * serve many frames, and most are wholly inside or outside, so few movers are posed for each. */
#include "scene/during.h"

#include "base/bitset.h"
#include "base/memory.h"
#include "scene/verdict.h"

#define SLOT_SECONDS 1.0

typedef struct {
    sphere ball;
    uint64_t generation; /* of `for_slots` when it was made */
} slot_ball;

struct motion_cache {
    pose_cache for_view, for_slots;
    interval view_time, slot_time;
    slot_ball *balls; /* for each mover */
    bitset movers;    /* the objects that are or were movers; it fits in the CPU's cache */
};

motion_cache *motion_cache_create(const fcull_scene *scene)
{
    motion_cache *cache = allocate_zeroed(1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->balls = allocate_zeroed(scene->movers.count, sizeof *cache->balls);
    if (!cache->balls || !pose_cache_create(&cache->for_view, &scene->timeline) ||
        !pose_cache_create(&cache->for_slots, &scene->timeline) ||
        !bitset_create(&cache->movers, scene->objects.count)) {
        motion_cache_free(cache);
        return NULL;
    }
    for (size_t i = 0; i < scene->movers.count; i++)
        bitset_add(&cache->movers, scene->movers.items[i].object);
    return cache;
}

void motion_cache_free(motion_cache *cache)
{
    if (!cache)
        return;
    pose_cache_free(&cache->for_view);
    pose_cache_free(&cache->for_slots);
    release(cache->balls);
    bitset_free(&cache->movers);
    release(cache);
}

/* NULL unless the object moves on the view's clock. */
static const mover *timed_mover(const fcull_scene *scene, size_t object, const fcull_view *view)
{
    const mover *moving = movers_find(&scene->movers, object);
    if (!moving || (view->clip != ANY_CLIP && view->clip != moving->clip))
        return NULL;
    return scene->objects.kind[object] & OBJECT_ALWAYS_VISIBLE ? NULL : moving;
}

static interval time_of(const fcull_view *view)
{
    return (interval){view->start_time, view->end_time};
}

static interval slots_of(const fcull_view *view)
{
    const double first = floor(view->start_time / SLOT_SECONDS);
    const double end = greater(ceil(view->end_time / SLOT_SECONDS), first + 1);
    return (interval){first * SLOT_SECONDS, end * SLOT_SECONDS};
}

static poser poser_for(const fcull_scene *scene, interval time, pose_cache *cache)
{
    return (poser){.line = &scene->timeline,
                   .movers = &scene->movers,
                   .play = {.time = time, .clip = ANY_CLIP},
                   .cache = cache};
}

/* It has room for more than the verdict's allowance for rounding. */
static sphere ball_around(const poser *posing, const mover *moving)
{
    const aabb box = mover_world_box(posing, moving);
    const double allowance = 8 * ROUNDING_ALLOWANCE * aabb_max_abs(&box);
    return (sphere){aabb_center(&box), vec3_length(aabb_half(&box)) + allowance};
}

typedef enum { BALL_OUTSIDE, BALL_INSIDE, BALL_UNSURE } ball_place;

static ball_place place_ball(const sphere *ball, double padding, const fcull_frustum *frustum)
{
    const double reach = (ball->radius + padding) * (1 + ROUNDING_ALLOWANCE);
    double least = HUGE_VAL;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const fcull_plane *plane = &frustum->planes[p];
        const double distance = plane_distance(plane, ball->center) + plane->tolerance;
        if (distance < -reach)
            return BALL_OUTSIDE;
        least = lesser(distance, least);
    }
    /* The object is in the ball, so no bounds that hold it can be outside a plane. */
    return least > ball->radius && frustum->max_distance == HUGE_VAL ? BALL_INSIDE : BALL_UNSURE;
}

/* The mover as a still object. It has no distances of its own: those count from an object's centre,
 * which these bounds do not tell. */
static object_record record_during(const fcull_scene *scene, const poser *posing,
                                   const mover *moving)
{
    const oriented_box bounds = mover_oriented_box(posing, moving);
    return (object_record){.kind = OBJECT_BOX | OBJECT_TRANSFORM,
                           .box = bounds.box,
                           .transform = bounds.transform,
                           .padding = object_padding(&scene->objects, moving->object),
                           .layers = object_layers(&scene->objects, moving->object)};
}

static void set_time(pose_cache *cache, interval *cached, interval time)
{
    if (cached->start != time.start || cached->end != time.end)
        pose_cache_clear(cache);
    *cached = time;
}

static bool keeps_mover(const fcull_scene *scene, const fcull_view *view, motion_cache *cache,
                        uint32_t object)
{
    const mover *moving = timed_mover(scene, object, view);
    if (!moving)
        return true;
    slot_ball *slot = &cache->balls[moving - scene->movers.items];
    if (slot->generation != cache->for_slots.generation) {
        const poser posing = poser_for(scene, cache->slot_time, &cache->for_slots);
        *slot = (slot_ball){ball_around(&posing, moving), cache->for_slots.generation};
    }
    const double padding = object_padding(&scene->objects, moving->object);
    const ball_place place = place_ball(&slot->ball, padding, &view->frustum);
    if (place != BALL_UNSURE)
        return place == BALL_INSIDE;
    const poser posing = poser_for(scene, cache->view_time, &cache->for_view);
    object_record record = record_during(scene, &posing, moving);
    const object_table row = objects_of_record(&record);
    uint32_t visible;
    return verdict_keep_range(&row, 0, 1, &view->frustum, &visible) > 0;
}

size_t keep_during(const fcull_scene *scene, const fcull_view *view, motion_cache *cache,
                   const uint32_t *listed, size_t count, uint32_t *kept)
{
    set_time(&cache->for_view, &cache->view_time, time_of(view));
    set_time(&cache->for_slots, &cache->slot_time, slots_of(view));
    const bitset movers = cache->movers;
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t object = listed[i];
        const bool may_move = object < movers.size && bitset_has(&movers, object);
        if (!may_move || keeps_mover(scene, view, cache, object))
            kept[kept_count++] = object;
    }
    return kept_count;
}

/* ---- One object at a time */

fcull_motion fcull_scene_get_object_during(const fcull_scene *scene, size_t object,
                                           const fcull_view *view, fcull_object *found)
{
    fcull_scene_get_object(scene, object, found);
    const mover *moving = timed_mover(scene, object, view);
    if (!moving)
        return FCULL_UNTIMED;
    const poser posing = poser_for(scene, time_of(view), NULL);
    const oriented_box bounds = mover_oriented_box(&posing, moving);
    found->bounds.parts = FCULL_BOX | FCULL_TRANSFORM;
    memcpy(found->bounds.min, bounds.box.min.v, sizeof found->bounds.min);
    memcpy(found->bounds.max, bounds.box.max.v, sizeof found->bounds.max);
    affine_to_matrix(&bounds.transform, found->bounds.transform);
    return bounds.is_exact ? FCULL_POSED : FCULL_MOVING;
}

static fcull_verdict verdict_of_record(object_record *record, const fcull_frustum *frustum)
{
    const object_table row = objects_of_record(record);
    return verdict_of(&row, 0, frustum);
}

/* For a view without parts. The bounds for its own time are the tightest, so they speak first. */
static fcull_verdict judge_during(const fcull_scene *scene, size_t object, const fcull_view *view)
{
    const fcull_verdict for_all_time = verdict_of(&scene->objects, object, &view->frustum);
    const mover *moving = timed_mover(scene, object, view);
    if (!moving)
        return for_all_time;
    const poser for_view = poser_for(scene, time_of(view), NULL);
    object_record record = record_during(scene, &for_view, moving);
    const fcull_verdict verdict = verdict_of_record(&record, &view->frustum);
    if (!verdict.visible)
        return verdict;
    if (!for_all_time.visible)
        return for_all_time;
    const poser for_slots = poser_for(scene, slots_of(view), NULL);
    record.kind = OBJECT_SPHERE;
    record.sphere = ball_around(&for_slots, moving);
    if (place_ball(&record.sphere, record.padding, &view->frustum) != BALL_OUTSIDE)
        return verdict;
    fcull_verdict of_ball = verdict_of_record(&record, &view->frustum);
    of_ball.visible = false;
    of_ball.reason = FCULL_BOX_OUTSIDE;
    return of_ball;
}

static bool is_deeper(fcull_verdict verdict, fcull_verdict other)
{
    return verdict.visible != other.visible ? verdict.visible : verdict.margin > other.margin;
}

fcull_verdict fcull_judge_view(const fcull_scene *scene, size_t object, const fcull_view *view,
                               fcull_view *deciding)
{
    fcull_verdict best = {0};
    size_t best_part = 0;
    for (size_t i = 0; i < view->part_count; i++) {
        fcull_view part;
        fcull_view_part(view, i, &part);
        const fcull_verdict verdict = judge_during(scene, object, &part);
        if (i == 0 || is_deeper(verdict, best)) {
            best = verdict;
            best_part = i;
        }
    }
    const fcull_verdict of_whole = view->part_count
                                       ? verdict_of(&scene->objects, object, &view->frustum)
                                       : judge_during(scene, object, view);
    const bool part_decides = view->part_count && (of_whole.visible || !best.visible);
    if (deciding && part_decides)
        fcull_view_part(view, best_part, deciding);
    else if (deciding)
        *deciding = *view;
    return part_decides ? best : of_whole;
}
