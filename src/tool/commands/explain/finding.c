#include <float.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tool/commands/explain/explain.h"

/* The search for a padding multiplies it by the first until it is enough, and then halves the
 * interval until that is the second share of it, which is well past the six digits printed. */
#define PAD_GROWTH 16
#define PAD_PRECISION 1e-9

bool camera_keeps(const selection *chosen, fcull_occlusion_scratch *sightings, size_t camera,
                  size_t object)
{
    fcull_view view;
    selection_view(chosen, camera, &view);
    const fcull_verdict verdict = fcull_judge_view(chosen->scene, object, &view, NULL);
    return verdict.visible &&
           selection_sighting(chosen, camera, sightings, object, verdict).visible;
}

const char *containment_name(containment contained)
{
    static const char *const names[CONTAINMENT_COUNT] = {"outside", "hidden", "crossing", "inside"};
    return names[contained];
}

/* Whether the object would be kept under --pad `pad`. */
static bool pad_keeps(const finding *found, double pad)
{
    fcull_object padded = found->object.fields;
    padded.added_padding = pad;
    return fcull_judge_object(&padded, &found->frustum).visible;
}

static double to_six_digits(double value)
{
    char digits[NUMBER_TEXT_SIZE];
    snprintf(digits, sizeof digits, "%.6g", value);
    return strtod(digits, NULL);
}

/* Finds the least --pad that keeps the object. It asks the verdict, so that the answer holds for
 * `cull`. The search starts at what the planes need; only a camera's max_distance can need more. */
static double least_pad(const finding *found)
{
    const double for_planes = found->object.fields.added_padding - lesser(found->verdict.margin, 0);
    double low = clamp(for_planes, DBL_MIN, DBL_MAX), high = low;
    while (high < DBL_MAX && !pad_keeps(found, high)) {
        low = high;
        high = lesser(high * PAD_GROWTH, DBL_MAX);
    }
    while (high - low > PAD_PRECISION * high) {
        const double middle = low / 2 + high / 2;
        if (pad_keeps(found, middle))
            high = middle;
        else
            low = middle;
    }
    const double rounded = to_six_digits(high);
    if (pad_keeps(found, rounded))
        return rounded;
    const double sixth_digit = pow(10, floor(log10(high)) - 5);
    return to_six_digits(rounded + sixth_digit);
}

/* Padding overcomes planes and the camera's max_distance, so judge the object without those. */
static void find_pad(finding *found)
{
    fcull_frustum rules_only;
    frustum_copy(&rules_only, &found->frustum);
    rules_only.plane_count = 0;
    rules_only.max_distance = HUGE_VAL;
    found->obstacle = fcull_judge_object(&found->object.fields, &rules_only);
    found->pad_to_keep = found->obstacle.visible ? least_pad(found) : HUGE_VAL;
}

/* An object must also be kept by its bounds for all time, and by a flight's whole frustum. */
static void raise_pad_for_all_time(finding *found, const fcull_scene *scene, size_t object,
                                   const fcull_view *view)
{
    finding whole;
    place_object(&whole.object, scene, object);
    const fcull_frustum *frusta[] = {&found->frustum, &view->frustum};
    for (size_t i = 0; i < COUNT_OF(frusta); i++) {
        frustum_copy(&whole.frustum, frusta[i]);
        whole.verdict = fcull_judge_object(&whole.object.fields, &whole.frustum);
        if (whole.verdict.visible)
            continue;
        find_pad(&whole);
        if (whole.pad_to_keep > found->pad_to_keep) {
            found->pad_to_keep = whole.pad_to_keep;
            found->obstacle = whole.obstacle;
        }
    }
}

static eye_distances distances_from_eye(const placed_object *object, const fcull_frustum *frustum)
{
    if (!has_bounds(object) || !frustum->has_eye)
        return (eye_distances){.center = (double)NAN, .box = (double)NAN};
    const vec3 eye = vec3_from(frustum->eye);
    const aabb world = bounds_world_box(&object->bounds);
    return (eye_distances){.center = vec3_length(vec3_sub(bounds_center(&object->bounds), eye)),
                           .box = aabb_distance(&world, eye)};
}

void finding_make(finding *found, const selection *chosen, fcull_occlusion_scratch *sightings,
                  size_t camera, size_t object)
{
    fcull_view view, deciding;
    selection_view(chosen, camera, &view);
    found->verdict = fcull_judge_view(chosen->scene, object, &view, &deciding);
    frustum_copy(&found->frustum, &deciding.frustum);
    /* Several planes of a turning frame may stand for one side, which says more than a number. */
    for (size_t p = 0; isfinite(deciding.start_time) && p < deciding.frustum.plane_count; p++)
        found->frustum.planes[p].name = PLANE_ROLE_NAMES[deciding.frustum.planes[p].role];
    found->start_time = deciding.start_time;
    found->end_time = deciding.end_time;
    place_object_during(&found->object, chosen->scene, object, &deciding);
    found->has_margins = has_bounds(&found->object) && found->frustum.plane_count > 0;
    found->distances = distances_from_eye(&found->object, &found->frustum);
    found->real = (overlap){.depth = (double)NAN};
    if (found->verdict.reason == FCULL_VISIBLE)
        found->real = overlap_of(&found->object.bounds, &found->frustum);
    if (found->verdict.visible) {
        found->contained = containment_of_visible(&found->object, &found->frustum);
        found->pad_to_keep = 0;
        found->obstacle = found->verdict;
    } else {
        found->contained = CONTAINMENT_OUTSIDE;
        find_pad(found);
        if (isfinite(found->start_time))
            raise_pad_for_all_time(found, chosen->scene, object, &view);
    }
    found->sighting = selection_sighting(chosen, camera, sightings, object, found->verdict);
    if (!found->sighting.visible) {
        found->contained = CONTAINMENT_HIDDEN;
        found->verdict.visible = false;
        found->pad_to_keep = HUGE_VAL;
    }
}

containment containment_at_plane(const finding *found, size_t plane)
{
    fcull_frustum alone;
    frustum_init(&alone);
    alone.planes[alone.plane_count++] = found->frustum.planes[plane];
    if (!fcull_judge_object(&found->object.fields, &alone).visible)
        return CONTAINMENT_OUTSIDE;
    return containment_of_visible(&found->object, &alone);
}
