#include <float.h>

#include "base/memory.h"
#include "io/json/elements.h"
#include "scene/object_check.h"

/* The keys of bounds come first, as `bounds` may hold them in the object's place. */
enum {
    MIN,
    MAX,
    CENTER,
    RADIUS,
    HALF_EXTENTS,
    BOUNDS_KEY_COUNT,
    ID = BOUNDS_KEY_COUNT,
    NAME,
    TRANSFORM,
    ASSET,
    WEIGHT,
    LAYERS,
    VECTOR_OVERRUN,
    MIN_DISTANCE,
    MAX_DISTANCE,
    ALWAYS_VISIBLE,
    MATRIX_LAYOUT,
    BOUNDS,
    FIRST_PLACING_KEY,
};

static const char *const KEYS[] = {
    "min", "max", "center", "radius", "half_extents", "id", "name", "transform", "asset", "weight",
    "layers", "padding", "min_distance", "max_distance", "always_visible", "matrix_layout",
    "bounds",
    /* Using these and ignoring them could both be wrong. */
    "position", "matrix", "matrixWorld", "rotation", "scale", "translation", "quaternion",
    "location", "world", "localToWorld", "localToWorldMatrix", "worldMatrix", "orientation",
    "localPosition", "localRotation", "localScale", "eulerAngles", "worldTransform", "modelMatrix"};

enum { PLACING_KEY_COUNT = COUNT_OF(KEYS) - FIRST_PLACING_KEY };

static bool refuse_placing(json_reader *reader, const cJSON *member)
{
    reader->culprit = member;
    return fail(reader->error,
                "\"%.60s\" seems to place the object. If the bounds are local, give the object a "
                "\"transform\"; if they are in world space, move it under \"extras\"",
                member->string);
}

/* To single precision, which is what an engine that writes its box twice has. */
static bool nearly_equal(vec3 a, vec3 b, const aabb *box)
{
    return vec3_max_abs(vec3_sub(a, b)) <= 1e-5 * aabb_max_abs(box);
}

static bool read_centered_box(json_reader *reader, const cJSON *item, const char *what,
                              double half_per_unit, vec3 center, aabb *box)
{
    vec3 size;
    if (!json_numbers(reader, item, what, ENDLESS, 3, size.v))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        if (size.v[axis] < 0)
            return fail(reader->error, "%s must not be negative", what);
        box->min.v[axis] = greater(center.v[axis] - size.v[axis] * half_per_unit, -DBL_MAX);
        box->max.v[axis] = lesser(center.v[axis] + size.v[axis] * half_per_unit, DBL_MAX);
    }
    return true;
}

/* `size` is the box's full extents, or NULL. */
static bool read_volumes(json_reader *reader, const cJSON *const *found, const cJSON *size,
                         object_record *object)
{
    const bool cornered = found[MIN] || found[MAX], centered = found[HALF_EXTENTS] || size;
    vec3 *center = &object->sphere.center;
    if ((found[CENTER] || found[RADIUS] || (centered && !cornered)) &&
        !json_numbers(reader, found[CENTER], "center", FINITE, 3, center->v))
        return false;
    if (found[RADIUS] || (found[CENTER] && !cornered && !centered && !object->kind)) {
        object->kind |= OBJECT_SPHERE;
        if (!json_number(reader, found[RADIUS], "radius", ENDLESS, &object->sphere.radius))
            return false;
    }
    if (!cornered && !centered)
        return true;
    object->kind |= OBJECT_BOX;
    if (cornered && !(json_numbers(reader, found[MIN], "min", ENDLESS, 3, object->box.min.v) &&
                      json_numbers(reader, found[MAX], "max", ENDLESS, 3, object->box.max.v)))
        return false;
    if (cornered && found[CENTER] && !found[RADIUS] &&
        !nearly_equal(*center, aabb_center(&object->box), &object->box))
        return fail(reader->error, "center is not the middle of min and max, and has no radius; "
                                   "to place the box, give a transform");
    if (!centered)
        return true;
    aabb box;
    const vec3 middle = found[CENTER] ? *center : aabb_center(&object->box);
    if (found[HALF_EXTENTS]
            ? !read_centered_box(reader, found[HALF_EXTENTS], "half_extents", 1, middle, &box)
            : !read_centered_box(reader, size, "size", 0.5, middle, &box))
        return false;
    if (!cornered)
        object->box = box;
    return (nearly_equal(box.min, object->box.min, &box) &&
            nearly_equal(box.max, object->box.max, &box)) ||
           fail(reader->error, "two boxes that differ: min and max, and center with its extents");
}

static bool read_bounds(json_reader *reader, const cJSON *const *found, object_record *object)
{
    static const char *const keys[] = {"min", "max", "center", "radius", "half_extents", "size"};
    if (!found[BOUNDS])
        return read_volumes(reader, found, NULL, object);
    for (size_t i = 0; i < BOUNDS_KEY_COUNT; i++) {
        if (found[i])
            return fail(reader->error, "%s stands beside bounds; move it inside", KEYS[i]);
    }
    const cJSON *nested[COUNT_OF(keys)];
    if (!json_members(reader, found[BOUNDS], "bounds", keys, COUNT_OF(keys), nested))
        return false;
    /* A member that was not taken may be the rotation of an oriented box. */
    for (const cJSON *member = found[BOUNDS]->child; member; member = member->next) {
        bool harmless = member->type == cJSON_NULL;
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            harmless |= member == nested[i];
        if (!harmless &&
            (key_is(member->string, KEYS[TRANSFORM]) ||
             key_find(member->string, KEYS + FIRST_PLACING_KEY, PLACING_KEY_COUNT) >= 0))
            return refuse_placing(reader, member);
    }
    return read_volumes(reader, nested, nested[BOUNDS_KEY_COUNT], object);
}

static bool read_trs(json_reader *reader, const cJSON *item, affine *transform)
{
    enum { TRANSLATION, ROTATION, SCALE, KEY_COUNT };
    static const char *const keys[] = {"translation", "rotation", "scale"};
    const cJSON *found[KEY_COUNT];
    /* Any other key here would place the object, so none may be ignored. */
    for (const cJSON *member = item->child; member; member = member->next) {
        reader->culprit = member;
        if (key_find(member->string, keys, KEY_COUNT) < 0 && !key_is(member->string, "extras"))
            return fail(reader->error,
                        "unknown key \"%.60s\" in transform; it takes translation, rotation and "
                        "scale, or is a matrix",
                        member->string);
    }
    vec3 translation = {{0, 0, 0}}, scale = {{1, 1, 1}};
    double rotation[4] = {0, 0, 0, 1};
    if (!json_members(reader, item, "transform", keys, KEY_COUNT, found) ||
        (found[TRANSLATION] &&
         !json_numbers(reader, found[TRANSLATION], "translation", FINITE, 3, translation.v)) ||
        (found[ROTATION] &&
         !json_numbers(reader, found[ROTATION], "rotation (a quaternion)", FINITE, 4, rotation)))
        return false;
    if (vec3_max_abs(vec3_from(rotation)) == 0 && rotation[3] == 0)
        return fail(reader->error, "rotation is a zero quaternion");
    if (cJSON_IsNumber(found[SCALE])) {
        if (!json_number(reader, found[SCALE], "scale", FINITE, &scale.v[0]))
            return false;
        scale.v[1] = scale.v[2] = scale.v[0];
    } else if (found[SCALE] && !json_numbers(reader, found[SCALE], "scale", FINITE, 3, scale.v)) {
        return false;
    }
    *transform = affine_from_trs(translation, rotation, scale);
    return true;
}

static bool read_transform(json_reader *reader, const cJSON *const *found, object_record *object)
{
    const cJSON *item = found[TRANSFORM];
    matrix_layout layout;
    if (!json_layout(reader, found[MATRIX_LAYOUT], &layout))
        return false;
    if (!item)
        return true;
    object->kind |= OBJECT_TRANSFORM;
    if (cJSON_IsObject(item) && !json_is_keyed_matrix(item))
        return read_trs(reader, item, &object->transform);
    double m[16];
    if (!json_matrix(reader, item, "transform", MATRIX_AFFINE, layout, m))
        return false;
    object->transform = affine_from_matrix(m);
    return true;
}

static bool read_properties(json_reader *reader, const cJSON *const *found, object_record *object)
{
    double *const numbers[] = {[VECTOR_OVERRUN] = &object->padding,
                               [WEIGHT] = &object->weight,
                               [MIN_DISTANCE] = &object->min_distance,
                               [MAX_DISTANCE] = &object->max_distance};
    for (size_t key = WEIGHT; key <= MAX_DISTANCE; key++) {
        if (found[key] && numbers[key] &&
            !json_number(reader, found[key], KEYS[key], key == MAX_DISTANCE ? ENDLESS : FINITE,
                         numbers[key]))
            return false;
    }
    if (object->max_distance == DBL_MAX)
        object->max_distance = HUGE_VAL;
    if (found[ALWAYS_VISIBLE]) {
        reader->culprit = found[ALWAYS_VISIBLE];
        if (!cJSON_IsBool(found[ALWAYS_VISIBLE]))
            return fail(reader->error, "always_visible must be true or false");
        object->kind |= cJSON_IsTrue(found[ALWAYS_VISIBLE]) ? OBJECT_ALWAYS_VISIBLE : 0;
    }
    return (!found[LAYERS] || json_layers(reader, found[LAYERS], &object->layers)) &&
           (!found[ASSET] || json_string(reader, found[ASSET], "asset", &object->asset));
}

bool json_read_object(json_reader *reader, object_table *objects)
{
    const cJSON *found[COUNT_OF(KEYS)];
    if (!json_members(reader, reader->tree, "an object", KEYS, COUNT_OF(KEYS), found))
        return false;
    for (size_t key = FIRST_PLACING_KEY; key < COUNT_OF(KEYS); key++) {
        if (found[key])
            return refuse_placing(reader, found[key]);
    }
    object_record object = OBJECT_DEFAULTS;
    char digits[NUMBER_TEXT_SIZE];
    const cJSON *id = found[ID] ? found[ID] : found[NAME];
    if (!read_properties(reader, found, &object) || !read_bounds(reader, found, &object) ||
        !read_transform(reader, found, &object) ||
        (id && !json_name(reader, id, "id", digits, &object.id)))
        return false;
    object.kind |= id && id->type == cJSON_Number ? OBJECT_INTEGER_ID : 0;
    object_note_emptiness(&object);
    reader->culprit = reader->tree;
    return objects_add(objects, &object, reader->error);
}
