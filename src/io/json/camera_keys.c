#include "io/json/camera_keys.h"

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
