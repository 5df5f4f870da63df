#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "io/json/camera_keys.h"
#include "io/json/elements.h"

enum { FORM_COUNT = CAMERA_VIEW - CAMERA_PLANES };

static const char *const *form_keys(const char *names[FORM_COUNT])
{
    for (size_t i = 0; i < FORM_COUNT; i++)
        names[i] = CAMERA_KEYS[CAMERA_PLANES + i].name;
    return names;
}

/* An object may have a "region" that is a word, and a table's rows have null in unused columns. */
bool json_is_camera_key(const char *key, int value_start)
{
    const char *names[FORM_COUNT];
    if (value_start == '[' || value_start == '{')
        return key_find(key, form_keys(names), FORM_COUNT) >= 0;
    return value_start != 'n' && key_is(key, CAMERA_KEYS[CAMERA_CASTERS_FOR].name);
}

const char *json_near_camera_key(const char *key)
{
    const char *names[FORM_COUNT];
    return key_near_miss(key, form_keys(names), FORM_COUNT);
}

static bool read_plane(json_reader *reader, const cJSON *item, double plane[4])
{
    static const char *const keys[] = {"normal", "constant"};
    const cJSON *found[COUNT_OF(keys)];
    if (!json_member(item, keys[0]))
        return json_numbers(reader, item, "a plane", FINITE, 4, plane);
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

static bool read_waypoint(json_reader *reader, const cJSON *position, const cJSON *target,
                          written_camera *written)
{
    waypoint *point = &written->path[written->waypoint_count++];
    return (json_numbers(reader, position, "position", FINITE, 3, point->position.v) &&
            json_numbers(reader, target, "target", FINITE, 3, point->target.v)) ||
           fail_within(reader->error, "path[%zu]", written->waypoint_count - 1);
}

/* A list of {"position", "target"}, or {"positions": [...], "targets": [...]}. */
static bool read_path(json_reader *reader, const cJSON *path, written_camera *written)
{
    static const char *const singular[] = {"position", "target"};
    static const char *const plural[] = {"positions", "targets"};
    const cJSON *lists[2] = {path, path}, *found[2];
    if (cJSON_IsObject(path) && !json_members(reader, path, "path", plural, 2, lists))
        return false;
    const int count = cJSON_IsArray(lists[0]) ? cJSON_GetArraySize(lists[0]) : 0;
    if (count < 2 || !cJSON_IsArray(lists[1]) || cJSON_GetArraySize(lists[1]) != count)
        return fail(reader->error, "path needs two or more points, each with position and target");
    written->path = allocate_zeroed((size_t)count, sizeof *written->path);
    if (!written->path)
        return fail_memory(reader->error);
    for (const cJSON *a = lists[0]->child, *b = lists[1]->child; a; a = a->next, b = b->next) {
        found[0] = a;
        found[1] = b;
        if ((a == b && !json_members(reader, a, "a point of path", singular, 2, found)) ||
            !read_waypoint(reader, found[0], found[1], written))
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
    if (!(value >= 1 && value <= MAX_CAMERAS && value == floor(value)))
        return fail(reader->error, "%s needs a whole number from 1 to the limit of %d", what,
                    MAX_CAMERAS);
    *count = (uint32_t)value;
    return true;
}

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
    case VALUE_PATH:
        return read_path(reader, item, written);
    case VALUE_NESTED:
        break;
    }
    return read_fields(reader, item, CAMERA_BIT(field), written);
}

static bool read_fields(json_reader *reader, const cJSON *object, uint64_t holder,
                        written_camera *written)
{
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

static bool check_unity_pose(json_reader *reader, const written_camera *written)
{
    reader->culprit = json_member(reader->tree, "world");
    if (json_is_unity_matrix(reader->culprit) && !camera_has(written, CAMERA_FORWARD))
        return fail(reader->error,
                    "Unity has two kinds of world matrix, so state \"forward\": \"+z\" for "
                    "transform.localToWorldMatrix, \"-z\" for camera.cameraToWorldMatrix");
    reader->culprit = reader->tree;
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
    if (read_fields(reader, reader->tree, 0, &written) && check_unity_pose(reader, &written) &&
        note_source(reader, line, &written))
        return scene_add_camera(scene, &written, reader->error);
    camera_free(&written);
    return false;
}
