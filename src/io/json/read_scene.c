/* Reads the parts that the outline found: first the settings, then the objects and cameras. */
#include "base/memory.h"
#include "io/json/elements.h"
#include "io/json/json_scene.h"
#include "io/json/read_ahead.h"
#include "io/json/unknown_keys.h"

typedef struct {
    json_reader reader;
    fcull_scene *scene;
    written_camera defaults;
    size_t first_object, first_camera; /* of this file, for messages */
    const char *line_start;            /* lines are counted up to here */
    size_t line;
    json_tree *tree;
    read_ahead *ahead; /* NULL if one thread reads all the objects */
} scene_reading;

/* JSON Lines may repeat a setting, as long as it stays the same. */
static bool refuse_change(scene_reading *reading, part_kind kind)
{
    return fail(reading->reader.error, "%s is given twice in the file, differently",
                SCENE_KEYS[kind]);
}

/* Stores a setting that is a default for the file's cameras. */
static bool set_default(scene_reading *reading, part_kind kind, camera_field field, double *stored,
                        const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (camera_has(&reading->defaults, field) && stored[i] != numbers[i])
            return refuse_change(reading, kind);
        stored[i] = numbers[i];
    }
    reading->defaults.given |= CAMERA_BIT(field);
    return true;
}

static bool read_setting(scene_reading *reading, part_kind kind, const cJSON *value)
{
    json_reader *reader = &reading->reader;
    written_camera *defaults = &reading->defaults;
    if (kind == PART_MATRIX_LAYOUT) {
        const matrix_layout before = reader->layout;
        if (!json_layout(reader, value, &reader->layout))
            return false;
        return before == LAYOUT_UNSTATED || before == reader->layout ||
               refuse_change(reading, kind);
    }
    if (kind == PART_DEPTH_RANGE) {
        double range[2];
        return json_depth_range(reader, value, range) &&
               set_default(reading, kind, CAMERA_DEPTH_RANGE, defaults->depth_range, range, 2);
    }
    vec3 direction;
    if (!json_direction(reader, value, SCENE_KEYS[kind], &direction))
        return false;
    if (kind == PART_UP)
        return set_default(reading, kind, CAMERA_UP, defaults->up.v, direction.v, 3);
    return set_default(reading, kind, CAMERA_FORWARD, defaults->forward.v, direction.v, 3);
}

static bool read_setting_at(scene_reading *reading, part_kind kind, json_cursor cursor)
{
    const char *at = cursor.at;
    cJSON *value = json_parse(&cursor);
    if (!value)
        return false;
    const bool ok = cJSON_IsNull(value) || read_setting(reading, kind, value);
    cJSON_Delete(value);
    return ok || json_locate(&cursor, at);
}

/* The cursor is at the key. */
static bool read_unknown_key(scene_reading *reading, json_cursor cursor)
{
    const char *at = cursor.at;
    cJSON *key = json_parse(&cursor);
    if (!key)
        return false;
    json_peek(&cursor);
    cursor.at++; /* the colon */
    cJSON *value = json_parse(&cursor);
    bool ok = false;
    if (value) {
        ok = judge_unknown_key(&reading->reader, NULL, key->valuestring, value, SCENE_KEYS,
                               COUNT_OF(SCENE_KEYS));
        if (!ok)
            json_locate(&cursor, at);
    }
    cJSON_Delete(key);
    cJSON_Delete(value);
    return ok;
}

static void blame_element(const scene_reading *reading, bool is_camera)
{
    const json_reader *reader = &reading->reader;
    const char *noun = is_camera ? "camera" : "object";
    const cJSON *id = json_member(reader->tree, "id");
    if (!id || cJSON_IsNull(id))
        id = json_member(reader->tree, "name");
    if (cJSON_IsString(id) && *id->valuestring)
        error_prefix(reader->error, "%s \"%.200s\"", noun, id->valuestring);
    else if (cJSON_IsNumber(id))
        error_prefix(reader->error, "%s \"%.17g\"", noun, id->valuedouble);
    else
        error_prefix(reader->error, "%ss[%zu]", noun,
                     is_camera ? reading->scene->cameras.written_count - reading->first_camera
                               : reading->scene->objects.count - reading->first_object);
    const json_cursor place = json_place_of(reader, reader->culprit);
    json_locate(&place, place.at);
}

static size_t line_at(scene_reading *reading, const char *at)
{
    reading->line += count_newlines(reading->line_start, at);
    reading->line_start = at;
    return reading->line;
}

/* What stands alone and makes no sense as an object may be a misspelt scene or camera. */
static void suggest_other_reading(json_reader *reader)
{
    const char *const lists[] = {SCENE_KEYS[PART_OBJECT_LIST], SCENE_KEYS[PART_CAMERA_LIST],
                                 SCENE_KEYS[PART_OVERRIDE_LIST]};
    for (const cJSON *member = reader->tree->child; member; member = member->next) {
        const char *list = key_near_miss(member->string, lists, COUNT_OF(lists));
        const char *meant = list ? list : json_near_camera_key(member->string);
        if (meant && member->child) {
            reader->culprit = member;
            key_misspelt(reader, member->string, meant);
            return;
        }
    }
}

/* `kind` is that of the part which holds the element. */
static bool read_element(scene_reading *reading, json_cursor *cursor, part_kind kind)
{
    json_reader *reader = &reading->reader;
    const bool is_camera = kind == PART_CAMERA || kind == PART_CAMERA_LIST;
    if (!json_begin_element(reader, reading->tree, cursor, is_camera))
        return false;
    const bool ok = is_camera
                        ? json_read_camera(reader, &reading->defaults,
                                           line_at(reading, reader->element.at), reading->scene)
                        : json_read_object(reader, &reading->scene->objects);
    if (!ok && reader->error->status == FCULL_BAD_INPUT) {
        if (kind == PART_LONE_OBJECTS)
            suggest_other_reading(reader);
        explain_vision_poses(reader);
    }
    if (!ok)
        blame_element(reading, is_camera);
    return ok;
}

static bool read_list(scene_reading *reading, part_kind kind, json_cursor *cursor)
{
    if (json_peek(cursor) == 'n') /* null */
        return true;
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "%s must be a list", SCENE_KEYS[kind]);
    if (kind == PART_OBJECT_LIST) /* its objects are parts of their own */
        return true;
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read_element(reading, cursor, kind))
            return false;
    }
    return !loop.failed;
}

static bool read_run(scene_reading *reading, const outline_part *part, json_cursor cursor)
{
    const object_table *ready = reading->ahead ? read_ahead_take(reading->ahead, part) : NULL;
    if (ready) {
        return objects_append(&reading->scene->objects, ready, cursor.error) ||
               json_locate(&cursor, cursor.at);
    }
    for (size_t i = 0; i < part->objects.count; i++) {
        cursor.at = json_next_token(cursor.at);
        if (!read_element(reading, &cursor, part->kind))
            return false;
    }
    return true;
}

static bool read_if_setting(scene_reading *reading, const outline_part *part, json_cursor cursor)
{
    switch (part->kind) {
    case PART_DEPTH_RANGE:
    case PART_MATRIX_LAYOUT:
    case PART_FORWARD:
    case PART_UP:
        return read_setting_at(reading, part->kind, cursor);
    case PART_UNKNOWN:
        return read_unknown_key(reading, cursor);
    default:
        return true;
    }
}

static bool read_if_elements(scene_reading *reading, const outline_part *part, json_cursor cursor)
{
    switch (part->kind) {
    case PART_OBJECT_LIST:
    case PART_CAMERA_LIST:
        return read_list(reading, part->kind, &cursor);
    case PART_LISTED_OBJECTS:
    case PART_LONE_OBJECTS:
        return read_run(reading, part, cursor);
    case PART_CAMERA:
        return read_element(reading, &cursor, part->kind);
    default:
        return true;
    }
}

static bool read_parts(scene_reading *reading, const json_outline *outline,
                       bool (*read)(scene_reading *, const outline_part *, json_cursor))
{
    for (size_t i = 0; i < outline->part_count; i++) {
        json_cursor cursor = outline->start;
        cursor.at = outline->parts[i].at;
        if (!read(reading, &outline->parts[i], cursor))
            return false;
    }
    return true;
}

static bool read_elements(scene_reading *reading, const json_outline *outline)
{
    reading->tree = json_tree_create();
    if (!reading->tree)
        return fail_memory(reading->reader.error);
    reading->ahead = read_ahead_create(outline, reading->reader.layout);
    const bool ok = read_parts(reading, outline, read_if_elements);
    read_ahead_free(reading->ahead);
    json_tree_free(reading->tree);
    return ok;
}

bool json_scene_read(fcull_scene *scene, const json_outline *outline,
                     const fcull_load_options *options)
{
    scene_reading reading = {
        .reader = {.options = options, .error = outline->start.error, .element = outline->start},
        .scene = scene,
        .first_object = scene->objects.count,
        .first_camera = scene->cameras.written_count,
        .line_start = outline->start.begin,
        .line = 1,
    };
    if (!objects_reserve(&scene->objects, outline->object_count, reading.reader.error))
        return fail_within(reading.reader.error, "%s", outline->start.name);
    const bool ok =
        read_parts(&reading, outline, read_if_setting) && read_elements(&reading, outline);
    if (vec3_max_abs(scene->up) == 0)
        scene->up = reading.defaults.up;
    unknown_keys_free(&reading.reader);
    return ok;
}
