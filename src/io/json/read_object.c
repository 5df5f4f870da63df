/* Reads one object of a JSON scene. */
#include <float.h>

#include "io/json/elements.h"
#include "scene/object_check.h"

typedef enum {
    MIN,
    MAX,
    CENTER,
    RADIUS,
    HALF_EXTENTS,
    SIZE,
    ID,
    NAME,
    TRANSFORM,
    ASSET,
    WEIGHT,
    LAYERS,
    PADDING,
    MIN_DISTANCE,
    MAX_DISTANCE,
    ALWAYS_VISIBLE,
    BLOCKER,
    FRUSTUM_CULLED,
    MATRIX_LAYOUT,
    BOUNDS,
    KEY_COUNT,
} object_key;

#define VOLUME_KEYS                                                                                \
    [MIN] = "min", [MAX] = "max", [CENTER] = "center", [RADIUS] = "radius",                        \
    [HALF_EXTENTS] = "half_extents"

static const char *const KEYS[KEY_COUNT] = {
    VOLUME_KEYS,
    [ID] = "id",
    [NAME] = "name",
    [TRANSFORM] = "transform",
    [ASSET] = "asset",
    [WEIGHT] = "weight",
    [LAYERS] = "layers",
    [PADDING] = "padding",
    [MIN_DISTANCE] = "min_distance",
    [MAX_DISTANCE] = "max_distance",
    [ALWAYS_VISIBLE] = "always_visible",
    [BLOCKER] = "blocker",
    [FRUSTUM_CULLED] = "frustumCulled",
    [MATRIX_LAYOUT] = "matrix_layout",
    [BOUNDS] = "bounds",
};

/* What `bounds` may hold. Only there is "size" sure to be a box's. */
static const char *const BOUNDS_KEYS[KEY_COUNT] = {VOLUME_KEYS, [SIZE] = "size"};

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

static bool read_corners(json_reader *reader, const cJSON *const *found, object_record *object)
{
    aabb *box = &object->box;
    if (!json_numbers(reader, found[MIN], "min", ENDLESS, 3, box->min.v) ||
        !json_numbers(reader, found[MAX], "max", ENDLESS, 3, box->max.v))
        return false;
    const bool center_is_the_boxes = found[CENTER] && !found[RADIUS];
    if (center_is_the_boxes && !nearly_equal(object->sphere.center, aabb_center(box), box))
        return fail(reader->error, "center is not the middle of min and max, and has no radius; "
                                   "to place the box, give a transform");
    return true;
}

/* A box by its extents. If the object has corners too, the two must agree. */
static bool read_extents(json_reader *reader, const cJSON *const *found, object_record *object)
{
    const vec3 center = found[CENTER] ? object->sphere.center : aabb_center(&object->box);
    const object_key key = found[HALF_EXTENTS] ? HALF_EXTENTS : SIZE;
    aabb box;
    if (!read_centered_box(reader, found[key], BOUNDS_KEYS[key], key == SIZE ? 0.5 : 1, center,
                           &box))
        return false;
    if (!found[MIN])
        object->box = box;
    if (!nearly_equal(box.min, object->box.min, &box) ||
        !nearly_equal(box.max, object->box.max, &box))
        return fail(reader->error,
                    "two boxes that differ: min and max, and center with its extents");
    return true;
}

static bool read_volumes(json_reader *reader, const cJSON *const *found, object_record *object)
{
    const bool has_corners = found[MIN] || found[MAX];
    const bool has_extents = found[HALF_EXTENTS] || found[SIZE];
    const bool has_box = has_corners || has_extents;
    /* A center alone lacks its radius, unless the object needs no bounds. */
    const bool lone_center = found[CENTER] && !has_box && !(object->kind & OBJECT_ALWAYS_VISIBLE);
    const bool has_sphere = found[RADIUS] || lone_center;
    const bool needs_center = found[CENTER] || has_sphere || (has_extents && !has_corners);
    if (has_sphere)
        object->kind |= OBJECT_SPHERE;
    if (has_box)
        object->kind |= OBJECT_BOX;

    sphere *ball = &object->sphere;
    if (needs_center && !json_numbers(reader, found[CENTER], "center", FINITE, 3, ball->center.v))
        return false;
    if (has_sphere && !json_number(reader, found[RADIUS], "radius", ENDLESS, &ball->radius))
        return false;
    if (has_corners && !read_corners(reader, found, object))
        return false;
    return !has_extents || read_extents(reader, found, object);
}

static bool read_bounds(json_reader *reader, const cJSON *const *found, object_record *object)
{
    if (!found[BOUNDS])
        return read_volumes(reader, found, object);
    for (object_key key = 0; key < KEY_COUNT; key++) {
        if (BOUNDS_KEYS[key] && found[key])
            return fail(reader->error, "%s stands beside bounds; move it inside", KEYS[key]);
    }
    const cJSON *nested[KEY_COUNT];
    return json_members(reader, found[BOUNDS], "bounds", BOUNDS_KEYS, KEY_COUNT, nested) &&
           read_volumes(reader, nested, object);
}

/* One number, or one for each axis. */
static bool read_scale(json_reader *reader, const cJSON *item, vec3 *scale)
{
    if (!cJSON_IsNumber(item))
        return json_numbers(reader, item, "scale", FINITE, 3, scale->v);
    double factor = 1;
    const bool ok = json_number(reader, item, "scale", FINITE, &factor);
    *scale = (vec3){{factor, factor, factor}};
    return ok;
}

static bool read_trs(json_reader *reader, const cJSON *item, affine *transform)
{
    enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };
    static const char *const keys[] = {"translation", "rotation", "scale"};
    const cJSON *found[PART_COUNT];
    /* Any other key here would place the object, so none may be ignored. */
    for (const cJSON *member = item->child; member; member = member->next) {
        reader->culprit = member;
        if (key_find(member->string, keys, PART_COUNT) < 0 && !key_is(member->string, "extras"))
            return fail(reader->error,
                        "unknown key \"%.60s\" in transform; it takes translation, rotation and "
                        "scale, or is a matrix",
                        member->string);
    }
    vec3 translation = {{0, 0, 0}}, scale = {{1, 1, 1}};
    double rotation[4] = {0, 0, 0, 1};
    if (!json_members(reader, item, "transform", keys, PART_COUNT, found))
        return false;
    if (found[TRANSLATION] &&
        !json_numbers(reader, found[TRANSLATION], "translation", FINITE, 3, translation.v))
        return false;
    if (found[ROTATION] &&
        !json_numbers(reader, found[ROTATION], "rotation (a quaternion)", FINITE, 4, rotation))
        return false;
    if (vec3_max_abs(vec3_from(rotation)) == 0 && rotation[3] == 0)
        return fail(reader->error, "rotation is a zero quaternion");
    if (found[SCALE] && !read_scale(reader, found[SCALE], &scale))
        return false;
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

/* This and the next leave the result as it is if the object lacks the key. */
static bool read_number(json_reader *reader, const cJSON *const *found, object_key key,
                        number_range range, double *number)
{
    return !found[key] || json_number(reader, found[key], KEYS[key], range, number);
}

static bool read_flag(json_reader *reader, const cJSON *const *found, object_key key, bool *flag)
{
    return !found[key] || json_flag(reader, found[key], KEYS[key], flag);
}

static bool read_properties(json_reader *reader, const cJSON *const *found, object_record *object)
{
    bool always_visible = false, frustum_culled = true;
    if (!read_number(reader, found, WEIGHT, FINITE, &object->weight) ||
        !read_number(reader, found, PADDING, FINITE, &object->padding) ||
        !read_number(reader, found, MIN_DISTANCE, FINITE, &object->min_distance) ||
        !read_number(reader, found, MAX_DISTANCE, ENDLESS, &object->max_distance) ||
        !read_flag(reader, found, ALWAYS_VISIBLE, &always_visible) ||
        !read_flag(reader, found, FRUSTUM_CULLED, &frustum_culled))
        return false;
    if (object->max_distance == DBL_MAX)
        object->max_distance = HUGE_VAL;
    if (always_visible || !frustum_culled)
        object->kind |= OBJECT_ALWAYS_VISIBLE;
    if (found[LAYERS] && !json_layers(reader, found[LAYERS], &object->layers))
        return false;
    return !found[ASSET] || json_string(reader, found[ASSET], "asset", &object->asset);
}

/* Call it once the bounds are read. */
static bool read_blocker(json_reader *reader, const cJSON *const *found, object_record *object)
{
    bool blocker = false;
    if (!read_flag(reader, found, BLOCKER, &blocker))
        return false;
    if (blocker && !(object->kind & OBJECT_BOX))
        return fail(reader->error, "a blocker needs a box, which is what is taken to be solid");
    if (blocker)
        object->kind |= OBJECT_BLOCKER;
    return true;
}

bool json_read_object(json_reader *reader, object_table *objects)
{
    const cJSON *found[KEY_COUNT];
    if (!json_members(reader, reader->tree, "an object", KEYS, KEY_COUNT, found))
        return false;
    object_record object = OBJECT_DEFAULTS;
    char digits[NUMBER_TEXT_SIZE];
    const cJSON *id = found[ID] ? found[ID] : found[NAME];
    if (!read_properties(reader, found, &object) || !read_bounds(reader, found, &object) ||
        !read_transform(reader, found, &object) || !read_blocker(reader, found, &object))
        return false;
    if (id && !json_name(reader, id, "id", digits, &object.id))
        return false;
    if (id && id->type == cJSON_Number)
        object.kind |= OBJECT_INTEGER_ID;
    object_note_emptiness(&object);
    reader->culprit = reader->tree;
    return objects_add(objects, &object, reader->error);
}
