#include "io/json/camera_keys.h"

#include "base/memory.h"

#define AT(member) offsetof(written_camera, member)
#define PERSPECTIVE CAMERA_BIT(CAMERA_PERSPECTIVE)
#define ORTHOGRAPHIC CAMERA_BIT(CAMERA_ORTHOGRAPHIC)
#define REGION CAMERA_BIT(CAMERA_REGION)

const camera_key CAMERA_KEYS[CAMERA_FIELD_COUNT] = {
    [CAMERA_NAME] = {"name", VALUE_NAME, AT(name), 0},
    [CAMERA_GROUP] = {"group", VALUE_NAME, AT(group), 0},
    [CAMERA_UNUSABLE] = {"unusable", VALUE_NAME, AT(unusable), 0},
    [CAMERA_PLANES] = {"planes", VALUE_PLANES, 0, 0},
    [CAMERA_VIEW_PROJECTION] = {"view_projection", VALUE_PROJECTION, AT(projection), 0},
    [CAMERA_PROJECTION] = {"projection", VALUE_PROJECTION, AT(projection), 0},
    [CAMERA_PERSPECTIVE] = {"perspective", VALUE_NESTED, 0, 0},
    [CAMERA_ORTHOGRAPHIC] = {"orthographic", VALUE_NESTED, 0, 0},
    [CAMERA_REGION] = {"region", VALUE_NESTED, 0, 0},
    [CAMERA_CASTERS_FOR] = {"casters_for", VALUE_NAME, AT(casters_for), 0},
    [CAMERA_VIEW] = {"view", VALUE_POSE, AT(pose), 0},
    [CAMERA_WORLD] = {"world", VALUE_POSE, AT(pose), 0},
    [CAMERA_POSITION] = {"position", VALUE_POINT, AT(position), 0},
    [CAMERA_PATH] = {"path", VALUE_PATH, 0, 0},
    [CAMERA_PLANE_ROLES] = {"plane_roles", VALUE_PLANE_ROLES, 0, 0},
    [CAMERA_TARGET] = {"target", VALUE_POINT, AT(target), 0},
    [CAMERA_STEPS] = {"steps", VALUE_COUNT, AT(steps), 0},
    [CAMERA_FORWARD] = {"forward", VALUE_DIRECTION, AT(forward), 0},
    [CAMERA_UP] = {"up", VALUE_DIRECTION, AT(up), 0},
    [CAMERA_DEPTH_RANGE] = {"depth_range", VALUE_DEPTH_RANGE, AT(depth_range), 0},
    [CAMERA_LIGHT_DIRECTION] = {"light_direction", VALUE_DIRECTION, AT(light), 0},
    [CAMERA_LIGHT_POSITION] = {"light_position", VALUE_POINT, AT(light), 0},
    [CAMERA_EYE] = {"eye", VALUE_POINT, AT(eye), 0},
    [CAMERA_EYE_RADIUS] = {"eye_radius", VALUE_LIMIT, AT(eye_radius), 0},
    [CAMERA_MAX_DISTANCE] = {"max_distance", VALUE_LIMIT, AT(max_distance), 0},
    [CAMERA_LAYERS] = {"layers", VALUE_LAYERS, AT(layers), 0},
    [CAMERA_OVERSCAN] = {"overscan_percent", VALUE_NUMBER, AT(overscan_percent), 0},
    [CAMERA_FOV_Y] = {"fov_y_degrees", VALUE_NUMBER, AT(fov_degrees), PERSPECTIVE},
    [CAMERA_FOV_X] = {"fov_x_degrees", VALUE_NUMBER, AT(fov_degrees), PERSPECTIVE},
    [CAMERA_ASPECT] = {"aspect", VALUE_NUMBER, AT(aspect), PERSPECTIVE},
    [CAMERA_WIDTH] = {"width", VALUE_NUMBER, AT(width), ORTHOGRAPHIC},
    [CAMERA_HEIGHT] = {"height", VALUE_NUMBER, AT(height), ORTHOGRAPHIC},
    [CAMERA_NEAR] = {"near", VALUE_NUMBER, AT(near), PERSPECTIVE | ORTHOGRAPHIC},
    [CAMERA_FAR] = {"far", VALUE_LIMIT, AT(far), PERSPECTIVE | ORTHOGRAPHIC},
    [CAMERA_SHIFT] = {"shift", VALUE_PAIR, AT(shift), PERSPECTIVE | ORTHOGRAPHIC},
    [CAMERA_REGION_MIN] = {"min", VALUE_POINT, AT(region.min), REGION},
    [CAMERA_REGION_MAX] = {"max", VALUE_POINT, AT(region.max), REGION},
};

/* A key that would change what a camera sees, but is not read. */
typedef struct {
    const char *key;
    double harmless; /* the value with which it changes nothing; NAN if there is none */
} unread_key;

static bool is_harmless(const cJSON *value, double harmless)
{
    if (cJSON_IsNull(value))
        return true;
    if (!value->child)
        return cJSON_GetNumberValue(value) == harmless;
    for (const cJSON *part = value->child; part; part = part->next) {
        if (cJSON_GetNumberValue(part) != harmless)
            return false;
    }
    return true;
}

/* Fails with `advice` if a JSON object has one of the keys, with a value that would matter. */
static bool refuse_keys(json_reader *reader, const cJSON *object, const unread_key *keys,
                        size_t count, const char *advice)
{
    if (!cJSON_IsObject(object))
        return true;
    for (const cJSON *member = object->child; member; member = member->next) {
        for (size_t i = 0; i < count; i++) {
            if (key_is(member->string, keys[i].key) && !is_harmless(member, keys[i].harmless)) {
                reader->culprit = member;
                return fail(reader->error, "\"%.60s\" %s", member->string, advice);
            }
        }
    }
    return true;
}

/* Other tools' ways to move or scale a lens's picture. Their units depend on the sensor and how it
 * is fitted, so none of them is another spelling of `shift`. */
static bool refuse_lens_keys(json_reader *reader, const cJSON *object)
{
    static const unread_key offsets[] = {
        {"shift_x", 0},     {"shift_y", 0},           {"lens_shift", 0}, {"film_offset", 0},
        {"view_offset", 0}, {"principal_point", NAN}, {"cx", NAN},       {"cy", NAN},
    };
    static const unread_key zoom[] = {{"zoom", 1}};
    return refuse_keys(reader, object, offsets, COUNT_OF(offsets),
                       "is not read; give the lens \"shift\": [x, y], in shares of the picture's "
                       "own width and height, or give a projection matrix") &&
           refuse_keys(reader, object, zoom, COUNT_OF(zoom),
                       "is not read; give the zoomed field of view or size");
}

bool refuse_keys_near_lens(json_reader *reader, const cJSON *camera, const cJSON *lens)
{
    static const unread_key shift[] = {{"shift", 0}};
    return refuse_lens_keys(reader, lens) && refuse_lens_keys(reader, camera) &&
           refuse_keys(reader, camera, shift, COUNT_OF(shift),
                       "belongs inside perspective or orthographic");
}

#define WAYPOINT_ADVICE                                                                            \
    "to bank or zoom, give the path as a list of waypoints, each with its own up or fov_y_degrees"

bool refuse_waypoint_keys(json_reader *reader, const cJSON *object)
{
    static const unread_key keys[] = {
        {"ups", NAN},           {"roll", 0},           {"rolls", 0},
        {"fov", NAN},           {"fovs", NAN},         {"fov_y", NAN},
        {"fov_x", NAN},         {"yfov", NAN},         {"fov_degrees", NAN},
        {"field_of_view", NAN}, {"focal_length", NAN}, {"zoom", 1},
        {"perspective", NAN},   {"orthographic", NAN}, {"projection", NAN},
    };
    return refuse_keys(reader, object, keys, COUNT_OF(keys), "is not read; " WAYPOINT_ADVICE);
}

bool refuse_path_keys(json_reader *reader, const cJSON *object)
{
    static const unread_key keys[] = {{"up", NAN}, {"fov_y_degrees", NAN}, {"fov_x_degrees", NAN}};
    return refuse_keys(reader, object, keys, COUNT_OF(keys),
                       "is not read here; " WAYPOINT_ADVICE) &&
           refuse_waypoint_keys(reader, object);
}
