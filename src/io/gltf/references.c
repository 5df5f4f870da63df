#include "io/gltf/references.h"

#include <strings.h>

#define NO_LIST GLTF_LIST_COUNT

uint32_t gltf_reference_vertex(const gltf_file *file, gltf_list list, size_t index)
{
    if (list != GLTF_MATERIALS)
        index += gltf_count(file, GLTF_MATERIALS);
    if (list == GLTF_IMAGES)
        index += gltf_count(file, GLTF_TEXTURES);
    return (uint32_t)index;
}

/* Whether the key ends in the noun or its plural, in any letter case. */
static bool ends_in(const char *key, const char *noun)
{
    size_t length = strlen(key);
    if (length && key[length - 1] == 's')
        length--;
    return length >= strlen(noun) &&
           strncasecmp(key + length - strlen(noun), noun, strlen(noun)) == 0;
}

typedef struct {
    gltf_file *file;
    link_graph *graph;
    /* The list of the element that is being linked, or NO_LIST to search the finished graph. */
    gltf_list owner;
} reference_scan;

/* The list that a number under `key` is an index into. `outer_key` is that of the object around. */
static gltf_list list_meant(const reference_scan *scan, const char *outer_key, const char *key)
{
    const bool is_vrm_slot = strcmp(outer_key, "textureProperties") == 0;
    if (strcmp(key, "index") == 0 || ends_in(key, "texture") || is_vrm_slot)
        return GLTF_TEXTURES;
    if (ends_in(key, "image") || (scan->owner == GLTF_TEXTURES && ends_in(key, "source")))
        return GLTF_IMAGES;
    const bool is_level = scan->owner == GLTF_MATERIALS && strcmp(outer_key, "MSFT_lod") == 0;
    if (ends_in(key, "material") || is_level)
        return GLTF_MATERIALS;
    return NO_LIST;
}

static bool take_reference(const reference_scan *scan, gltf_list list, double index)
{
    gltf_file *file = scan->file;
    if (list == NO_LIST || !(index >= 0 && index < (double)gltf_count(file, list)))
        return true;
    const uint32_t vertex = gltf_reference_vertex(file, list, (size_t)index);
    if (scan->owner != NO_LIST)
        return graph_link(scan->graph, vertex, file->error);
    return gltf_budget_spend(file, graph_reach(scan->graph, vertex), sizeof(uint64_t));
}

/* Attributes have any names, but refer to accessors. Tools keep textures in a material's extras,
 * and unrelated numbers in other extras. */
static bool is_skipped(const reference_scan *scan, const char *key)
{
    if (scan->owner != NO_LIST)
        return false;
    return strcmp(key, "attributes") == 0 || strcmp(key, "targets") == 0 ||
           strcmp(key, "extras") == 0;
}

/* A list's items count as standing under its key. MAX_JSON_DEPTH bounds the recursion. */
static bool scan_value(const reference_scan *scan, const cJSON *json, const char *outer_key,
                       const char *key)
{
    if (cJSON_IsNumber(json))
        return take_reference(scan, list_meant(scan, outer_key, key), json->valuedouble);
    for (const cJSON *child = json->child; child; child = child->next) {
        const bool is_member = child->string;
        if (is_member && is_skipped(scan, child->string))
            continue;
        if (!scan_value(scan, child, is_member ? key : outer_key, is_member ? child->string : key))
            return false;
    }
    return true;
}

static bool link_element(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)file;
    (void)index;
    const reference_scan *scan = context;
    if (!scan_value(scan, json, "", ""))
        return false;
    graph_end_vertex(scan->graph);
    return true;
}

bool gltf_references_read(gltf_file *file, link_graph *graph)
{
    static const gltf_list lists[] = {GLTF_MATERIALS, GLTF_TEXTURES, GLTF_IMAGES};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        count += gltf_count(file, lists[i]);
    if (count > INT32_MAX)
        return fail(file->error, "more than the limit of %d materials, textures and images",
                    INT32_MAX);
    if (!graph_create(graph, count, file->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        reference_scan scan = {.file = file, .graph = graph, .owner = lists[i]};
        if (!gltf_read_all(file, lists[i], link_element, &scan))
            return false;
    }
    return true;
}

bool gltf_references_reach(gltf_file *file, link_graph *graph, const cJSON *json)
{
    const reference_scan scan = {.file = file, .graph = graph, .owner = NO_LIST};
    return !json || scan_value(&scan, json, "", "");
}
