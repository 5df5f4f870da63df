/* Materials and images: their names and bytes, and which of them each object needs. */
#include <stdio.h>
#include <sys/stat.h>

#include "io/gltf/extensions.h"
#include "io/gltf/model.h"
#include "io/gltf/references.h"
#include "io/gltf/uri.h"

static const gltf_list LIST_OF[RESOURCE_KINDS] = {
    [FCULL_MATERIALS] = GLTF_MATERIALS, [FCULL_IMAGES] = GLTF_IMAGES};

typedef struct {
    gltf_model *model;
    scene_provenance *provenance;
    uri_folders folders;
    link_graph references, nodes;
    uint32_t *numbers[RESOURCE_KINDS]; /* in the scene, for each material and image of the file */
    /* For each mesh: NULL until it is read, then what it needs, or what each of its primitives
     * does. */
    object_needs **needs_of_mesh;
} resource_reader;

/* The scene's number for a vertex of the references, or GLTF_NONE if it is not of that kind. */
static uint32_t number_of(const resource_reader *reader, fcull_resource_kind kind, uint32_t vertex)
{
    const gltf_file *file = &reader->model->file;
    const uint32_t first = gltf_reference_vertex(file, LIST_OF[kind], 0);
    if (vertex < first || vertex - first >= gltf_count(file, LIST_OF[kind]))
        return GLTF_NONE;
    return reader->numbers[kind][vertex - first];
}

/* Lists, in the scene, the resources that the current search has reached. */
static bool list_reached(resource_reader *reader, object_needs *needs)
{
    const link_graph *graph = &reader->references;
    for (fcull_resource_kind kind = 0; kind < RESOURCE_KINDS; kind++) {
        resource_table *table = &reader->provenance->resources[kind];
        needs->of_kind[kind] = resources_start_list(table);
        for (size_t i = 0; i < graph->reached_count; i++) {
            const uint32_t number = number_of(reader, kind, graph->reached[i]);
            if (number != GLTF_NONE &&
                !resources_list(table, &needs->of_kind[kind], number, reader->model->file.error))
                return false;
        }
    }
    return true;
}

/* ---- Names and bytes */

static bool add_named(resource_reader *reader, fcull_resource_kind kind, const cJSON *json,
                      uint32_t index, uint64_t bytes)
{
    gltf_model *model = reader->model;
    uint32_t written;
    if (!gltf_name_read(model, json, &written))
        return false;
    fcull_resource resource = {.name = string_at(&model->names.list, written),
                               .bytes = bytes,
                               .file = reader->provenance->current_file,
                               .index = index};
    char numbered[NUMBER_TEXT_SIZE];
    if (!resource.name.length) {
        snprintf(numbered, sizeof numbered, "%s%u", kind == FCULL_IMAGES ? "image" : "material",
                 index);
        resource.name = text_of(numbered);
    }
    return resources_add(&reader->provenance->resources[kind], &resource,
                         &reader->numbers[kind][index], model->file.error);
}

/* Sets `*real` to the image's real path, to release, if it exists. The file is never opened. */
static bool measure_image_file(const resource_reader *reader, const char *uri, char **real,
                               uint64_t *bytes)
{
    const gltf_file *file = &reader->model->file;
    const fcull_load_options *options = file->options;
    fcull_error cause = {0};
    const uri_outcome outcome = uri_find_file(&reader->folders, uri, real, &cause);
    if (cause.status == FCULL_NO_MEMORY)
        return fail_memory(file->error);
    if (!*real)
        return true;
    struct stat status;
    if (outcome == URI_FOUND && stat(*real, &status) == 0 && S_ISREG(status.st_mode))
        *bytes = (uint64_t)status.st_size;
    return !options->check_file ||
           options->check_file(options->check_file_context, *real, true, file->error);
}

/* A file is one image however many entries name it, so it is never both needed and unused. */
static bool add_image_file(resource_reader *reader, const char *uri, uint32_t index)
{
    gltf_file *file = &reader->model->file;
    char *name = uri_as_path(file->path ? file->path : "", uri), *real = NULL;
    if (!name)
        return fail_memory(file->error);
    text_make_printable(name);
    fcull_resource image = {.name = text_cut(text_of(name), MAX_NAME_LENGTH),
                            .bytes = FCULL_UNKNOWN_BYTES,
                            .file = reader->provenance->current_file,
                            .index = index,
                            .is_file = true};
    const bool ok = measure_image_file(reader, uri, &real, &image.bytes) &&
                    resources_add_file(&reader->provenance->resources[FCULL_IMAGES],
                                       text_of(real ? real : name), &image,
                                       &reader->numbers[FCULL_IMAGES][index], file->error);
    release(real);
    release(name);
    return ok;
}

static bool measure_data_uri(const char *uri, uint64_t *bytes, fcull_error *error)
{
    input_file content = {0};
    fcull_error cause = {0};
    if (uri_decode_data(uri, &content, &cause))
        *bytes = content.size;
    input_close(&content);
    return cause.status != FCULL_NO_MEMORY || fail_memory(error);
}

static bool measure_view(gltf_file *file, const cJSON *json, uint32_t index, void *bytes)
{
    (void)index;
    return gltf_size(file, json, "byteLength", bytes);
}

static bool read_image(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    const char *uri = "";
    uint32_t view = GLTF_NONE;
    uint64_t bytes = FCULL_UNKNOWN_BYTES;
    if (!json_get_string(json, "uri", &uri, file->error) ||
        !gltf_index(file, json, "bufferView", GLTF_VIEWS, &view))
        return false;
    if (*uri && !uri_is_data(uri))
        return add_image_file(context, uri, index);
    if (*uri && !measure_data_uri(uri, &bytes, file->error))
        return false;
    if (view != GLTF_NONE && !gltf_read(file, GLTF_VIEWS, view, measure_view, &bytes))
        return false;
    return add_named(context, FCULL_IMAGES, json, index, bytes);
}

/* A material's bytes are those of its images, so the images must have been read. */
static bool read_material(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    resource_reader *reader = context;
    link_graph *graph = &reader->references;
    resource_table *images = &reader->provenance->resources[FCULL_IMAGES];
    graph_start_search(graph);
    const size_t followed = graph_reach(graph, gltf_reference_vertex(file, GLTF_MATERIALS, index));
    if (!gltf_budget_spend(file, followed, sizeof(uint64_t)))
        return false;
    resource_list used = resources_start_list(images);
    for (size_t i = 0; i < graph->reached_count; i++) {
        const uint32_t image = number_of(reader, FCULL_IMAGES, graph->reached[i]);
        if (image != GLTF_NONE && !resources_list(images, &used, image, file->error))
            return false;
    }
    return add_named(reader, FCULL_MATERIALS, json, index, resources_total_bytes(images, used));
}

/* ---- What objects need */

static bool reach_from_mesh(gltf_file *file, const cJSON *json, uint32_t index, void *references)
{
    (void)index;
    return gltf_references_reach(file, references, json);
}

static bool read_mesh_needs(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    resource_reader *reader = context;
    link_graph *graph = &reader->references;
    const cJSON *primitives = json_get(json, "primitives"), *primitive;
    const bool is_split = reader->model->meshes[index].parts;
    object_needs *needs =
        allocate_zeroed(is_split ? (size_t)cJSON_GetArraySize(primitives) : 1, sizeof *needs);
    reader->needs_of_mesh[index] = needs;
    if (!needs)
        return fail_memory(file->error);
    if (!is_split) {
        graph_start_search(graph);
        return gltf_references_reach(file, graph, json) && list_reached(reader, needs);
    }
    cJSON_ArrayForEach (primitive, primitives) {
        graph_start_search(graph);
        if (!gltf_references_reach(file, graph, primitive) || !list_reached(reader, needs++))
            return false;
    }
    return true;
}

static bool add_object_needs(resource_reader *reader, size_t first_object)
{
    gltf_model *model = reader->model;
    scene_provenance *provenance = reader->provenance;
    for (size_t object = first_object; object < provenance->origin_count; object++) {
        const fcull_origin origin = provenance->origins[object];
        const uint32_t mesh = model->nodes[origin.node].carries[ROLE_OBJECT];
        if (!reader->needs_of_mesh[mesh] &&
            !gltf_read(&model->file, GLTF_MESHES, mesh, read_mesh_needs, reader))
            return false;
        const size_t part = origin.primitive == FCULL_NO_INDEX ? 0 : origin.primitive;
        if (!provenance_add_needs(provenance, object, reader->needs_of_mesh[mesh][part],
                                  model->file.error))
            return false;
    }
    return true;
}

/* ---- What is needed whether or not any object is seen */

static bool reach_from_extensions(gltf_file *file, const cJSON *json, uint32_t index,
                                  void *references)
{
    (void)index;
    return gltf_references_reach(file, references, json_get(json, "extensions"));
}

/* A mesh's own extensions are not a part of any one of its primitives. */
static bool reach_from_split_meshes(resource_reader *reader)
{
    gltf_file *file = &reader->model->file;
    return !file->options->primitives ||
           gltf_read_all(file, GLTF_MESHES, reach_from_extensions, &reader->references);
}

static bool reach_from_top_extensions(gltf_file *file, link_graph *references)
{
    json_cursor cursor = file->json;
    cursor.at = file->extensions_text;
    if (!cursor.at)
        return true;
    cJSON *extensions = json_parse(&cursor);
    const bool ok = extensions && gltf_references_reach(file, references, extensions);
    cJSON_Delete(extensions);
    return ok;
}

/* Whether the file uses an extension whose way of referring to an image may not be recognised. */
static bool uses_foreign_extension(const gltf_file *file)
{
    const cJSON *used = json_get(file->header, "extensionsUsed"), *item;
    cJSON_ArrayForEach (item, used) {
        if (cJSON_IsString(item) && gltf_extension_effect(item->valuestring) == EXTENSION_UNKNOWN)
            return true;
    }
    return false;
}

/* Reaches every image that no material uses. */
static bool reach_unclaimed_images(gltf_file *file, link_graph *graph)
{
    const uint32_t first = gltf_reference_vertex(file, GLTF_IMAGES, 0);
    const size_t count = gltf_count(file, GLTF_IMAGES);
    bool *is_claimed = allocate(count, sizeof *is_claimed);
    if (!is_claimed)
        return fail_memory(file->error);
    for (uint32_t i = 0; i < gltf_count(file, GLTF_MATERIALS); i++)
        graph_reach(graph, gltf_reference_vertex(file, GLTF_MATERIALS, i));
    memcpy(is_claimed, &graph->is_reached[first], count * sizeof *is_claimed);
    graph_start_search(graph);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_claimed[i])
            graph_reach(graph, first + i);
    }
    release(is_claimed);
    return true;
}

static void mark_reached(const resource_reader *reader, unsigned use)
{
    const link_graph *graph = &reader->references;
    for (fcull_resource_kind kind = 0; kind < RESOURCE_KINDS; kind++) {
        for (size_t i = 0; i < graph->reached_count; i++) {
            const uint32_t number = number_of(reader, kind, graph->reached[i]);
            if (number != GLTF_NONE)
                reader->provenance->resources[kind].items[number].resource.other_uses |= use;
        }
    }
}

/* Such as a sky, an image-based light or a node's light map. This also reads the graph of nodes. */
static bool mark_always_needed(resource_reader *reader)
{
    gltf_file *file = &reader->model->file;
    link_graph *graph = &reader->references;
    graph_start_search(graph);
    if (uses_foreign_extension(file) && !reach_unclaimed_images(file, graph))
        return false;
    if (!reach_from_top_extensions(file, graph) || !reach_from_split_meshes(reader) ||
        !gltf_read_all(file, GLTF_SCENES, reach_from_extensions, graph) ||
        !gltf_read_all(file, GLTF_CAMERAS, reach_from_extensions, graph) ||
        !gltf_node_graph_read(file, &reader->nodes, reach_from_extensions, graph))
        return false;
    mark_reached(reader, FCULL_ALWAYS_NEEDED);
    return true;
}

static bool mark_other_scenes(resource_reader *reader)
{
    gltf_model *model = reader->model;
    gltf_file *file = &model->file;
    bool *is_read = allocate_zeroed(gltf_count(file, GLTF_MESHES), sizeof *is_read);
    if (!is_read)
        return fail_memory(file->error);
    graph_start_search(&reader->references);
    bool ok = gltf_reach_other_scenes(file, &reader->nodes);
    for (size_t i = 0; ok && i < reader->nodes.reached_count; i++) {
        const uint32_t mesh = model->nodes[reader->nodes.reached[i]].carries[ROLE_OBJECT];
        if (mesh == GLTF_NONE || is_read[mesh])
            continue;
        is_read[mesh] = true;
        ok = gltf_read(file, GLTF_MESHES, mesh, reach_from_mesh, &reader->references);
    }
    release(is_read);
    mark_reached(reader, FCULL_IN_OTHER_SCENE);
    return ok;
}

static bool read_resources(resource_reader *reader, size_t first_object)
{
    gltf_file *file = &reader->model->file;
    reader->needs_of_mesh = allocate_zeroed(gltf_count(file, GLTF_MESHES), sizeof(object_needs *));
    reader->numbers[FCULL_MATERIALS] = allocate(gltf_count(file, GLTF_MATERIALS), sizeof(uint32_t));
    reader->numbers[FCULL_IMAGES] = allocate(gltf_count(file, GLTF_IMAGES), sizeof(uint32_t));
    if (!reader->needs_of_mesh || !reader->numbers[FCULL_MATERIALS] ||
        !reader->numbers[FCULL_IMAGES])
        return fail_memory(file->error);
    return uri_folders_find(&reader->folders, file->path, file->options->root, file->error) &&
           gltf_references_read(file, &reader->references) &&
           gltf_read_all(file, GLTF_IMAGES, read_image, reader) &&
           gltf_read_all(file, GLTF_MATERIALS, read_material, reader) &&
           add_object_needs(reader, first_object) && mark_always_needed(reader) &&
           mark_other_scenes(reader);
}

bool gltf_resources_add(gltf_model *model, size_t first_object)
{
    if (!model->file.options->resources)
        return true;
    resource_reader reader = {.model = model, .provenance = &model->scene->provenance};
    const bool ok = read_resources(&reader, first_object);
    reader.provenance->has_resources = true;
    for (size_t i = 0; reader.needs_of_mesh && i < gltf_count(&model->file, GLTF_MESHES); i++)
        release(reader.needs_of_mesh[i]);
    release(reader.needs_of_mesh);
    release(reader.numbers[FCULL_MATERIALS]);
    release(reader.numbers[FCULL_IMAGES]);
    graph_free(&reader.references);
    graph_free(&reader.nodes);
    uri_folders_free(&reader.folders);
    return ok;
}
