/* Writes a glTF file without what its plan prunes. The JSON is edited as text, so that numbers,
 * order, layout and unknown keys keep their bytes. No list that others index into changes. */
#include <strings.h>

#include "io/gltf/gltf_scene.h"
#include "io/gltf/prune_plan.h"
#include "io/gltf/uri.h"

/* Extensions keep their URIs a few levels down. This limit keeps the stack small. */
enum { MAX_URI_DEPTH = 16 };

/* Sets `*folder`, to release, to where the relative URIs of a file at `path` start, or to NULL. */
static bool find_base_folder(const char *path, const char *root, char **folder, fcull_error *error)
{
    uri_folders folders = {0};
    bool ok = uri_folders_find(&folders, path, root, error);
    if (ok && folders.base) {
        *folder = text_copy(text_of(folders.base));
        ok = *folder || fail_memory(error);
    }
    uri_folders_free(&folders);
    return ok;
}

bool gltf_keep_model(fcull_scene *scene, input_file *input, const char *path,
                     const fcull_load_options *options, fcull_error *error)
{
    kept_model *model = &scene->provenance.model;
    if (!options->keep_model || scene->provenance.current_file != 0)
        return true;
    model->name = text_copy(text_of(input->name));
    if (!model->name)
        return fail_memory(error);
    model->content = *input;
    model->content.name = model->name;
    *input = (input_file){0};
    return find_base_folder(path, options->root, &model->folder, error);
}

typedef struct {
    gltf_file file;
    prune_plan plan;
    json_edits edits;
    char *uri_prefix; /* leads from the output's folder to the model's */
} pruning;

typedef bool child_test(const void *context, const json_loop *loop);

/* glTF allows a skin and weights only beside a mesh. */
static bool is_part_of_mesh(const void *context, const json_loop *member)
{
    (void)context;
    return strcmp(member->key, "mesh") == 0 || strcmp(member->key, "skin") == 0 ||
           strcmp(member->key, "weights") == 0;
}

/* These have no meaning without a mesh, and would keep their accessors in use. */
static bool is_instancing(const void *context, const json_loop *member)
{
    (void)context;
    return strcmp(member->key, "EXT_mesh_gpu_instancing") == 0 ||
           strcmp(member->key, "EXT_instance_features") == 0;
}

static bool is_pruned_item(const void *mesh, const json_loop *item)
{
    return is_primitive_pruned(mesh, item->count - 1);
}

static json_cursor element_at(const gltf_file *file, gltf_list list, size_t index)
{
    json_cursor cursor = file->json;
    cursor.at = file->lists[list].starts[index];
    return cursor;
}

/* Removes what `is_removed` picks from the value under `key`, in the object at the cursor. */
static bool remove_under(json_edits *edits, json_cursor cursor, const char *key,
                         child_test *is_removed, const void *context)
{
    json_loop loop = json_enter(&cursor);
    while (json_next(&cursor, &loop)) {
        if (strcmp(loop.key, key) == 0 && !json_edits_remove(edits, cursor, is_removed, context))
            return false;
        if (!json_skip(&cursor))
            return false;
    }
    return !loop.failed;
}

static bool remove_pruned(pruning *job)
{
    const gltf_file *file = &job->file;
    /* Only the first copy would be edited, and most programs read the last. */
    if (file->lists[GLTF_NODES].is_repeated || file->lists[GLTF_MESHES].is_repeated)
        return fail(file->error, "its list of nodes or meshes is given twice; remove one");
    for (size_t i = 0; i < gltf_count(file, GLTF_NODES); i++) {
        if (!job->plan.nodes[i].is_pruned)
            continue;
        const json_cursor node = element_at(file, GLTF_NODES, i);
        if (!json_edits_remove(&job->edits, node, is_part_of_mesh, NULL) ||
            !remove_under(&job->edits, node, "extensions", is_instancing, NULL))
            return false;
    }
    for (size_t i = 0; i < gltf_count(file, GLTF_MESHES); i++) {
        const planned_mesh *mesh = &job->plan.meshes[i];
        if (mesh->primitives && !remove_under(&job->edits, element_at(file, GLTF_MESHES, i),
                                              "primitives", is_pruned_item, mesh))
            return false;
    }
    return true;
}

/* The cursor is at a string, and moves past it. */
static bool redirect_uri(pruning *job, json_cursor *cursor)
{
    const char *opening_quote = cursor->at;
    cJSON *uri = json_parse(cursor);
    if (!uri)
        return false;
    const bool is_relative = uri_is_relative(uri->valuestring);
    cJSON_Delete(uri);
    return !is_relative ||
           json_edits_insert(&job->edits, opening_quote + 1, job->uri_prefix, cursor->error);
}

/* Finds every "uri" within the value at the cursor, and moves past it. Buffers and images have
 * them, and so do extensions for audio, light profiles and shaders. */
static bool redirect_uris(pruning *job, json_cursor *cursor, int depth)
{
    const int opener = json_peek(cursor);
    if ((opener != '{' && opener != '[') || depth == MAX_URI_DEPTH)
        return json_skip(cursor);
    json_loop loop = json_enter(cursor);
    while (json_next(cursor, &loop)) {
        const bool is_uri = strcmp(loop.key, "uri") == 0 || strcmp(loop.key, "schemaUri") == 0;
        bool ok;
        if (is_uri && json_peek(cursor) == '"')
            ok = redirect_uri(job, cursor);
        else if (strcmp(loop.key, "extras") == 0)
            ok = json_skip(cursor);
        else
            ok = redirect_uris(job, cursor, depth + 1);
        if (!ok)
            return false;
    }
    return !loop.failed;
}

/* Makes relative URIs lead to the same files from a model at `path`. */
static bool follow_move(pruning *job, const char *model_folder, const char *path)
{
    char *folder = NULL;
    if (!find_base_folder(path, NULL, &folder, job->file.error))
        return false;
    if (!folder || !model_folder) {
        release(folder);
        return true;
    }
    job->uri_prefix = uri_between_folders(folder, model_folder);
    release(folder);
    if (!job->uri_prefix)
        return fail_memory(job->file.error);
    json_cursor cursor = job->file.json;
    return !*job->uri_prefix || redirect_uris(job, &cursor, 0);
}

bool fcull_prune_check(const fcull_scene *scene, const char *path, fcull_error *error)
{
    const kept_model *model = &scene->provenance.model;
    if (!model->name)
        return fail(error, "the first file must be the glTF or GLB model to prune");
    const bool is_glb = is_glb_scene(&model->content);
    const char *ending = path ? strrchr(path, '.') : NULL;
    if (ending && strcasecmp(ending, is_glb ? ".gltf" : ".glb") == 0)
        return fail(error,
                    "%.200s is a %s file and pruning leaves it one, so the output cannot end in %s",
                    model->name, is_glb ? ".glb" : ".gltf", ending);
    return true;
}

static bool find_json(const input_file *content, glb_parts *parts, fcull_error *error)
{
    if (is_glb_scene(content))
        return glb_split(content, parts, error);
    return input_text(content, &parts->json, error);
}

static bool write_edited(const input_file *content, const glb_parts *parts, json_edits *edits,
                         FILE *out, fcull_error *error)
{
    json_edits_settle(edits);
    if (!is_glb_scene(content))
        json_edits_write(edits, (fcull_text){content->bytes, content->size}, out);
    else if (!glb_write_edited(content, parts, edits, out, error))
        return false;
    if (ferror(out) || fflush(out) != 0)
        return fail_errno(error, "writing");
    return true;
}

bool fcull_prune(const fcull_scene *scene, const uint32_t *seen, size_t count, const char *path,
                 FILE *out, fcull_prune_report *report, fcull_error *error)
{
    fcull_error unwanted;
    error = error ? error : &unwanted;
    const kept_model *model = &scene->provenance.model;
    glb_parts parts = {0};
    if (!fcull_prune_check(scene, path, error) || !find_json(&model->content, &parts, error))
        return false;
    pruning job = {.file = {.json = json_open(model->name, parts.json, error), .error = error}};
    bool ok = gltf_document_read(&job.file) &&
              prune_plan_make(&job.plan, &job.file, scene, seen, count) && remove_pruned(&job) &&
              follow_move(&job, model->folder, path);
    if (ok)
        ok = write_edited(&model->content, &parts, &job.edits, out, error);
    else
        error_prefix(error, "%s", model->name);
    if (ok && report)
        *report = job.plan.report;
    release(job.uri_prefix);
    json_edits_free(&job.edits);
    prune_plan_free(&job.plan);
    gltf_document_free(&job.file);
    return ok;
}
