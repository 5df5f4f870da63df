/* Reads one camera of a JSON scene. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "camera/axes.h"
#include "io/json/camera_keys.h"
#include "io/json/elements.h"

/* The keys that make an element a camera. */
static const char *const FORM_KEYS[] = {"planes",      "view_projection", "projection",
                                        "perspective", "orthographic",    "region",
                                        "casters_for"};

bool json_is_camera_key(const char *key, int value_start)
{
    /* An object may have a "region" that is a word, so most forms must be lists or objects. */
    if (value_start == '[' || value_start == '{')
        return key_find(key, FORM_KEYS, COUNT_OF(FORM_KEYS)) >= 0;
    /* Rows that come from a table have null in the columns that they do not use. */
    const bool is_null = value_start == 'n';
    return !is_null && key_is(key, CAMERA_KEYS[CAMERA_CASTERS_FOR].name);
}

const char *json_near_camera_key(const char *key)
{
    return key_near_miss(key, FORM_KEYS, COUNT_OF(FORM_KEYS));
}

/* [a, b, c, d], or {"normal", "constant"}. */
static bool read_plane(json_reader *reader, const cJSON *item, double plane[4])
{
    static const char *const keys[] = {"normal", "constant"};
    if (!cJSON_IsObject(item))
        return json_numbers(reader, item, "a plane", FINITE, 4, plane);
    if (json_member(item, "w")) {
        reader->culprit = item;
        return fail(
            reader->error,
            "a plane keyed x, y, z, w is ambiguous, since engines differ on its signs; write "
            "[x, y, z, w] if its normal points inward and w is added, or [-x, -y, -z, w] "
            "for one of Unreal's frustum planes");
    }
    const cJSON *found[COUNT_OF(keys)];
    return json_members(reader, item, "a plane", keys, COUNT_OF(keys), found) &&
           json_numbers(reader, found[0], "a plane's normal", FINITE, 3, plane) &&
           json_number(reader, found[1], "a plane's constant", FINITE, &plane[3]);
}

static bool read_planes(json_reader *reader, const cJSON *list, written_camera *written)
{
    const int count = cJSON_IsArray(list) ? cJSON_GetArraySize(list) : 0;
    if (count < 1 || count > FCULL_MAX_PLANES)
        return fail(reader->error, "planes needs a list of 1 to %d planes", FCULL_MAX_PLANES);
    written->planes = allocate_zeroed((size_t)count, 4 * sizeof *written->planes);
    if (!written->planes)
        return fail_memory(reader->error);
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!read_plane(reader, item, &written->planes[4 * written->plane_count++]))
            return false;
    }
    return true;
}

static bool read_plane_roles(json_reader *reader, const cJSON *list, written_camera *written)
{
    const char *words[PLANE_ROLE_COUNT];
    for (int role = 0; role < PLANE_ROLE_COUNT; role++)
        words[role] = plane_role_word((fcull_plane_role)role);
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) > FCULL_MAX_PLANES)
        return fail(reader->error, "plane_roles needs one entry for each plane");
    for (const cJSON *item = list->child; item; item = item->next) {
        const int role =
            cJSON_IsString(item) ? key_find(item->valuestring, words, PLANE_ROLE_COUNT) : -1;
        if (role < 0)
            return fail(reader->error,
                        "a plane's role is left, right, bottom, top, near, far or other");
        written->plane_roles[written->plane_role_count++] = (uint8_t)role;
    }
    return true;
}

static bool make_room_for_path(json_reader *reader, const cJSON *positions, const cJSON *targets,
                               written_camera *written)
{
    const int count = cJSON_IsArray(positions) ? cJSON_GetArraySize(positions) : 0;
    if (count < 2 || !cJSON_IsArray(targets) || cJSON_GetArraySize(targets) != count)
        return fail(reader->error, "path needs two or more points, each with position and target");
    written->path = allocate_zeroed((size_t)count, sizeof *written->path);
    return written->path || fail_memory(reader->error);
}

static bool add_waypoint(json_reader *reader, const cJSON *position, const cJSON *target,
                         written_camera *written)
{
    waypoint *point = &written->path[written->waypoint_count];
    if (!json_numbers(reader, position, "position", FINITE, 3, point->position.v) ||
        !json_numbers(reader, target, "target", FINITE, 3, point->target.v))
        return fail_within(reader->error, "path[%zu]", written->waypoint_count);
    written->waypoint_count++;
    return true;
}

/* Reads the keys with which a waypoint banks and zooms. Each may be NULL. */
static bool read_bank_and_zoom(json_reader *reader, const cJSON *up, const cJSON *fov_y,
                               const cJSON *fov_x, written_camera *written)
{
    waypoint *point = &written->path[written->waypoint_count - 1];
    if (up && !json_direction(reader, up, "up", &point->up))
        return false;
    if ((fov_y && !camera_has(written, CAMERA_FOV_Y)) ||
        (fov_x && !camera_has(written, CAMERA_FOV_X))) {
        reader->culprit = fov_y ? fov_y : fov_x;
        return fail(reader->error, "a waypoint's field of view must replace one of the same key in "
                                   "the camera's perspective");
    }
    const cJSON *fov = fov_y ? fov_y : fov_x;
    if (!fov)
        return true;
    if (!json_number(reader, fov, "the field of view", FINITE, &point->fov_degrees))
        return false;
    if (point->fov_degrees == 0)
        return fail(reader->error, "the field of view must be between 0 and 180 degrees");
    return true;
}

/* [{"position", "target"}, ...] */
static bool read_waypoint_list(json_reader *reader, const cJSON *list, written_camera *written)
{
    static const char *const keys[] = {"position", "target", "up", "fov_y_degrees",
                                       "fov_x_degrees"};
    if (!make_room_for_path(reader, list, list, written))
        return false;
    for (const cJSON *point = list->child; point; point = point->next) {
        const cJSON *found[COUNT_OF(keys)];
        if (!json_members(reader, point, "a point of path", keys, COUNT_OF(keys), found))
            return fail_within(reader->error, "path[%zu]", written->waypoint_count);
        if (!add_waypoint(reader, found[0], found[1], written))
            return false;
        if (!read_bank_and_zoom(reader, found[2], found[3], found[4], written))
            return fail_within(reader->error, "path[%zu]", written->waypoint_count - 1);
    }
    return true;
}

/* {"positions": [...], "targets": [...]} */
static bool read_waypoint_columns(json_reader *reader, const cJSON *object, written_camera *written)
{
    static const char *const keys[] = {"positions", "targets"};
    const cJSON *lists[COUNT_OF(keys)];
    if (!json_members(reader, object, "path", keys, COUNT_OF(keys), lists) ||
        !make_room_for_path(reader, lists[0], lists[1], written))
        return false;
    const cJSON *position = lists[0]->child, *target = lists[1]->child;
    for (; position; position = position->next, target = target->next) {
        if (!add_waypoint(reader, position, target, written))
            return false;
    }
    return true;
}

static bool read_name(json_reader *reader, const cJSON *item, const char *what, char **copy)
{
    char digits[NUMBER_TEXT_SIZE];
    fcull_text name;
    if (!json_name(reader, item, what, digits, &name))
        return false;
    *copy = text_copy(name);
    return *copy || fail_memory(reader->error);
}

static bool read_count(json_reader *reader, const cJSON *item, const char *what, uint32_t *count)
{
    const double value = cJSON_GetNumberValue(item);
    if (!(value >= 1 && value <= FCULL_MAX_CAMERAS && value == floor(value)))
        return fail(reader->error, "%s needs a whole number from 1 to the limit of %d", what,
                    FCULL_MAX_CAMERAS);
    *count = (uint32_t)value;
    return true;
}

/* Reads the camera itself if `holder` is 0, and otherwise the nested field with that bit. */
static bool read_fields(json_reader *reader, const cJSON *object, uint64_t holder,
                        written_camera *written);

static bool read_field(json_reader *reader, const cJSON *item, camera_field field,
                       matrix_layout layout, written_camera *written)
{
    const char *what = CAMERA_KEYS[field].name;
    void *member = (char *)written + CAMERA_KEYS[field].offset;
    reader->culprit = item;
    switch (CAMERA_KEYS[field].value) {
    case VALUE_NAME:
        return read_name(reader, item, what, member);
    case VALUE_NUMBER:
        return json_number(reader, item, what, FINITE, member);
    case VALUE_LIMIT:
        return json_number(reader, item, what, ENDLESS, member);
    case VALUE_COUNT:
        return read_count(reader, item, what, member);
    case VALUE_LAYERS:
        return json_layers(reader, item, member);
    case VALUE_PAIR:
        return json_numbers(reader, item, what, FINITE, 2, member);
    case VALUE_POINT:
        return json_numbers(reader, item, what, FINITE, 3, member);
    case VALUE_DIRECTION:
        return json_direction(reader, item, what, member);
    case VALUE_DEPTH_RANGE:
        return json_depth_range(reader, item, member);
    case VALUE_POSE:
        return json_matrix(reader, item, what, MATRIX_AFFINE, layout, member);
    case VALUE_PROJECTION:
        return json_matrix(reader, item, what,
                           field == CAMERA_PROJECTION ? MATRIX_PROJECTION : MATRIX_VIEW_PROJECTION,
                           layout, member);
    case VALUE_PLANES:
        return read_planes(reader, item, written);
    case VALUE_PLANE_ROLES:
        return read_plane_roles(reader, item, written);
    case VALUE_PATH:
        if (cJSON_IsObject(item))
            return read_waypoint_columns(reader, item, written);
        return read_waypoint_list(reader, item, written);
    case VALUE_NESTED:
        break;
    }
    return read_fields(reader, item, CAMERA_BIT(field), written);
}

static bool read_fields(json_reader *reader, const cJSON *object, uint64_t holder,
                        written_camera *written)
{
    /* A camera may have these two keys beside its fields. */
    enum { ID = CAMERA_FIELD_COUNT, LAYOUT, KEY_COUNT };
    const char *names[KEY_COUNT] = {NULL};
    const cJSON *found[KEY_COUNT];
    for (camera_field field = 0; field < CAMERA_FIELD_COUNT; field++)
        names[field] = camera_key_is_in(field, holder) ? CAMERA_KEYS[field].name : NULL;
    if (!holder) {
        names[ID] = "id";
        names[LAYOUT] = "matrix_layout";
    }
    matrix_layout layout;
    if (!json_members(reader, object, holder ? object->string : "a camera", names, KEY_COUNT,
                      found) ||
        !json_layout(reader, found[LAYOUT], &layout))
        return false;
    /* three.js keeps both, and each is the other's inverse. */
    if (found[CAMERA_VIEW] && found[CAMERA_WORLD] &&
        key_is(found[CAMERA_VIEW]->string, "matrixWorldInverse"))
        found[CAMERA_WORLD] = NULL;
    if (found[ID])
        found[CAMERA_NAME] = found[ID];
    written->integer_name |= cJSON_IsNumber(found[CAMERA_NAME]) != 0;
    for (camera_field field = 0; field < CAMERA_FIELD_COUNT; field++) {
        if (!found[field])
            continue;
        written->given |= CAMERA_BIT(field);
        if (!read_field(reader, found[field], field, layout, written))
            return false;
    }
    return true;
}

/* Unity and Unreal each have matrices of two kinds, with different axes. Returns the advice for a
 * camera whose matrix is in their spelling and does not say which kind it is, or NULL. */
static const char *missing_forward(const cJSON *pose, const written_camera *written)
{
    if (camera_has(written, CAMERA_FORWARD))
        return NULL;
    if (camera_has(written, CAMERA_WORLD) && json_is_unity_matrix(pose))
        return "Unity has two kinds of world matrix, so state \"forward\": \"+z\" for "
               "transform.localToWorldMatrix, \"-z\" for camera.cameraToWorldMatrix";
    const bool is_view_of_projection =
        camera_has(written, CAMERA_VIEW) && camera_has(written, CAMERA_PROJECTION);
    if (json_is_unreal_matrix(pose) && !is_view_of_projection)
        return "Unreal has two kinds of camera matrix, so state \"forward\": \"+x\" for an "
               "actor's or component's transform, \"+z\" for a view matrix or its inverse";
    return NULL;
}

/* A file's `forward` is mostly meant for its world matrices, while an engine's view matrix has the
 * axes of its projection already. So where the two disagree, the view's spelling must decide. */
static bool settle_forward_of_file(json_reader *reader, const cJSON *view, written_camera *written)
{
    if (!camera_turns_projection(written) || camera_has_vision_axes(written))
        return true;
    if (json_is_unity_matrix(view) || json_is_unreal_matrix(view) ||
        key_is(view->string, "worldToCameraMatrix")) {
        written->given &= ~CAMERA_BIT(CAMERA_FORWARD);
        return true;
    }
    return camera_mark_unusable(
        written,
        "the file's forward and up are not the axes that the projection works in, and view may "
        "have either; state on the camera itself the forward and up that view has",
        reader->error);
}

/* `convert` in version 0.1.0 copied a file's `forward` to every camera, also beside a view and a
 * projection, where it had no effect. Obeying that copy would turn a Unity camera backward. Such
 * files, JSON or binary, are known by their layout and by an axis that is written as a vector. */
static bool was_copied_by_first_convert(const json_reader *reader, const cJSON *forward,
                                        const written_camera *written)
{
    static const char OPENING[] = "\"cameras\":[\n{", KEY[] = "],\"forward\":";
    enum { LONGEST_OPENING = 128 }; /* with the file's `up` before it */
    if (!cJSON_IsArray(forward) || !json_axis_name(written->forward) ||
        !camera_turns_projection(written) || camera_has_vision_axes(written))
        return false;
    const json_cursor value = json_place_of(reader, forward);
    const size_t before = (size_t)(value.at - value.begin);
    const size_t searched = min_size(before, LONGEST_OPENING);
    return memmem(value.begin, searched, OPENING, strlen(OPENING)) &&
           memcmp(value.at - strlen(KEY), KEY, strlen(KEY)) == 0;
}

/* Settles the axes of a camera's matrix, where an engine's spelling has a bearing on them. */
static bool settle_axes(json_reader *reader, written_camera *written)
{
    const bool has_view = camera_has(written, CAMERA_VIEW);
    if (!camera_needs_pose(written) || !(has_view || camera_has(written, CAMERA_WORLD)))
        return true;
    const cJSON *pose = json_member(reader->tree, has_view ? "view" : "world");
    const char *advice = missing_forward(pose, written);
    if (advice)
        return camera_mark_unusable(written, advice, reader->error);
    /* An Unreal actor's up is +Z, where the default is +Y. */
    if (json_is_unreal_matrix(pose) && written->forward.v[0] > 0 &&
        !camera_has(written, CAMERA_UP)) {
        written->given |= CAMERA_BIT(CAMERA_UP);
        written->up = (vec3){{0, 0, 1}};
    }
    if (!has_view || !camera_has(written, CAMERA_PROJECTION) ||
        !camera_has(written, CAMERA_FORWARD))
        return true;
    const cJSON *own_forward = json_member(reader->tree, "forward");
    if (!own_forward || cJSON_IsNull(own_forward))
        return settle_forward_of_file(reader, pose, written);
    if (was_copied_by_first_convert(reader, own_forward, written))
        written->given &= ~CAMERA_BIT(CAMERA_FORWARD);
    return true;
}

static bool note_source(json_reader *reader, size_t line, written_camera *written)
{
    char source[sizeof reader->error->message];
    snprintf(source, sizeof source, "%s:%zu", reader->element.name, line);
    written->source = text_copy(text_of(source));
    return written->source || fail_memory(reader->error);
}

bool json_read_camera(json_reader *reader, const written_camera *defaults, size_t line,
                      fcull_scene *scene)
{
    written_camera written = *defaults;
    if (!read_fields(reader, reader->tree, 0, &written) || !settle_axes(reader, &written) ||
        !note_source(reader, line, &written)) {
        camera_free(&written);
        return false;
    }
    reader->culprit = reader->tree;
    return scene_add_camera(scene, &written, reader->error);
}
