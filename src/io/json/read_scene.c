#include "base/memory.h"
#include "io/json/elements.h"
#include "io/json/json_scene.h"

typedef struct {
    json_reader reader;
    fcull_scene *scene;
    written_camera defaults;
    size_t first_object, first_camera; /* of this file, for messages */
    const char *line_start;            /* lines are counted up to here */
    size_t line;
} scene_reading;

static bool read_setting(scene_reading *reading, part_kind kind, const cJSON *value)
{
    json_reader *reader = &reading->reader;
    written_camera *defaults = &reading->defaults;
    const written_camera before = *defaults;
    const matrix_layout layout_before = reader->layout;
    bool ok, differs;
    if (kind == PART_MATRIX_LAYOUT) {
        ok = json_layout(reader, value, &reader->layout);
        differs = layout_before && layout_before != reader->layout;
    } else if (kind == PART_DEPTH_RANGE) {
        defaults->given |= CAMERA_BIT(CAMERA_DEPTH_RANGE);
        ok = json_depth_range(reader, value, defaults->depth_range);
        differs =
            before.given == defaults->given && (before.depth_range[0] != defaults->depth_range[0] ||
                                                before.depth_range[1] != defaults->depth_range[1]);
    } else {
        vec3 *direction = kind == PART_UP ? &defaults->up : &defaults->forward;
        const vec3 was = *direction;
        defaults->given |= CAMERA_BIT(kind == PART_UP ? CAMERA_UP : CAMERA_FORWARD);
        ok = json_direction(reader, value, SCENE_KEYS[kind], direction);
        differs = before.given == defaults->given && vec3_max_abs(vec3_sub(was, *direction)) > 0;
    }
    return ok && (!differs || fail(reader->error, "%s is given twice in the file, differently",
                                   SCENE_KEYS[kind]));
}

/* The value of an unknown key is parsed only so that its syntax is checked. */
static bool read_unknown(scene_reading *reading, json_cursor *cursor)
{
    const char *at = cursor->at;
    cJSON *key = json_parse(cursor);
    if (!key)
        return false;
    const bool ok = key_unknown(&reading->reader, key->valuestring, SCENE_KEYS, PART_UNKNOWN);
    cJSON_Delete(key);
    if (!ok)
        return json_locate(cursor, at);
    json_peek(cursor);
    cursor->at++;
    return true;
}

static bool read_file_key(scene_reading *reading, part_kind kind, json_cursor cursor)
{
    if (kind == PART_UNKNOWN && !read_unknown(reading, &cursor))
        return false;
    const char *at = cursor.at;
    cJSON *value = json_parse(&cursor);
    if (!value)
        return false;
    const int next = json_peek(&cursor);
    const bool ok = next != ',' && next != '}'
                        ? json_syntax_error(&cursor, cursor.at)
                        : kind == PART_UNKNOWN || cJSON_IsNull(value) ||
                              read_setting(reading, kind, value) || json_locate(&cursor, at);
    cJSON_Delete(value);
    return ok;
}

static void blame_element(const scene_reading *reading, bool is_camera)
{
    const json_reader *reader = &reading->reader;
    const char *noun = is_camera ? "camera" : "object";
    const cJSON *id = json_member(reader->tree, "id");
    id = id && !cJSON_IsNull(id) ? id : json_member(reader->tree, "name");
    if (cJSON_IsString(id) && *id->valuestring)
        error_prefix(reader->error, "%s \"%.200s\"", noun, id->valuestring);
    else if (cJSON_IsNumber(id))
        error_prefix(reader->error, "%s \"%.17g\"", noun, id->valuedouble);
    else
        error_prefix(reader->error, "%ss[%zu]", noun,
                     is_camera ? reading->scene->camera_count - reading->first_camera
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
    for (const cJSON *member = reader->tree->child; member; member = member->next) {
        const char *list = key_near_miss(member->string, SCENE_KEYS, PART_DEPTH_RANGE);
        const char *meant = list ? list : json_near_camera_key(member->string);
        if (meant && member->child) {
            reader->culprit = member;
            key_misspelt(reader, member->string, meant);
            return;
        }
    }
}

/* `kind` is the element's own, or that of its list. */
static bool read_element(scene_reading *reading, json_cursor *cursor, part_kind kind)
{
    json_reader *reader = &reading->reader;
    const bool is_camera = kind == PART_CAMERA || kind == PART_CAMERA_LIST;
    reader->element = *cursor;
    cJSON *tree = json_parse(cursor);
    if (!tree)
        return false;
    reader->tree = reader->culprit = tree;
    const bool ok = is_camera
                        ? json_read_camera(reader, &reading->defaults,
                                           line_at(reading, reader->element.at), reading->scene)
                        : json_read_object(reader, &reading->scene->objects);
    if (!ok && kind == PART_OBJECT && reader->error->status == FCULL_BAD_INPUT)
        suggest_other_reading(reader);
    if (!ok)
        blame_element(reading, is_camera);
    cJSON_Delete(tree);
    return ok;
}

static bool read_list(scene_reading *reading, part_kind kind, json_cursor *cursor)
{
    if (json_peek(cursor) != '[') {
        const char *at = cursor->at;
        return json_skip(cursor, NULL) &&
               (text_equal((fcull_text){at, (size_t)(cursor->at - at)}, text_of("null")) ||
                json_fail(cursor, at, "%s must be a list", SCENE_KEYS[kind]));
    }
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read_element(reading, cursor, kind))
            return false;
    }
    return !loop.failed;
}

static bool read_parts(scene_reading *reading, const json_outline *outline, bool settings)
{
    bool ok = true;
    for (size_t i = 0; ok && i < outline->part_count; i++) {
        const part_kind kind = outline->parts[i].kind;
        json_cursor cursor = outline->start;
        cursor.at = outline->parts[i].at;
        if (kind == PART_OBJECT_LIST || kind == PART_CAMERA_LIST)
            ok = settings || read_list(reading, kind, &cursor);
        else if (kind == PART_OBJECT || kind == PART_CAMERA)
            ok = settings || read_element(reading, &cursor, kind);
        else
            ok = !settings || read_file_key(reading, kind, cursor);
    }
    return ok;
}

bool json_scene_read(fcull_scene *scene, const json_outline *outline,
                     const fcull_load_options *options)
{
    scene_reading reading = {
        .reader = {.options = options, .error = outline->start.error, .element = outline->start},
        .scene = scene,
        .first_object = scene->objects.count,
        .first_camera = scene->camera_count,
        .line_start = outline->start.begin,
        .line = 1,
    };
    const bool ok =
        (objects_reserve(&scene->objects, outline->object_count, reading.reader.error) ||
         fail_within(reading.reader.error, "%s", outline->start.name)) &&
        read_parts(&reading, outline, true) && read_parts(&reading, outline, false);
    if (vec3_max_abs(scene->up) == 0)
        scene->up = reading.defaults.up;
    string_set_free(&reading.reader.unknown_keys);
    return ok;
}
