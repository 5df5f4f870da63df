#include "io/gltf/document.h"
#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FREE_WORK_MIB = 64, WORK_PER_INPUT_BYTE = 512, WORK_PER_PARSED_BYTE = 16 };

static const char *const LIST_KEYS[GLTF_LIST_COUNT] = {
    "accessors", "animations", "buffers", "bufferViews", "cameras",
    "lights",    "meshes",     "nodes",   "scenes",      "skins"};

static bool outline_list(gltf_file *file, json_cursor *cursor, gltf_list list)
{
    gltf_elements *elements = &file->lists[list];
    elements->count = 0;
    if (json_peek(cursor) == 'n')
        return json_skip(cursor, NULL);
    if (json_peek(cursor) != '[')
        return json_fail(cursor, cursor->at, "%s must be a list", LIST_KEYS[list]);
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (elements->count == INT32_MAX)
            return json_fail(cursor, cursor->at, "more than the limit of %d elements", INT32_MAX);
        if (!RESERVE(elements->starts, elements->capacity, elements->count + 1))
            return fail_memory(file->error);
        elements->starts[elements->count++] = cursor->at;
        if (!json_skip(cursor, NULL))
            return false;
    }
    return !loop.failed;
}

/* The lights lie at the end of a path of keys. */
static bool outline_lights(gltf_file *file, json_cursor *cursor, const char *const *path)
{
    if (!*path)
        return outline_list(file, cursor, GLTF_LIGHTS);
    if (json_peek(cursor) != '{')
        return json_skip(cursor, NULL);
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        if (strcmp(loop.key, *path) == 0 ? !outline_lights(file, cursor, path + 1)
                                         : !json_skip(cursor, NULL))
            return false;
    }
    return !loop.failed;
}

static bool add_to_header(gltf_file *file, json_cursor *cursor, const char *key)
{
    json_cursor start = *cursor;
    cJSON *value = json_skip(cursor, NULL) ? json_parse(&start) : NULL;
    if (!value)
        return false;
    cJSON_AddItemToObjectCS(file->header, key, value);
    return start.at == cursor->at || json_syntax_error(&start, start.at);
}

static bool outline_member(gltf_file *file, json_cursor *cursor, const char *key)
{
    static const char *const header_keys[] = {"asset", "scene", "extensionsUsed",
                                              "extensionsRequired"};
    static const char *const path_to_lights[] = {"KHR_lights_punctual", "lights", NULL};
    if (strcmp(key, "extensions") == 0)
        return outline_lights(file, cursor, path_to_lights);
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++) {
        if (list != GLTF_LIGHTS && strcmp(key, LIST_KEYS[list]) == 0)
            return outline_list(file, cursor, list);
    }
    for (size_t i = 0; i < COUNT_OF(header_keys); i++) {
        if (strcmp(key, header_keys[i]) == 0)
            return add_to_header(file, cursor, header_keys[i]);
    }
    return json_skip(cursor, NULL);
}

bool gltf_document_read(gltf_file *file)
{
    json_cursor cursor = file->json;
    file->work_left = (uint64_t)FREE_WORK_MIB << 20;
    gltf_earn(file, (size_t)(cursor.end - cursor.begin) + file->binary_chunk.length);
    file->header = cJSON_CreateObject();
    if (!file->header)
        return fail_memory(file->error);
    if (json_peek(&cursor) != '{')
        return json_fail(&cursor, cursor.at, "glTF must be one JSON object");
    json_loop loop = json_enter(&cursor);
    while (json_next(&cursor, &loop)) {
        if (!outline_member(file, &cursor, loop.key))
            return false;
    }
    return !loop.failed &&
           (json_peek(&cursor) < 0 || json_fail(&cursor, cursor.at, "text after the last value"));
}

void gltf_document_free(gltf_file *file)
{
    for (gltf_list list = 0; list < GLTF_LIST_COUNT; list++)
        release(file->lists[list].starts);
    cJSON_Delete(file->header);
}

bool gltf_read(gltf_file *file, gltf_list list, size_t index, gltf_reader *read, void *result)
{
    json_cursor cursor = file->json;
    const char *start = cursor.at = file->lists[list].starts[index];
    cJSON *json = json_parse(&cursor);
    const bool ok = json && (cJSON_IsObject(json) || fail(file->error, "must be an object")) &&
                    gltf_spend(file, (uint64_t)(cursor.at - start), WORK_PER_PARSED_BYTE) &&
                    read(file, json, result);
    cJSON_Delete(json);
    return ok || fail_within(file->error, "%s[%zu]", LIST_KEYS[list], index);
}

void gltf_earn(gltf_file *file, size_t input_bytes)
{
    file->work_left += (uint64_t)input_bytes * WORK_PER_INPUT_BYTE;
}

bool gltf_spend(gltf_file *file, uint64_t count, size_t bytes_each)
{
    if (count > file->work_left / bytes_each || count > SIZE_MAX / bytes_each)
        return fail(file->error,
                    "the file expands to more than the limit of %d MiB plus %d times its size",
                    FREE_WORK_MIB, WORK_PER_INPUT_BYTE);
    file->work_left -= count * bytes_each;
    return true;
}

const cJSON *gltf_member(const cJSON *object, const char *key)
{
    const cJSON *found = NULL;
    for (const cJSON *item = object ? object->child : NULL; item; item = item->next) {
        if (item->string && strcmp(item->string, key) == 0)
            found = item;
    }
    return cJSON_IsNull(found) ? NULL : found;
}

const cJSON *gltf_extension(const cJSON *object, const char *name)
{
    return gltf_member(gltf_member(object, "extensions"), name);
}

bool gltf_require(gltf_file *file, const cJSON *object, const char *key)
{
    return gltf_member(object, key) || fail(file->error, "%s is missing", key);
}

bool gltf_number_item(gltf_file *file, const cJSON *item, const char *what, double *number)
{
    /* FLT_MAX is often spelled with its last digit rounded up. */
    if (!cJSON_IsNumber(item) || fabs(item->valuedouble) > (double)FLT_MAX * 1.0001)
        return fail(file->error, "%s takes only numbers that fit a 32-bit float", what);
    *number = item->valuedouble;
    return true;
}

bool gltf_number(gltf_file *file, const cJSON *object, const char *key, double *number)
{
    const cJSON *item = gltf_member(object, key);
    return !item || gltf_number_item(file, item, key, number);
}

bool gltf_numbers(gltf_file *file, const cJSON *object, const char *key, size_t count,
                  double *numbers)
{
    const cJSON *array = gltf_member(object, key);
    if (!array)
        return true;
    if (!cJSON_IsArray(array) || (size_t)cJSON_GetArraySize(array) != count)
        return fail(file->error, "%s must be a list of %zu numbers", key, count);
    for (const cJSON *item = array->child; item; item = item->next) {
        if (!gltf_number_item(file, item, key, numbers++))
            return false;
    }
    return true;
}

/* The limit leaves room to multiply by a stride and add an offset. */
static bool size_item(gltf_file *file, const cJSON *item, const char *what, uint64_t *size)
{
    const double value = cJSON_GetNumberValue(item);
    if (!(value >= 0 && value <= 0x1p48 && value == floor(value)))
        return fail(file->error, "%s must be a whole number from 0 to the limit of 2^48", what);
    *size = (uint64_t)value;
    return true;
}

bool gltf_size(gltf_file *file, const cJSON *object, const char *key, uint64_t *size)
{
    const cJSON *item = gltf_member(object, key);
    return !item || size_item(file, item, key, size);
}

bool gltf_string(gltf_file *file, const cJSON *object, const char *key, const char **string)
{
    const cJSON *item = gltf_member(object, key);
    if (item && !cJSON_IsString(item))
        return fail(file->error, "%s must be a string", key);
    *string = item ? item->valuestring : *string;
    return true;
}

bool gltf_array(gltf_file *file, const cJSON *object, const char *key, const cJSON **array)
{
    const cJSON *item = gltf_member(object, key);
    if (item && !cJSON_IsArray(item))
        return fail(file->error, "%s must be a list", key);
    *array = item ? item : *array;
    return true;
}

bool gltf_index_item(gltf_file *file, const cJSON *item, const char *what, gltf_list list,
                     uint32_t *index)
{
    uint64_t value;
    if (!size_item(file, item, what, &value))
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
    const cJSON *item = gltf_member(object, key);
    return !item || gltf_index_item(file, item, key, list, index);
}
