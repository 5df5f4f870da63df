/* What programs may ask about a scene's objects. */
#include <assert.h>

#include "scene/scene.h"
#include "scene/verdict.h"

size_t fcull_object_count(const fcull_scene *scene)
{
    return scene->objects.count;
}

static void bounds_of_record(const object_record *record, fcull_bounds *bounds)
{
    bounds->parts = record->kind & OBJECT_PARTS;
    memcpy(bounds->min, record->box.min.v, sizeof bounds->min);
    memcpy(bounds->max, record->box.max.v, sizeof bounds->max);
    memcpy(bounds->center, record->sphere.center.v, sizeof bounds->center);
    bounds->radius = record->sphere.radius;
    const affine transform =
        bounds->parts & FCULL_TRANSFORM ? record->transform : affine_identity();
    affine_to_matrix(&transform, bounds->transform);
}

void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds)
{
    object_record record;
    scene_get_record(scene, object, &record);
    bounds_of_record(&record, bounds);
}

void fcull_scene_get_object(const fcull_scene *scene, size_t object, fcull_object *found)
{
    object_record record;
    scene_get_record(scene, object, &record);
    bounds_of_record(&record, &found->bounds);
    found->always_visible = record.kind & OBJECT_ALWAYS_VISIBLE;
    found->empty = record.kind & OBJECT_EMPTY;
    found->removed = record.kind & OBJECT_REMOVED;
    found->padding = record.padding;
    found->added_padding = scene->objects.extra_padding;
    found->weight = record.weight;
    found->min_distance = record.min_distance;
    found->max_distance = object_max_distance(&scene->objects, object);
    found->layers = record.layers;
    found->written_id = record.id;
}

double fcull_total_weight(const fcull_scene *scene, const uint32_t *objects, size_t count)
{
    const double *weights = scene->objects.weight;
    if (!weights)
        return (double)count;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[objects[i]];
    return total;
}

fcull_scene_info fcull_scene_describe(const fcull_scene *scene)
{
    const object_table *objects = &scene->objects;
    fcull_scene_info info = {
        .has_assets = objects->assets.count || scene->has_repeated_ids || scene->replaced_count,
        .has_weights = objects->weight != NULL,
    };
    memcpy(info.up, scene->up.v, sizeof info.up);
    if (objects->count && !scene->replaced_count) {
        info.id_bytes = scene_ids(scene)->bytes;
        info.id_offsets = scene_ids(scene)->offsets;
    }
    return info;
}

fcull_verdict fcull_judge(const fcull_scene *scene, size_t object, const fcull_frustum *frustum)
{
    assert(object < scene->objects.count);
    return verdict_of(&scene->objects, object, frustum);
}

fcull_verdict fcull_judge_object(const fcull_object *object, const fcull_frustum *frustum)
{
    object_record record = {.padding = object->padding + object->added_padding,
                            .min_distance = object->min_distance,
                            .max_distance = object->max_distance,
                            .layers = object->layers};
    object_take_bounds(&record, &object->bounds);
    if (object->always_visible)
        record.kind |= OBJECT_ALWAYS_VISIBLE;
    if (!(record.kind & OBJECT_VOLUMES))
        record.kind |= OBJECT_EMPTY;
    const object_table row = objects_of_record(&record);
    return verdict_of(&row, 0, frustum);
}

const char *fcull_reason_text(fcull_reason reason)
{
    static const char *const texts[] = {
        [FCULL_VISIBLE] = "no plane or rule excludes it",
        [FCULL_ALWAYS_VISIBLE] = "it is always visible",
        [FCULL_NO_SHARED_LAYER] = "it shares no layer with the camera",
        [FCULL_EMPTY] = "its bounds are empty",
        [FCULL_BOX_OUTSIDE] = "its box is outside a plane",
        [FCULL_SPHERE_OUTSIDE] = "its sphere is outside a plane",
        [FCULL_BEYOND_CAMERA_DISTANCE] = "it is beyond the camera's max_distance",
        [FCULL_UNDER_MIN_DISTANCE] = "it is nearer than its min_distance",
        [FCULL_PAST_MAX_DISTANCE] = "it is past its max_distance",
    };
    return texts[reason];
}
