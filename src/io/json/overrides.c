#include "io/json/overrides.h"

#include <ctype.h>
#include <float.h>
#include <fnmatch.h>

#include "base/memory.h"
#include "io/json/values.h"

typedef enum {
    MATCH,
    ALWAYS_VISIBLE,
    PADDING,
    LAYERS,
    MIN_DISTANCE,
    MAX_DISTANCE,
    NEVER_BLOCKS,
    EXTRAS,
    KEY_COUNT,
} override_key;

static const char *const KEYS[KEY_COUNT] = {
    [MATCH] = "match",
    [ALWAYS_VISIBLE] = "always_visible",
    [PADDING] = "padding",
    [LAYERS] = "layers",
    [MIN_DISTANCE] = "min_distance",
    [MAX_DISTANCE] = "max_distance",
    [NEVER_BLOCKS] = "never_blocks",
    [EXTRAS] = "extras",
};

typedef struct override {
    uint32_t pattern, file; /* numbers in the list's `patterns` and `file_names` */
    size_t number;          /* within its file */
    bool given[KEY_COUNT];
    bool always_visible, never_blocks;
    uint32_t layers;
    double padding, min_distance, max_distance;
} override;

/* ---- Reading */

static bool read_setting(json_reader *reader, override_key key, const cJSON *item, override *entry)
{
    switch (key) {
    case ALWAYS_VISIBLE:
        return json_flag(reader, item, KEYS[key], &entry->always_visible);
    case NEVER_BLOCKS:
        return json_flag(reader, item, KEYS[key], &entry->never_blocks);
    case PADDING:
        return json_number(reader, item, KEYS[key], FINITE, &entry->padding);
    case LAYERS:
        return json_layers(reader, item, &entry->layers);
    case MIN_DISTANCE:
        return json_number(reader, item, KEYS[key], FINITE, &entry->min_distance);
    case MAX_DISTANCE:
        return json_number(reader, item, KEYS[key], ENDLESS, &entry->max_distance);
    default:
        return true;
    }
}

/* Every key of an override is there to change the answer, so none may be ignored. */
static bool check_keys(json_reader *reader, const cJSON *json)
{
    if (!json_as_object(json, "an override", reader->error))
        return false;
    for (const cJSON *member = json->child; member; member = member->next) {
        if (key_find(member->string, KEYS, KEY_COUNT) < 0)
            return fail(reader->error,
                        "unknown key \"%.60s\"; an override takes match, always_visible, padding, "
                        "layers, min_distance, max_distance and never_blocks",
                        member->string);
    }
    return true;
}

static bool add_pattern(override_list *overrides, const cJSON *item, override entry,
                        fcull_error *error)
{
    char digits[NUMBER_TEXT_SIZE];
    fcull_text pattern;
    if (!json_as_id(item, "match", digits, &pattern, error))
        return false;
    if (pattern.length >= NAME_SIZE)
        return fail(error, "match is longer than any id");
    if (!string_set_intern(&overrides->patterns, pattern, &entry.pattern, error))
        return false;
    if (!RESERVE(overrides->items, overrides->capacity, overrides->count + 1))
        return fail_memory(error);
    overrides->items[overrides->count++] = entry;
    return true;
}

static bool read_override(override_list *overrides, const cJSON *json, size_t number,
                          fcull_error *error)
{
    json_reader reader = {.error = error};
    const cJSON *found[KEY_COUNT];
    if (!check_keys(&reader, json) ||
        !json_members(&reader, json, "an override", KEYS, KEY_COUNT, found))
        return false;
    override entry = {.file = (uint32_t)overrides->file_names.count - 1, .number = number};
    for (override_key key = 0; key < KEY_COUNT; key++) {
        entry.given[key] = found[key];
        if (found[key] && !read_setting(&reader, key, found[key], &entry))
            return false;
    }
    if (entry.max_distance == DBL_MAX)
        entry.max_distance = HUGE_VAL;
    const cJSON *match = found[MATCH];
    if (!match || (cJSON_IsArray(match) && !match->child))
        return fail(error, "it needs a match: an id, a glob, or a list of them");
    if (!cJSON_IsArray(match))
        return add_pattern(overrides, match, entry, error);
    for (const cJSON *item = match->child; item; item = item->next) {
        if (!add_pattern(overrides, item, entry, error))
            return false;
    }
    return true;
}

static bool read_list(override_list *overrides, json_cursor cursor)
{
    if (json_peek(&cursor) == 'n') /* null */
        return true;
    if (json_peek(&cursor) != '[')
        return json_fail(
            &cursor, cursor.at,
            "overrides must be a list, as in [{\"match\": \"door*\", \"padding\": 1}]");
    if (!string_list_add(&overrides->file_names, text_of(cursor.name), cursor.error))
        return false;
    json_loop loop = json_enter(&cursor);
    while (json_next(&cursor, &loop)) {
        const char *start = cursor.at;
        cJSON *json = json_parse(&cursor);
        if (!json)
            return false;
        const bool ok = read_override(overrides, json, loop.count - 1, cursor.error);
        cJSON_Delete(json);
        if (!ok) {
            error_prefix(cursor.error, "overrides[%zu]", loop.count - 1);
            return json_locate(&cursor, start);
        }
    }
    return !loop.failed;
}

bool overrides_read(override_list *overrides, const json_outline *outline)
{
    for (size_t i = 0; i < outline->part_count; i++) {
        json_cursor cursor = outline->start;
        cursor.at = outline->parts[i].at;
        if (outline->parts[i].kind == PART_OVERRIDE_LIST && !read_list(overrides, cursor))
            return false;
    }
    return true;
}

/* ---- Matching */

enum { MAX_ALIASES = 4 };

/* The id without an ending of `mark` and digits, or all of it if it has no such ending. */
static fcull_text without_suffix(fcull_text id, char mark)
{
    size_t end = id.length;
    while (end > 0 && isdigit((unsigned char)id.bytes[end - 1]))
        end--;
    if (end < id.length && end > 1 && id.bytes[end - 1] == mark)
        id.length = end - 1;
    return id;
}

/* The names that an object answers to. The id tree#3~2:0 also gives tree#3~2, tree#3 and tree, so
 * that a node's name means all its primitives, repeats and instances. Returns how many. */
static size_t list_aliases(const fcull_scene *scene, size_t object, fcull_text *aliases)
{
    const fcull_origin origin = fcull_object_origin(scene, object);
    size_t count = 0;
    fcull_text name = aliases[count++] = fcull_object_id(scene, object);
    if (origin.primitive != FCULL_NO_INDEX)
        name = aliases[count++] = without_suffix(name, ':');
    const fcull_text unrepeated = without_suffix(name, '~');
    if (unrepeated.length < name.length)
        name = aliases[count++] = unrepeated;
    if (origin.instance != FCULL_NO_INDEX)
        aliases[count++] = without_suffix(name, '#');
    return count;
}

/* For each pattern, a linked list of the objects that answer to it as a name. Links count from 1,
 * and 0 ends a list. One pass over the objects serves any number of patterns. */
typedef struct {
    size_t *first;
    struct name_match {
        size_t object, next;
    } * matches;
    size_t count, capacity;
} name_matches;

static bool match_names(const fcull_scene *scene, const string_set *patterns, name_matches *named)
{
    named->first = allocate_zeroed(patterns->list.count, sizeof *named->first);
    if (!named->first || !RESERVE(named->matches, named->capacity, patterns->list.count + 1))
        return false;
    for (size_t object = 0; object < scene->objects.count; object++) {
        fcull_text aliases[MAX_ALIASES];
        const size_t alias_count = list_aliases(scene, object, aliases);
        for (size_t i = 0; i < alias_count; i++) {
            const uint32_t pattern = string_set_find(patterns, aliases[i]);
            if (pattern == STRING_ABSENT)
                continue;
            if (!RESERVE(named->matches, named->capacity, named->count + 1))
                return false;
            named->matches[named->count++] = (struct name_match){object, named->first[pattern]};
            named->first[pattern] = named->count;
        }
    }
    return true;
}

/* The glob has `literal` bytes before its first wildcard, which rule out most ids cheaply. */
static bool matches_glob(const fcull_scene *scene, size_t object, const char *glob, size_t literal)
{
    const fcull_text id = fcull_object_id(scene, object);
    if (id.length < literal || memcmp(id.bytes, glob, literal) != 0)
        return false;
    fcull_text aliases[MAX_ALIASES];
    const size_t alias_count = list_aliases(scene, object, aliases);
    char name[NAME_SIZE];
    memcpy(name, id.bytes, id.length);
    for (size_t i = 0; i < alias_count; i++) {
        name[aliases[i].length] = '\0'; /* each alias is a shorter start of the id */
        if (fnmatch(glob, name, 0) == 0)
            return true;
    }
    return false;
}

/* ---- Applying */

typedef struct {
    fcull_scene *scene;
    name_matches named;
    bool *never_blocks; /* by object; applied last, since a later override may take it back */
} override_run;

static bool change_object(const override *entry, override_run *run, size_t i, fcull_error *error)
{
    fcull_scene *scene = run->scene;
    object_record object;
    objects_get(&scene->objects, i, &object);
    if (entry->given[ALWAYS_VISIBLE])
        object.kind &= (uint8_t)~OBJECT_ALWAYS_VISIBLE;
    if (entry->always_visible)
        object.kind |= OBJECT_ALWAYS_VISIBLE;
    if (entry->given[PADDING])
        object.padding = entry->padding;
    if (entry->given[LAYERS])
        object.layers = entry->layers;
    if (entry->given[MIN_DISTANCE])
        object.min_distance = entry->min_distance;
    if (entry->given[MAX_DISTANCE])
        object.max_distance = entry->max_distance;
    if (entry->given[NEVER_BLOCKS])
        run->never_blocks[i] = entry->never_blocks;
    if (objects_set(&scene->objects, i, &object, error)) {
        scene_widen_distances(scene, i, entry->given[MIN_DISTANCE], entry->given[MAX_DISTANCE]);
        return true;
    }
    const fcull_text id = fcull_object_id(scene, i);
    return fail_within(error, "object \"%.*s\"", TEXT_BRIEF(id));
}

static bool refuse_pattern(const fcull_scene *scene, const char *pattern, fcull_error *error)
{
    if (!scene->objects.count)
        return fail(error,
                    "no object matches \"%.200s\", since there are none; add the model, as in "
                    "`level.glb overrides.json`",
                    pattern);
    const fcull_text whole = text_of(pattern);
    if (without_suffix(whole, ':').length < whole.length)
        return fail(
            error,
            "no object matches \"%.200s\"; a primitive has such an id only with --primitives",
            pattern);
    const fcull_text first = fcull_object_id(scene, 0);
    return fail(error, "no object matches \"%.200s\"; the first of %zu is \"%.*s\"", pattern,
                scene->objects.count, TEXT_BRIEF(first));
}

static bool apply_glob(const override *entry, const char *glob, override_run *run,
                       fcull_error *error)
{
    const fcull_scene *scene = run->scene;
    const size_t literal = strcspn(glob, "*?[\\");
    bool matched = false;
    for (size_t object = 0; object < scene->objects.count; object++) {
        if (!matches_glob(scene, object, glob, literal))
            continue;
        matched = true;
        if (!change_object(entry, run, object, error))
            return false;
    }
    return matched || refuse_pattern(scene, glob, error);
}

/* A pattern is a glob only if no object answers to it as a name. */
static bool apply_override(const override *entry, fcull_text pattern, override_run *run,
                           fcull_error *error)
{
    const name_matches *named = &run->named;
    const size_t first = named->first[entry->pattern];
    for (size_t link = first; link; link = named->matches[link - 1].next) {
        if (!change_object(entry, run, named->matches[link - 1].object, error))
            return false;
    }
    if (first)
        return true;
    char *glob = text_copy(pattern);
    if (!glob)
        return fail_memory(error);
    const bool ok = apply_glob(entry, glob, run, error);
    release(glob);
    return ok;
}

/* The object has been through objects_set, so its columns may be written to. */
static void stop_blocking(fcull_scene *scene, size_t object)
{
    scene->objects.kind[object] &= (uint8_t)~OBJECT_BLOCKER;
    meshes_never_block(&scene->meshes, object);
}

bool overrides_apply(const override_list *overrides, fcull_scene *scene, fcull_error *error)
{
    if (!overrides->count)
        return true;
    override_run run = {.scene = scene,
                        .never_blocks = allocate_zeroed(scene->objects.count, sizeof(bool))};
    bool ok = run.never_blocks && match_names(scene, &overrides->patterns, &run.named);
    if (!ok)
        (void)fail_memory(error);
    for (size_t i = 0; ok && i < overrides->count; i++) {
        const override *entry = &overrides->items[i];
        const fcull_text pattern = string_at(&overrides->patterns.list, entry->pattern);
        const fcull_text file = string_at(&overrides->file_names, entry->file);
        if (!apply_override(entry, pattern, &run, error))
            ok = fail_within(error, "%.*s: overrides[%zu]", TEXT_BRIEF(file), entry->number);
    }
    for (size_t i = 0; ok && i < scene->objects.count; i++) {
        if (run.never_blocks[i])
            stop_blocking(scene, i);
    }
    release(run.never_blocks);
    release(run.named.first);
    release(run.named.matches);
    scene->has_distances = objects_have_distances(&scene->objects);
    return ok;
}

void overrides_free(override_list *overrides)
{
    release(overrides->items);
    string_set_free(&overrides->patterns);
    string_list_free(&overrides->file_names);
}
