/* What programs may ask about a scene's objects. */
#include <assert.h>

#include "scene/scene.h"
#include "scene/verdict.h"

size_t fcull_object_count(const fcull_scene *scene)
{
    return scene->objects.count;
}

/* This and the next read the columns directly, since reports call them for millions of objects. */
void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds)
{
    assert(object < scene->objects.count);
    const object_table *objects = &scene->objects;
    /* An edited object keeps its transform while it is empty, but has no parts to show. */
    const unsigned parts =
        objects->kind[object] & OBJECT_EMPTY ? 0 : objects->kind[object] & OBJECT_PARTS;
    const aabb *box = parts & FCULL_BOX ? &objects->box[object] : &OBJECT_DEFAULTS.box;
    const sphere *ball = parts & FCULL_SPHERE ? &objects->sphere[object] : &OBJECT_DEFAULTS.sphere;
    bounds->parts = parts;
    memcpy(bounds->min, box->min.v, sizeof bounds->min);
    memcpy(bounds->max, box->max.v, sizeof bounds->max);
    memcpy(bounds->center, ball->center.v, sizeof bounds->center);
    bounds->radius = ball->radius;
    static const double identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    if (parts & FCULL_TRANSFORM)
        affine_to_matrix(&objects->transform[object], bounds->transform);
    else
        memcpy(bounds->transform, identity, sizeof identity);
}

static fcull_text text_if_listed(const string_list *list, size_t object)
{
    return list->count ? string_at(list, object) : text_of("");
}

void fcull_scene_get_object(const fcull_scene *scene, size_t object, fcull_object *found)
{
    const object_table *objects = &scene->objects;
    fcull_scene_get_bounds(scene, object, &found->bounds);
    found->always_visible = objects->kind[object] & OBJECT_ALWAYS_VISIBLE;
    found->empty = objects->kind[object] & OBJECT_EMPTY;
    found->removed = objects->kind[object] & OBJECT_REMOVED;
    found->blocker = is_solid_box(objects->kind[object]);
    found->padding = objects->padding ? objects->padding[object] : 0;
    found->added_padding = objects->extra_padding;
    found->weight = object_weight(objects, object);
    found->min_distance = object_min_distance(objects, object);
    found->max_distance = object_max_distance(objects, object);
    found->layers = object_layers(objects, object);
    found->written_id = text_if_listed(&objects->written_ids, object);
    found->written_asset = text_if_listed(&objects->assets, object);
    if (object < scene->replaced_count) { /* its number may have been given out again */
        object_record record;
        scene_get_record(scene, object, &record);
        found->written_id = record.id;
        found->written_asset = record.asset;
    }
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
        .has_animation = scene->timeline.track_count > 0,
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
