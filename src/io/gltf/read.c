/* The two containers, and the order of the steps. */
#include <endian.h>

#include "io/gltf/accessors.h"
#include "io/gltf/gltf_scene.h"
#include "io/gltf/model.h"

static bool model_allocate(gltf_model *model)
{
    gltf_file *file = &model->file;
    model->meshes = allocate_zeroed(gltf_count(file, GLTF_MESHES), sizeof *model->meshes);
    model->skins = allocate_zeroed(gltf_count(file, GLTF_SKINS), sizeof *model->skins);
    model->cameras = allocate_zeroed(gltf_count(file, GLTF_CAMERAS), sizeof *model->cameras);
    model->lights = allocate_zeroed(gltf_count(file, GLTF_LIGHTS), sizeof *model->lights);
    if (!model->meshes || !model->skins || !model->cameras || !model->lights)
        return fail_memory(file->error);
    uint32_t no_name;
    return string_set_intern(&model->names, text_of(""), &no_name, file->error);
}

static void node_free(gltf_node *node)
{
    release(node->poses);
    if (!node->details)
        return;
    release(node->details->weights.rest);
    release(node->details->weights.animated);
    release(node->details->animation);
    release(node->details->levels);
    release(node->details);
}

static void mesh_free(gltf_mesh *mesh)
{
    for (size_t i = 0; i < mesh->primitive_count; i++)
        release(mesh->primitives[i].target_positions);
    for (size_t i = 0; mesh->parts && i < mesh->primitive_count; i++)
        release(mesh->parts[i].target_boxes);
    release(mesh->parts);
    release(mesh->primitives);
    release(mesh->weights.rest);
    release(mesh->weights.animated);
    release(mesh->target_boxes);
}

static void model_free(gltf_model *model)
{
    gltf_file *file = &model->file;
    for (size_t i = 0; i < model->node_count; i++)
        node_free(&model->nodes[i]);
    for (size_t i = 0; model->meshes && i < gltf_count(file, GLTF_MESHES); i++)
        mesh_free(&model->meshes[i]);
    for (size_t i = 0; model->skins && i < gltf_count(file, GLTF_SKINS); i++)
        release(model->skins[i].joints);
    for (size_t i = 0; model->cameras && i < gltf_count(file, GLTF_CAMERAS); i++)
        release(model->cameras[i].fault);
    release(model->nodes);
    release(model->parents_first);
    release(model->meshes);
    release(model->skins);
    release(model->cameras);
    release(model->lights);
    release(model->material_moves);
    string_set_free(&model->names);
    gltf_accessors_free(file);
    gltf_storage_free(file);
    gltf_document_free(file);
}

static bool import(gltf_model *model, fcull_scene *scene)
{
    static bool (*const steps[])(gltf_model * model) = {
        model_allocate,   gltf_nodes_read,   gltf_header_apply,    gltf_hierarchy_build,
        gltf_meshes_read, gltf_cameras_read, gltf_animations_read, gltf_meshes_split,
        gltf_nodes_place, gltf_ids_choose,
    };
    gltf_file *file = &model->file;
    if (!gltf_header_check(file) || !gltf_storage_open(file) || !gltf_accessors_create(file))
        return false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!steps[i](model))
            return false;
    }
    return gltf_objects_add(model, scene) && gltf_cameras_add(model, scene);
}

static bool read_chunks(fcull_scene *scene, json_cursor json, fcull_text binary, const char *path,
                        const fcull_load_options *options)
{
    gltf_model model = {
        .file = {.json = json,
                 .error = json.error,
                 .options = options,
                 .path = path,
                 .binary_chunk = binary},
    };
    bool ok = gltf_document_read(&model.file);
    if (ok && !import(&model, scene))
        ok = fail_within(json.error, "%s", json.name);
    model_free(&model);
    if (vec3_max_abs(scene->up) == 0)
        scene->up = (vec3){{0, 1, 0}};
    return ok;
}

bool gltf_scene_read(fcull_scene *scene, json_cursor json, const char *path,
                     const fcull_load_options *options)
{
    return read_chunks(scene, json, (fcull_text){NULL, 0}, path, options);
}

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

bool is_glb_scene(const input_file *input)
{
    return input->size >= 4 && memcmp(input->bytes, "glTF", 4) == 0;
}

/* Finds the first JSON chunk and the first BIN chunk, and skips any others. */
static bool find_chunks(const input_file *input, fcull_text *json, fcull_text *binary,
                        fcull_error *error)
{
    const char *bytes = input->bytes;
    if (input->size >= GLB_HEADER_SIZE && word_at(bytes + 4) != 2)
        return fail(error, "GLB version %u; only version 2 is read", word_at(bytes + 4));
    if (input->size < GLB_HEADER_SIZE || word_at(bytes + 8) > input->size)
        return fail(error, "the file is shorter than its header says; is it truncated?");
    const size_t size = word_at(bytes + 8);
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        const fcull_text chunk = {bytes + at + CHUNK_HEADER_SIZE, word_at(bytes + at)};
        if (chunk.length > size - at - CHUNK_HEADER_SIZE)
            return fail(error, "the chunk at byte %zu runs past the end of the file", at);
        if (!json->bytes && memcmp(bytes + at + 4, "JSON", 4) == 0)
            *json = chunk;
        else if (!binary->bytes && memcmp(bytes + at + 4, "BIN\0", 4) == 0)
            *binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.length;
    }
    if (!json->bytes)
        return fail(error, "the file has no JSON chunk");
    return true;
}

bool glb_scene_read(fcull_scene *scene, const input_file *input, const char *path,
                    const fcull_load_options *options, fcull_error *error)
{
    fcull_text json = {0}, binary = {0};
    if (!find_chunks(input, &json, &binary, error))
        return fail_within(error, "%s", input->name);
    /* Some exporters pad with zeros in place of spaces, or start with a byte-order mark. */
    while (json.length && !json.bytes[json.length - 1])
        json.length--;
    const input_file chunk = {
        .name = input->name, .bytes = (char *)json.bytes, .size = json.length};
    return input_text(&chunk, &json, error) &&
           read_chunks(scene, json_open(input->name, json, error), binary, path, options);
}
