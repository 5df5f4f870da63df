/* Reads a glTF file into a scene, by running the steps of model.h in order. */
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
    release(node->place);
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
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        release(mesh->primitives[i].target_positions);
        release(mesh->primitives[i].influences);
    }
    gltf_shape_free(mesh->shape);
    for (size_t i = 0; mesh->parts && i < mesh->primitive_count; i++) {
        release(mesh->parts[i].target_boxes);
        gltf_shape_free(mesh->parts[i].shape);
    }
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
    release(model->mover_parts);
    release(model->to_narrow);
    release(model->material_surfaces);
    string_set_free(&model->names);
    gltf_accessors_free(file);
    gltf_storage_free(file);
    gltf_document_free(file);
}

static bool import(gltf_model *model)
{
    static bool (*const steps[])(gltf_model * model) = {
        model_allocate,       gltf_nodes_read,  gltf_header_apply, gltf_opacity_read,
        gltf_hierarchy_build, gltf_meshes_read, gltf_cameras_read, gltf_animations_read,
        gltf_meshes_split,    gltf_nodes_place, gltf_ids_choose,
    };
    gltf_file *file = &model->file;
    if (!gltf_header_check(file) || !gltf_storage_open(file) || !gltf_accessors_create(file))
        return false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!steps[i](model))
            return false;
    }
    model->narrowing_budget = file->budget / 2;
    const size_t first_object = model->scene->objects.count;
    return gltf_objects_add(model) && gltf_movers_narrow(model) && gltf_cameras_add(model) &&
           gltf_resources_add(model, first_object);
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
        .scene = scene,
    };
    bool ok = gltf_document_read(&model.file);
    if (ok && !import(&model))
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

bool glb_scene_read(fcull_scene *scene, const input_file *input, const char *path,
                    const fcull_load_options *options, fcull_error *error)
{
    glb_parts parts;
    return glb_split(input, &parts, error) &&
           read_chunks(scene, json_open(input->name, parts.json, error), parts.binary, path,
                       options);
}
