#include "tool/analysis/judgement.h"

#include "tool/analysis/containment.h"
#include "tool/analysis/overlap.h"
#include "tool/analysis/statistics.h"

bool rules_allow_extra(const answer_rules *rules, size_t extra, size_t visible)
{
    const double percent = rules->max_extra * (1 + ROUNDING_ALLOWANCE);
    return percent == HUGE_VAL || 100 * (double)extra <= percent * (double)visible;
}

/* How far a near or far plane is from the eye. 0 for any other plane, and without an eye. */
static double depth_of(const fcull_frustum *frustum, const fcull_plane *plane)
{
    const bool limits_depth = plane->role == FCULL_PLANE_NEAR || plane->role == FCULL_PLANE_FAR;
    if (!limits_depth || !frustum->has_eye)
        return 0;
    return fabs(plane_distance(plane, vec3_from(frustum->eye)));
}

/* Moves each plane inward by its tolerance. Returns false if none moves. */
static bool shrink(fcull_frustum *frustum, drop_tolerances tolerances)
{
    bool moved = false;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        fcull_plane *plane = &frustum->planes[p];
        const double by =
            fmax(tolerances.distance, tolerances.depth_share * depth_of(frustum, plane));
        plane->offset -= by;
        moved |= by > 0;
    }
    return moved;
}

static bool is_forgiven(const world_bounds *bounds, const fcull_frustum *frustum,
                        const fcull_frustum *shrunk)
{
    /* One plane decides most cases, and needs no room for rounding, which endless bounds lack. */
    for (size_t p = 0; p < shrunk->plane_count; p++) {
        const bool has_moved = shrunk->planes[p].offset < frustum->planes[p].offset;
        if (has_moved && bounds_margin(bounds, &shrunk->planes[p]) < 0)
            return true;
    }
    return bounds_are_apart(bounds, shrunk);
}

/* From most excusable to least. */
typedef enum { MISS_BESIDE_CORNER, MISS_FORGIVEN, MISS_DROPPED } miss_kind;

/* For a view without parts. */
static miss_kind kind_of_miss(const judge *own, uint32_t object, const fcull_view *view)
{
    placed_object placed;
    place_object_during(&placed, own->scene, object, view);
    if (!has_bounds(&placed) || placed.fields.always_visible)
        return MISS_DROPPED;
    if (bounds_are_apart(&placed.bounds, &view->frustum))
        return MISS_BESIDE_CORNER;
    fcull_frustum shrunk;
    frustum_copy(&shrunk, &view->frustum);
    if (shrink(&shrunk, own->tolerances) && is_forgiven(&placed.bounds, &view->frustum, &shrunk))
        return MISS_FORGIVEN;
    return MISS_DROPPED;
}

/* A flight is judged by its least excusable part. */
static miss_kind worst_miss(const judge *own, uint32_t object, const fcull_view *view)
{
    if (!view->part_count)
        return kind_of_miss(own, object, view);
    miss_kind worst = MISS_BESIDE_CORNER;
    for (size_t i = 0; i < view->part_count && worst != MISS_DROPPED; i++) {
        fcull_view part;
        fcull_view_part(view, i, &part);
        if (!fcull_judge_view(own->scene, object, &part, NULL).visible)
            continue;
        const miss_kind kind = kind_of_miss(own, object, &part);
        if (kind > worst)
            worst = kind;
    }
    return worst;
}

/* Counts the missing objects that the other culler may leave out, and lists the rest. */
static void judge_missing(judge *own, const fcull_view *view, judgement *found)
{
    uint32_t *missing = own->difference.missing;
    for (size_t i = 0; i < own->difference.missing_count; i++) {
        const miss_kind kind = worst_miss(own, missing[i], view);
        if (kind == MISS_BESIDE_CORNER)
            found->beside_corner++;
        else if (kind == MISS_FORGIVEN)
            found->forgiven++;
        else
            missing[found->dropped.count++] = missing[i];
    }
    own->difference.missing_count = found->dropped.count;
}

bool judge_create(judge *own, const fcull_scene *scene, drop_tolerances tolerances)
{
    *own = (judge){.scene = scene, .tolerances = tolerances};
    return difference_create(&own->difference, fcull_object_count(scene));
}

bool judge_answer(judge *own, const fcull_view *view, id_list expected, id_list answer,
                  judgement *found)
{
    set_difference *difference = &own->difference;
    if (!difference_find(difference, expected.ids, expected.count, answer.ids, answer.count))
        return false;
    *found = (judgement){.dropped = {.ids = difference->missing},
                         .extra = {.ids = difference->extra, .count = difference->extra_count}};
    if (difference->missing_count)
        judge_missing(own, view, found);
    return true;
}

void judge_excuse_known(judge *own, id_list known, judgement *found)
{
    if (!known.count)
        return;
    set_difference *difference = &own->difference;
    difference_excuse(difference, known.ids, known.count);
    found->known = found->dropped.count - difference->missing_count;
    found->dropped.count = difference->missing_count;
}

void judge_free(judge *own)
{
    difference_free(&own->difference);
}

mismatch mismatch_of(const fcull_scene *scene, uint32_t object, const fcull_view *view)
{
    fcull_view deciding;
    mismatch found = {.object = object,
                      .verdict = fcull_judge_view(scene, object, view, &deciding)};
    const fcull_frustum *frustum = &deciding.frustum;
    fcull_verdict *verdict = &found.verdict;
    if (verdict->reason == FCULL_VISIBLE) {
        placed_object placed;
        place_object_during(&placed, scene, object, &deciding);
        const overlap real = overlap_of(&placed.bounds, frustum);
        verdict->margin = greater(real.depth, 0); /* if less, it touches to within rounding */
        verdict->plane = real.plane;
    } else if (verdict->reason != FCULL_BOX_OUTSIDE && verdict->reason != FCULL_SPHERE_OUTSIDE) {
        verdict->margin = HUGE_VAL;
    }
    if (verdict->margin < HUGE_VAL) {
        found.plane_depth = depth_of(frustum, &frustum->planes[verdict->plane]);
        found.role = frustum->planes[verdict->plane].role;
    }
    return found;
}

clause mismatch_in_words(const mismatch *wrong, const fcull_frustum *frustum)
{
    const fcull_verdict *verdict = &wrong->verdict;
    if (verdict->margin == HUGE_VAL && verdict->reason == FCULL_VISIBLE)
        return clause_of(frustum->plane_count ? "its bounds are endless"
                                              : "the camera has no planes");
    if (verdict->margin == HUGE_VAL)
        return clause_of("%s", reason_in_brief(verdict->reason));
    const short_text length = measure_text(fabs(verdict->margin));
    const short_text plane = plane_phrase(frustum, verdict->plane);
    if (!verdict->visible)
        return clause_of("%s outside %s", length.text, plane.text);
    if (verdict->margin >= wrong->plane_depth)
        return clause_of("%s inside %s", length.text, plane.text);
    /* The share is the number that --depth-tolerance is compared with. */
    return clause_of("%s inside %s (%s of its depth)", length.text, plane.text,
                     rounded_text(verdict->margin / wrong->plane_depth).text);
}

int mismatch_compare(const void *a, const void *b)
{
    const mismatch *first = a, *second = b;
    const int by_margin =
        compare_doubles(fabs(second->verdict.margin), fabs(first->verdict.margin));
    return by_margin ? by_margin : compare_sizes(first->object, second->object);
}
