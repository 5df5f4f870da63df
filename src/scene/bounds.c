/* Scenes that a program makes and changes through fcull_bounds. */
#include <assert.h>

#include "base/error.h"
#include "scene/object_check.h"
#include "scene/scene.h"

static bool take_bounds(object_record *object, const fcull_bounds *bounds, fcull_error *error)
{
    if (bounds->parts & ~(unsigned)OBJECT_PARTS)
        return fail(error, "parts has unknown bits");
    object->kind =
        (uint8_t)((object->kind & ~(unsigned)(OBJECT_PARTS | OBJECT_EMPTY)) | bounds->parts);
    if (bounds->parts & FCULL_BOX)
        object->box = (aabb){vec3_from(bounds->min), vec3_from(bounds->max)};
    if (bounds->parts & FCULL_SPHERE)
        object->sphere = (sphere){vec3_from(bounds->center), bounds->radius};
    if (bounds->parts & FCULL_TRANSFORM) {
        if (!matrix_is_affine(bounds->transform))
            return fail(error, "the transform is projective or transposed");
        object->transform = affine_from_matrix(bounds->transform);
    }
    object_note_emptiness(object);
    return true;
}

static bool add_all(fcull_scene *scene, const fcull_bounds *bounds, size_t count,
                    fcull_error *error)
{
    if (!objects_reserve(&scene->objects, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        object_record object = OBJECT_DEFAULTS;
        if (!take_bounds(&object, &bounds[i], error) ||
            !objects_add(&scene->objects, &object, error))
            return fail_within(error, "object %zu", i);
    }
    return scene_finish(scene, &(fcull_load_options){0}, error);
}

fcull_scene *fcull_scene_create(const fcull_bounds *bounds, size_t count, fcull_error *error)
{
    fcull_scene *scene = scene_create(error);
    if (scene && add_all(scene, bounds, count, error))
        return scene;
    fcull_scene_free(scene);
    return NULL;
}

bool fcull_scene_set_bounds(fcull_scene *scene, size_t object, const fcull_bounds *bounds,
                            fcull_error *error)
{
    assert(object < scene->objects.count);
    object_record record;
    objects_get(&scene->objects, object, &record);
    return (take_bounds(&record, bounds, error) &&
            objects_set(&scene->objects, object, &record, error)) ||
           fail_within(error, "object %zu", object);
}

void fcull_scene_get_bounds(const fcull_scene *scene, size_t object, fcull_bounds *bounds)
{
    assert(object < scene->objects.count);
    object_record record;
    objects_get(&scene->objects, object, &record);
    *bounds = (fcull_bounds){.parts = record.kind & OBJECT_PARTS, .radius = record.sphere.radius};
    memcpy(bounds->min, record.box.min.v, sizeof bounds->min);
    memcpy(bounds->max, record.box.max.v, sizeof bounds->max);
    memcpy(bounds->center, record.sphere.center.v, sizeof bounds->center);
    if (!(record.kind & OBJECT_TRANSFORM))
        record.transform = affine_identity();
    affine_to_matrix(&record.transform, bounds->transform);
}
