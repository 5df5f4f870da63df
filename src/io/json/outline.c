#include "io/json/outline.h"

#include <stdlib.h>

#include "base/memory.h"
#include "io/json/elements.h"

const char *const SCENE_KEYS[PART_UNKNOWN] = {"objects",       "cameras", "depth_range",
                                              "matrix_layout", "forward", "up"};

enum { LIST_KEYS = 1U << PART_OBJECT_LIST | 1U << PART_CAMERA_LIST };

static bool add_part(json_outline *outline, const char *at, part_kind kind)
{
    if (!RESERVE(outline->parts, outline->part_capacity, outline->part_count + 1))
        return fail_memory(outline->start.error);
    outline->parts[outline->part_count++] = (outline_part){at, kind};
    return true;
}

/* What the keys of one top-level JSON object say it is. */
typedef struct {
    unsigned scene_keys;
    const char *repeated; /* where a scene key comes a second time */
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
        if (census->scene_keys >> key & 1)
            census->repeated = loop->key_at;
        census->scene_keys |= 1U << key;
        return (part_kind)key;
    }
    census->element_keys |= !key_is(loop->key, "extras");
    census->camera_keys |= json_is_camera_key(loop->key, value->at < value->end ? *value->at : -1);
    census->gltf_asset |= strcmp(loop->key, "asset") == 0 && has_version(*value);
    census->three_metadata |= strcmp(loop->key, "metadata") == 0 && has_version(*value);
    census->three_object |= strcmp(loop->key, "object") == 0;
    return PART_UNKNOWN;
}

/* Where an unknown key among the parts from `first` on stands for the second time; or NULL. */
static const char *repeated_unknown_key(const json_outline *outline, size_t first)
{
    const outline_part *parts = outline->parts;
    for (size_t i = first; i < outline->part_count; i++) {
        json_cursor key = outline->start;
        key.at = parts[i].at;
        if (parts[i].kind != PART_UNKNOWN || !json_skip(&key, NULL))
            continue;
        for (size_t j = i - min_size(i - first, REPEAT_HORIZON); j < i; j++) {
            if (parts[j].kind == PART_UNKNOWN &&
                strncmp(parts[j].at, parts[i].at, (size_t)(key.at - parts[i].at)) == 0)
                return parts[i].at;
        }
    }
    return NULL;
}

/* For a top-level JSON object that holds settings, or lists, or both. */
static bool check_scene_value(json_outline *outline, const key_census *census, size_t first_part,
                              const char *start)
{
    const char *repeated =
        census->repeated ? census->repeated : repeated_unknown_key(outline, first_part);
    if (repeated)
        return json_fail(&outline->start, repeated, "this key is given twice");
    /* Settings hold for a whole file, so one scene's would change how the other is read. */
    if (census->scene_keys & LIST_KEYS && outline->has_lists)
        return json_fail(&outline->start, start,
                         "text after the last value: a second scene; pass the files separately");
    outline->has_lists |= (census->scene_keys & LIST_KEYS) != 0;
    return true;
}

/* Takes the members for parts of a scene, and takes that back if it proves to be one element. */
static bool outline_value(json_outline *outline, json_cursor *cursor)
{
    const size_t first_part = outline->part_count;
    const int first = json_peek(cursor);
    const char *start = cursor->at;
    if (first != '{')
        return first < 0 || first == ']' || !outline->part_count
                   ? json_syntax_error(cursor, start)
                   : json_fail(cursor, start, "text after the last value, or a stray one");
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
    if (!census.element_keys || census.scene_keys & LIST_KEYS)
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
        if (!(*cursor.at == '[' ? outline_list : outline_value)(outline, &cursor))
            return false;
    }
    return true;
}

void json_outline_free(json_outline *outline)
{
    release(outline->parts);
    outline->parts = NULL;
}
