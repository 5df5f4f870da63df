#include <float.h>
#include <stdlib.h>

#include "tool/commands/explain/explain.h"

static bool refuse_id(const fcull_scene *scene, const char *id, fcull_error *error)
{
    enum { LONGEST_SUGGESTED = 40 };
    const fcull_text typed = text_of(id);
    suggestion nearest = {.typed = id};
    fcull_text best = {0};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const fcull_text other = fcull_object_id(scene, i);
        if (text_equal(fcull_object_asset(scene, i), typed))
            return fail(error, "\"%.200s\" is an asset, not an id; its first object is \"%.*s\"",
                        id, TEXT_BRIEF(other));
        if (other.length > LONGEST_SUGGESTED || (nearest.best && nearest.distance == 1))
            continue;
        char word[LONGEST_SUGGESTED + 1] = "";
        memcpy(word, other.bytes, other.length);
        suggestion offered = nearest;
        suggestion_offer(&offered, word);
        if (offered.distance != nearest.distance) {
            best = other;
            nearest = (suggestion){id, other.bytes, offered.distance};
        }
    }
    if (best.length)
        return fail(error, "no object has the id \"%.200s\"; did you mean \"%.*s\"?", id,
                    TEXT_BRIEF(best));
    return fail(error, "no object has the id \"%.200s\", of %zu in the scene", id,
                scene->objects.count);
}

bool find_object(const fcull_scene *scene, const char *id, size_t *object, fcull_error *error)
{
    const fcull_text wanted = text_of(id);
    for (*object = 0; *object < scene->objects.count; ++*object) {
        if (text_equal(fcull_object_id(scene, *object), wanted))
            return true;
    }
    return refuse_id(scene, id, error);
}

bool camera_keeps(const selection *chosen, size_t camera, size_t object)
{
    fcull_frustum frustum;
    selection_frustum(chosen, camera, &frustum);
    return verdict_of(&chosen->scene->objects, object, &frustum).visible;
}

const char *standing_name(standing stands)
{
    static const char *const names[STANDING_COUNT] = {"outside", "crossing", "inside"};
    return names[stands];
}

static bool pad_keeps(const object_table *objects, size_t object, const fcull_frustum *frustum,
                      double pad)
{
    object_table padded = *objects;
    padded.extra_padding = pad;
    return verdict_of(&padded, object, frustum).visible;
}

static double to_six_digits(double value)
{
    char digits[NUMBER_TEXT_SIZE];
    snprintf(digits, sizeof digits, "%.6g", value);
    return strtod(digits, NULL);
}

/* Asks the verdict, so that the answer holds for `cull`. No less than `enough_for_planes` will do,
 * and only a camera's max_distance can need more. */
static double least_pad(const object_table *objects, size_t object, const fcull_frustum *frustum,
                        double enough_for_planes)
{
    double low = clamp(enough_for_planes, DBL_MIN, DBL_MAX), high = low;
    while (high < DBL_MAX && !pad_keeps(objects, object, frustum, high)) {
        low = high;
        high = lesser(high * 16, DBL_MAX);
    }
    while (high - low > 1e-9 * high) {
        const double middle = low / 2 + high / 2;
        if (pad_keeps(objects, object, frustum, middle))
            high = middle;
        else
            low = middle;
    }
    const double nearest = to_six_digits(high);
    if (pad_keeps(objects, object, frustum, nearest))
        return nearest;
    return to_six_digits(nearest + pow(10, floor(log10(high)) - 5));
}

static void find_pad(finding *found, const object_table *objects, size_t object)
{
    fcull_frustum rules_only = found->frustum;
    rules_only.plane_count = 0;
    rules_only.max_distance = HUGE_VAL;
    const fcull_verdict by_rules = verdict_of(objects, object, &rules_only);
    found->obstacle = by_rules.reason;
    found->pad_to_keep = by_rules.visible
                             ? least_pad(objects, object, &found->frustum,
                                         objects->extra_padding - lesser(found->margin, 0))
                             : HUGE_VAL;
}

static void measure(finding *found, const world_bounds *body)
{
    const fcull_frustum *frustum = &found->frustum;
    if (frustum->has_eye) {
        found->center_distance =
            vec3_length(vec3_sub(bounds_center(body), vec3_from(frustum->eye)));
        const aabb world = bounds_world_box(body);
        found->box_distance = aabb_distance(&world, vec3_from(frustum->eye));
    }
    found->has_margins = frustum->plane_count > 0;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const double margin = bounds_margin(body, &frustum->planes[p]);
        if (margin < found->margin) {
            found->margin = margin;
            found->plane = p;
        }
    }
    /* The verdict stops at the first plane that culls, but the worst is the one to mend. */
    if (found->reason == FCULL_BOX_OUTSIDE || found->reason == FCULL_SPHERE_OUTSIDE)
        found->reason = margins_at(body, &frustum->planes[found->plane]).box == found->margin
                            ? FCULL_BOX_OUTSIDE
                            : FCULL_SPHERE_OUTSIDE;
}

void finding_make(finding *found, const selection *chosen, size_t camera, size_t object)
{
    const object_table *objects = &chosen->scene->objects;
    *found =
        (finding){.margin = HUGE_VAL, .center_distance = (double)NAN, .box_distance = (double)NAN};
    selection_frustum(chosen, camera, &found->frustum);
    found->reason = verdict_of(objects, object, &found->frustum).reason;
    found->stands = standing_of(objects, object, &found->frustum);
    const world_bounds body = object_bounds(objects, object);
    if (body.box || body.sphere)
        measure(found, &body);
    if (found->stands == STANDING_OUTSIDE)
        find_pad(found, objects, object);
}
