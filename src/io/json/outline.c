#include "io/json/outline.h"

#include "base/memory.h"
#include "io/json/elements.h"

const char *const SCENE_KEYS[PART_KIND_COUNT] = {
    [PART_OBJECT_LIST] = "objects",     [PART_CAMERA_LIST] = "cameras",
    [PART_DEPTH_RANGE] = "depth_range", [PART_MATRIX_LAYOUT] = "matrix_layout",
    [PART_FORWARD] = "forward",         [PART_UP] = "up",
    [PART_OVERRIDE_LIST] = "overrides",
};

static bool add_part(json_outline *outline, const char *at, part_kind kind)
{
    if (!RESERVE(outline->parts, outline->part_capacity, outline->part_count + 1))
        return fail_memory(outline->start.error);
    outline->parts[outline->part_count++] = (outline_part){at, kind};
    return true;
}

/* What the keys of one top-level JSON object say it is. */
typedef struct {
    bool has_list;
    bool element_keys, camera_keys;
    bool gltf_asset, three_metadata, three_object;
} key_census;

static bool has_version(json_cursor cursor)
{
    if (json_peek(&cursor) != '{')
        return false;
    for (json_loop loop = json_enter(&cursor); json_next(&cursor, &loop);) {
        if (strcmp(loop.key, "version") == 0)
            return true;
        if (!json_skip(&cursor, NULL))
            break;
    }
    return false;
}

static part_kind count_key(key_census *census, const json_loop *loop, const json_cursor *value)
{
    const int key = key_find(loop->key, SCENE_KEYS, COUNT_OF(SCENE_KEYS));
    if (key >= 0) {
        census->has_list |= key == PART_OBJECT_LIST || key == PART_CAMERA_LIST;
        return (part_kind)key;
    }
    census->element_keys |= !key_is(loop->key, "extras");
    census->camera_keys |= json_is_camera_key(loop->key, value->at < value->end ? *value->at : -1);
    census->gltf_asset |= strcmp(loop->key, "asset") == 0 && has_version(*value);
    census->three_metadata |= strcmp(loop->key, "metadata") == 0 && has_version(*value);
    census->three_object |= strcmp(loop->key, "object") == 0;
    return PART_UNKNOWN;
}

/* A list that is given twice counts once if the two are the same. Settings are compared as they
 * are read. */
static bool drop_repeated_lists(json_outline *outline, size_t first_part, part_kind kind)
{
    json_cursor first = outline->start, later = outline->start;
    first.at = NULL;
    size_t kept = first_part;
    for (size_t i = first_part; i < outline->part_count; i++) {
        const outline_part part = outline->parts[i];
        if (part.kind == kind && first.at) {
            later.at = part.at;
            if (!json_check_repeat_at(first, later, SCENE_KEYS[kind]))
                return false;
            continue;
        }
        if (part.kind == kind)
            first.at = part.at;
        outline->parts[kept++] = part;
    }
    outline->part_count = kept;
    return true;
}

/* For a top-level JSON object that holds settings, or lists, or both. */
static bool check_scene_value(json_outline *outline, const key_census *census, size_t first_part,
                              const char *start)
{
    if (!drop_repeated_lists(outline, first_part, PART_OBJECT_LIST) ||
        !drop_repeated_lists(outline, first_part, PART_CAMERA_LIST) ||
        !drop_repeated_lists(outline, first_part, PART_OVERRIDE_LIST))
        return false;
    /* Settings hold for a whole file, so one scene's would change how the other is read. */
    if (census->has_list && outline->has_lists)
        return json_fail(&outline->start, start,
                         "text after the last value: a second scene; pass the files separately");
    outline->has_lists |= census->has_list;
    return true;
}

/* A top-level JSON object is a scene, a line of settings, or one object or camera. Its members are
 * noted as parts of a scene, and replaced by a single part if it proves to be an element. */
static bool outline_value(json_outline *outline, json_cursor *cursor)
{
    const size_t first_part = outline->part_count;
    const int first = json_peek(cursor);
    const char *start = cursor->at;
    if (first != '{' && first != ']' && first >= 0 && outline->part_count > 0)
        return json_fail(cursor, start, "text after the last value, or a stray one");
    if (first != '{')
        return json_syntax_error(cursor, start);
    key_census census = {0};
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        const part_kind kind = count_key(&census, &loop, cursor);
        size_t children;
        if (!add_part(outline, kind == PART_UNKNOWN ? loop.key_at : cursor->at, kind) ||
            !json_skip(cursor, &children))
            return false;
        outline->object_count += kind == PART_OBJECT_LIST ? children : 0;
    }
    if (loop.failed)
        return false;
    outline->is_gltf |= census.gltf_asset;
    if (census.three_metadata && census.three_object)
        return json_fail(cursor, start,
                         "this is the output of three.js's toJSON(), which lacks the bounds that "
                         "three.js culls by; export the scene with fcull-three.mjs, which is "
                         "installed in share/fcull");
    if (!census.element_keys || census.has_list)
        return census.gltf_asset || check_scene_value(outline, &census, first_part, start);
    outline->part_count = first_part;
    outline->object_count += !census.camera_keys;
    return add_part(outline, start, census.camera_keys ? PART_CAMERA : PART_OBJECT);
}

/* A bare list of objects and cameras. */
static bool outline_list(json_outline *outline, json_cursor *cursor)
{
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (json_peek(cursor) != '{' && cursor->at < cursor->end && *cursor->at != ']')
            return json_fail(cursor, cursor->at, "expected an object or a camera, in braces");
        if (!outline_value(outline, cursor))
            return false;
    }
    return !loop.failed;
}

bool json_outline_read(json_outline *outline, json_cursor cursor)
{
    *outline = (json_outline){.start = cursor};
    if (json_peek(&cursor) < 0)
        return fail(cursor.error, "%s: the file is empty", cursor.name);
    while (!outline->is_gltf && json_peek(&cursor) >= 0) {
        const bool is_list = *cursor.at == '[';
        const bool ok = is_list ? outline_list(outline, &cursor) : outline_value(outline, &cursor);
        if (!ok)
            return false;
    }
    return true;
}

void json_outline_free(json_outline *outline)
{
    release(outline->parts);
    outline->parts = NULL;
}
