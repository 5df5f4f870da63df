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
    outline->parts[outline->part_count++] = (outline_part){.at = at, .kind = kind};
    return true;
}

/* Whether objects from `at` on may be added to the part. Long runs are ended, so that there are
 * enough of them for threads to share. */
static bool continues_run(const outline_part *part, part_kind kind, const char *at)
{
    if (part->kind != kind || part->objects.end - part->objects.begin >= RUN_SIZE / 2)
        return false;
    return json_next_token(part->objects.end) == at;
}

static bool add_objects(json_outline *outline, part_kind kind, json_run run)
{
    outline->object_count += run.count;
    const size_t parts = outline->part_count;
    if (parts && continues_run(&outline->parts[parts - 1], kind, run.begin)) {
        outline->parts[parts - 1].objects.end = run.end;
        outline->parts[parts - 1].objects.count += run.count;
        return true;
    }
    if (!add_part(outline, run.begin, kind))
        return false;
    outline->parts[parts].objects = run;
    return true;
}

/* Passes over a run that a thread has checked. */
static bool take_run(json_outline *outline, json_cursor *cursor, part_kind kind,
                     const json_run *run)
{
    cursor->at = run->end;
    return add_objects(outline, kind, *run);
}

static bool outline_listed_object(json_outline *outline, json_cursor *cursor)
{
    const char *start = cursor->at;
    return json_skip(cursor) &&
           add_objects(outline, PART_LISTED_OBJECTS, (json_run){start, cursor->at, 1});
}

/* The list under a scene's "objects". */
static bool outline_object_list(json_outline *outline, json_cursor *cursor)
{
    run_finder finder = {.threads = outline->threads, .has_commas = true, .skip = json_skip};
    json_loop loop = json_enter(cursor);
    bool ok = true;
    while (ok && json_next(cursor, &loop)) {
        const json_run *run = run_at(&finder, cursor);
        ok = run ? take_run(outline, cursor, PART_LISTED_OBJECTS, run)
                 : outline_listed_object(outline, cursor);
    }
    run_finder_free(&finder);
    return ok && !loop.failed;
}

/* What the keys of one top-level JSON object say it is. */
typedef struct {
    bool has_list, has_overrides;
    bool element_keys;             /* any that a scene does not have */
    bool object_keys, camera_keys; /* any that only such an element has */
    bool gltf_asset, three_metadata, three_object;
} key_census;

static bool has_key(json_cursor cursor, const char *key)
{
    if (json_peek(&cursor) != '{')
        return false;
    for (json_loop loop = json_enter(&cursor); json_next(&cursor, &loop);) {
        if (strcmp(loop.key, key) == 0)
            return true;
        if (!json_skip(&cursor))
            break;
    }
    return false;
}

/* Engines also give an object a key "overrides", so this looks at what the list holds. */
static bool is_override_list(json_cursor cursor)
{
    if (json_peek(&cursor) != '[')
        return false;
    cursor.at++;
    return has_key(cursor, "match");
}

/* JSON Lines has these keys on every line, and ruling out each other meaning of a key is slow. */
static bool is_usual_object_key(const char *key)
{
    static const char *const keys[] = {"id",     "min",          "max",      "center",
                                       "radius", "half_extents", "transform"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (key[0] == keys[i][0] && strcmp(key, keys[i]) == 0)
            return true;
    }
    return false;
}

static part_kind count_key(key_census *census, const json_loop *loop, const json_cursor *value)
{
    if (is_usual_object_key(loop->key)) {
        census->element_keys = census->object_keys = true;
        return PART_UNKNOWN;
    }
    const int key = key_find(loop->key, SCENE_KEYS, COUNT_OF(SCENE_KEYS));
    if (key >= 0) {
        census->has_list |= key == PART_OBJECT_LIST || key == PART_CAMERA_LIST;
        census->has_overrides |= key == PART_OVERRIDE_LIST && is_override_list(*value);
        return (part_kind)key;
    }
    census->element_keys |= !key_is(loop->key, "extras");
    census->camera_keys |= json_is_camera_key(loop->key, value->at < value->end ? *value->at : -1);
    census->gltf_asset |= strcmp(loop->key, "asset") == 0 && has_key(*value, "version");
    census->three_metadata |= strcmp(loop->key, "metadata") == 0 && has_key(*value, "version");
    census->three_object |= strcmp(loop->key, "object") == 0;
    return PART_UNKNOWN;
}

static bool is_element(const key_census *census)
{
    if (census->has_list)
        return false;
    if (census->has_overrides)
        return census->object_keys || census->camera_keys;
    return census->element_keys;
}

static bool is_three_scene(const key_census *census)
{
    return census->three_metadata && census->three_object;
}

/* Passes a top-level JSON object, and tells whether it is one of the scene's objects. */
static bool skip_lone_object(json_cursor *cursor)
{
    key_census census = {0};
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        count_key(&census, &loop, cursor);
        if (!json_skip(cursor))
            return false;
    }
    if (loop.failed || census.gltf_asset || is_three_scene(&census))
        return false;
    return is_element(&census) && !census.camera_keys;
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
        if (!add_part(outline, kind == PART_UNKNOWN ? loop.key_at : cursor->at, kind))
            return false;
        /* A repeat of the list is only compared with the first. */
        const bool has_objects =
            kind == PART_OBJECT_LIST && !outline->has_object_list && json_peek(cursor) == '[';
        outline->has_object_list |= has_objects;
        const bool ok = has_objects ? outline_object_list(outline, cursor) : json_skip(cursor);
        if (!ok)
            return false;
    }
    if (loop.failed)
        return false;
    outline->is_gltf |= census.gltf_asset;
    if (is_three_scene(&census))
        return json_fail(cursor, start,
                         "this is the output of three.js's toJSON(), which lacks the bounds that "
                         "three.js culls by; export the scene with fcull-three.mjs, which is "
                         "installed in share/fcull");
    if (!is_element(&census))
        return census.gltf_asset || check_scene_value(outline, &census, first_part, start);
    outline->part_count = first_part;
    if (census.camera_keys)
        return add_part(outline, start, PART_CAMERA);
    return add_objects(outline, PART_LONE_OBJECTS, (json_run){start, cursor->at, 1});
}

/* One top-level JSON object, or a run of the scene's objects. Runs are only looked for after the
 * first object, since a file may well be a single value. */
static bool outline_values(json_outline *outline, json_cursor *cursor, run_finder *finder)
{
    const json_run *run = outline->object_count ? run_at(finder, cursor) : NULL;
    return run ? take_run(outline, cursor, PART_LONE_OBJECTS, run) : outline_value(outline, cursor);
}

/* A bare list of objects and cameras. */
static bool outline_list(json_outline *outline, json_cursor *cursor, run_finder *finder)
{
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (json_peek(cursor) != '{' && cursor->at < cursor->end && *cursor->at != ']')
            return json_fail(cursor, cursor->at, "expected an object or a camera, in braces");
        if (!outline_values(outline, cursor, finder))
            return false;
    }
    return !loop.failed;
}

bool json_outline_read(json_outline *outline, json_cursor cursor, unsigned threads)
{
    *outline = (json_outline){.start = cursor, .threads = threads};
    if (json_peek(&cursor) < 0)
        return fail(cursor.error, "%s: the file is empty", cursor.name);
    run_finder in_lists = {.threads = threads, .has_commas = true, .skip = skip_lone_object};
    run_finder in_lines = {.threads = threads, .skip = skip_lone_object};
    bool ok = true;
    while (ok && !outline->is_gltf && json_peek(&cursor) >= 0) {
        ok = *cursor.at == '[' ? outline_list(outline, &cursor, &in_lists)
                               : outline_values(outline, &cursor, &in_lines);
    }
    run_finder_free(&in_lists);
    run_finder_free(&in_lines);
    return ok;
}

void json_outline_free(json_outline *outline)
{
    release(outline->parts);
    outline->parts = NULL;
}
