#include "io/gltf/document.h"

#include <stdlib.h>
#include <string.h>

#include "io/gltf/extensions.h"
#include "text/json_tree.h"

/* The base is enough for a few million instances from a file of any size. */
enum { BASE_BUDGET_GIB = 1, BUDGET_PER_INPUT_BYTE = 512 };

/* Leaves room in 64 bits to multiply by a stride and add an offset. */
#define MAX_SIZE ((uint64_t)1 << 48)

static const char *const LIST_KEYS[GLTF_LIST_COUNT] = {
    [GLTF_ACCESSORS] = "accessors", [GLTF_ANIMATIONS] = "animations", [GLTF_BUFFERS] = "buffers",
    [GLTF_VIEWS] = "bufferViews",   [GLTF_CAMERAS] = "cameras",       [GLTF_LIGHTS] = "lights",
    [GLTF_MATERIALS] = "materials", [GLTF_MESHES] = "meshes",         [GLTF_NODES] = "nodes",
    [GLTF_SCENES] = "scenes",       [GLTF_SKINS] = "skins",           [GLTF_IMAGES] = "images",
    [GLTF_TEXTURES] = "textures",
};

static bool outline_list(gltf_file *file, json_cursor *cursor, gltf_list list)
{
    gltf_elements *elements = &file->lists[list];
    if (json_peek(cursor) == 'n')
        return json_skip(cursor);
    if (elements->text) {
        json_cursor first = *cursor;
        const json_cursor second = *cursor;
        first.at = elements->text;
        elements->is_repeated = true;
        return json_skip(cursor) && json_check_repeat_at(first, second, LIST_KEYS[list]);
    }
    elements->text = cursor->at;
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "%s must be a list", LIST_KEYS[list]);
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (elements->count == INT32_MAX)
            return json_fail(cursor, cursor->at, "more than the limit of %d elements", INT32_MAX);
        if (!RESERVE(elements->starts, elements->capacity, elements->count + 1))
            return fail_memory(file->error);
        elements->starts[elements->count++] = cursor->at;
        if (!json_skip(cursor))
            return false;
    }
    return !loop.failed;
}

/* Parses the value at the cursor and adds it to `object`. */
static bool keep_member(json_cursor *cursor, const char *key, cJSON *object)
{
    cJSON *value = json_check_and_parse(cursor);
    if (!value)
        return false;
    if (!cJSON_AddItemToObject(object, key, value)) {
        cJSON_Delete(value);
        return fail_memory(cursor->error);
    }
    return true;
}

typedef bool member_reader(gltf_file *file, json_cursor *cursor, const char *key);

/* Calls `read` with the cursor at each member of an object. Any other value is skipped. */
static bool outline_object(gltf_file *file, json_cursor *cursor, member_reader *read)
{
    if (json_peek(cursor) != '{')
        return json_skip(cursor);
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (!read(file, cursor, loop.key))
            return false;
    }
    return !loop.failed;
}

static bool outline_lights_member(gltf_file *file, json_cursor *cursor, const char *key)
{
    if (strcmp(key, "lights") == 0)
        return outline_list(file, cursor, GLTF_LIGHTS);
    return json_skip(cursor);
}

static bool outline_extension(gltf_file *file, json_cursor *cursor, const char *name)
{
    if (strcmp(name, "KHR_lights_punctual") == 0)
        return outline_object(file, cursor, outline_lights_member);
    if (!gltf_extension_matters(name))
        return json_skip(cursor);
    return keep_member(cursor, name, file->extensions);
}

static bool outline_top_member(gltf_file *file, json_cursor *cursor, const char *key)
{
    static const char *const header_keys[] = {"asset", "scene", "extensionsUsed",
                                              "extensionsRequired"};
    if (strcmp(key, "extensions") == 0) {
        file->extensions_text = cursor->at;
        return outline_object(file, cursor, outline_extension);
    }
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++) {
        if (list != GLTF_LIGHTS && strcmp(key, LIST_KEYS[list]) == 0)
            return outline_list(file, cursor, list);
    }
    for (size_t i = 0; i < COUNT_OF(header_keys); i++) {
        if (strcmp(key, header_keys[i]) == 0)
            return keep_member(cursor, key, file->header);
    }
    return json_skip(cursor);
}

bool gltf_document_read(gltf_file *file)
{
    json_cursor cursor = file->json;
    file->budget = (uint64_t)BASE_BUDGET_GIB << 30;
    gltf_budget_add(file, (size_t)(cursor.end - cursor.begin) + file->binary_chunk.length);
    file->header = cJSON_CreateObject();
    file->extensions = cJSON_CreateObject();
    if (!file->header || !file->extensions)
        return fail_memory(file->error);
    if (json_peek(&cursor) != '{')
        return json_fail(&cursor, cursor.at, "glTF must be one JSON object");
    if (!outline_object(file, &cursor, outline_top_member))
        return false;
    if (json_peek(&cursor) >= 0)
        return json_fail(&cursor, cursor.at, "text after the last value");
    return true;
}

void gltf_document_free(gltf_file *file)
{
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++)
        release(file->lists[list].starts);
    cJSON_Delete(file->header);
    cJSON_Delete(file->extensions);
}

bool gltf_read(gltf_file *file, gltf_list list, uint32_t index, gltf_reader *read, void *context)
{
    json_cursor cursor = file->json;
    cursor.at = file->lists[list].starts[index];
    json_tree *tree = json_tree_create(); /* one for each call, since `read` may call again */
    if (!tree)
        return fail_memory(file->error);
    const cJSON *json = json_tree_parse(tree, &cursor);
    bool ok = false;
    if (cJSON_IsObject(json))
        ok = read(file, json, index, context);
    else if (json)
        ok = fail(file->error, "must be an object");
    json_tree_free(tree);
    if (!ok)
        return fail_within(file->error, "%s[%u]", LIST_KEYS[list], index);
    return true;
}

bool gltf_read_all(gltf_file *file, gltf_list list, gltf_reader *read, void *context)
{
    for (uint32_t i = 0; i < gltf_count(file, list); i++) {
        if (!gltf_read(file, list, i, read, context))
            return false;
    }
    return true;
}

void gltf_budget_add(gltf_file *file, size_t input_bytes)
{
    file->budget += (uint64_t)input_bytes * BUDGET_PER_INPUT_BYTE;
}

bool gltf_budget_spend(gltf_file *file, uint64_t count, size_t bytes_each)
{
    if (count > file->budget / bytes_each || count > SIZE_MAX / bytes_each)
        return fail(file->error,
                    "the file expands to more than the limit of %d GiB plus %d times its size",
                    BASE_BUDGET_GIB, BUDGET_PER_INPUT_BYTE);
    file->budget -= count * bytes_each;
    return true;
}

const cJSON *gltf_extension(const cJSON *object, const char *name)
{
    return json_get(json_get(object, "extensions"), name);
}

bool gltf_require(gltf_file *file, const cJSON *object, const char *key)
{
    if (!json_get(object, key))
        return fail(file->error, "%s is missing", key);
    return true;
}

bool gltf_size(gltf_file *file, const cJSON *object, const char *key, uint64_t *size)
{
    return json_get_count(object, key, MAX_SIZE, size, file->error);
}

bool gltf_as_index(gltf_file *file, const cJSON *item, const char *what, gltf_list list,
                   uint32_t *index)
{
    uint64_t value;
    if (!json_as_count(item, what, MAX_SIZE, &value, file->error))
        return false;
    if (value >= gltf_count(file, list))
        return fail(file->error, "%s %llu is out of range: the file has %zu %s", what,
                    (unsigned long long)value, gltf_count(file, list), LIST_KEYS[list]);
    *index = (uint32_t)value;
    return true;
}

bool gltf_index(gltf_file *file, const cJSON *object, const char *key, gltf_list list,
                uint32_t *index)
{
    const cJSON *item = json_get(object, key);
    if (!item)
        return true;
    return gltf_as_index(file, item, key, list, index);
}

bool gltf_pointer_take(const char **pointer, const char *prefix, size_t count, uint32_t *index)
{
    if (!has_prefix(*pointer, prefix))
        return false;
    const char *digits = *pointer + strlen(prefix);
    char *end;
    const unsigned long value = strtoul(digits, &end, 10);
    if (end == digits || value >= count || (*end && *end != '/'))
        return false;
    *index = (uint32_t)value;
    *pointer = *end ? end + 1 : end;
    return true;
}
