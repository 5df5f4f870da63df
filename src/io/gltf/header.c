/* What the top level of a glTF file says about the whole: its version and its extensions. */
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

static bool check_version(gltf_file *file)
{
    const cJSON *asset = json_get(file->header, "asset");
    const char *version = "", *least = "2.0";
    if (!json_get_string(asset, "version", &version, file->error) ||
        !json_get_string(asset, "minVersion", &least, file->error))
        return fail_within(file->error, "asset");
    if (strcmp(version, "2") != 0 && strncmp(version, "2.", 2) != 0)
        return fail(file->error, "asset.version must be \"2.0\"; only glTF 2 is read");
    if (strcmp(least, "2.0") != 0)
        return fail(file->error, "the file needs glTF %.20s; only 2.0 is read", least);
    return true;
}

bool gltf_header_check(gltf_file *file)
{
    const cJSON *required = NULL, *used = NULL, *item;
    if (!check_version(file) ||
        !json_get_list(file->header, "extensionsRequired", &required, file->error) ||
        !json_get_list(file->header, "extensionsUsed", &used, file->error))
        return false;
    cJSON_ArrayForEach (item, required) {
        const char *name;
        if (!json_as_string(item, "a required extension", &name, file->error))
            return false;
        if (gltf_extension_effect(name) == EXTENSION_UNKNOWN)
            return fail(file->error,
                        "the file requires the extension %.100s, which is unknown and may move "
                        "geometry; export it without",
                        name);
    }
    return true;
}

/* Whether the file lists an extension with this effect, as used or as required. */
static bool declares(const gltf_file *file, extension_effect effect)
{
    static const char *const keys[] = {"extensionsUsed", "extensionsRequired"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const cJSON *list = json_get(file->header, keys[i]), *item;
        cJSON_ArrayForEach (item, list) {
            if (cJSON_IsString(item) && gltf_extension_effect(item->valuestring) == effect)
                return true;
        }
    }
    return false;
}

/* Marks what a JSON pointer, such as "/nodes/3/scale" in a behaviour graph, lets a program change.
 * A pointer with a parameter in place of the index may reach any element. */
static void mark_moved_target(gltf_model *model, const char *pointer)
{
    gltf_file *file = &model->file;
    const char *rest = pointer;
    uint32_t index;
    if (strstr(pointer, "/extensions/KHR_node_") || strstr(pointer, "/extras/"))
        return;
    if (gltf_pointer_take(&rest, "/nodes/", gltf_count(file, GLTF_NODES), &index)) {
        model->nodes[index].is_unbounded = true;
    } else if (gltf_pointer_take(&rest, "/meshes/", gltf_count(file, GLTF_MESHES), &index)) {
        model->meshes[index].is_unbounded |= has_prefix(rest, "weights");
    } else if (gltf_pointer_take(&rest, "/cameras/", gltf_count(file, GLTF_CAMERAS), &index)) {
        model->cameras[index].is_unbounded = true;
    } else if (has_prefix(pointer, "/nodes/") || has_prefix(pointer, "/meshes/") ||
               has_prefix(pointer, "/cameras/")) {
        file->all_unbounded |= strpbrk(pointer, "{[") != NULL;
    } else if (has_prefix(pointer, GLTF_LIGHTS_POINTER) &&
               (strstr(pointer, "/range") || strstr(pointer, "/outerConeAngle"))) {
        for (size_t i = 0; i < gltf_count(file, GLTF_LIGHTS); i++) {
            const gltf_lens_animation unbounded = {
                .is_driven = true, .is_untimed = true, .range = {0, HUGE_VAL}};
            model->lights[i].animated[LENS_FAR] = unbounded;
            model->lights[i].animated[LENS_HEIGHT] = unbounded;
        }
    }
}

/* Marks what each string within `json` points to. MAX_JSON_DEPTH bounds the recursion. */
static void mark_moved_targets(gltf_model *model, const cJSON *json)
{
    if (cJSON_IsString(json))
        mark_moved_target(model, json->valuestring);
    for (const cJSON *child = json->child; child; child = child->next)
        mark_moved_targets(model, child);
}

/* Marks each node whose index stands within `json` under a key for nodes. `key` is that of `json`,
 * or of the list that it is in. */
static void mark_named_nodes(gltf_model *model, const cJSON *json, const char *key)
{
    const double index = cJSON_GetNumberValue(json);
    if (index >= 0 && index < (double)model->node_count &&
        (strcmp(key, "node") == 0 || strcmp(key, "nodes") == 0 || strcmp(key, "bones") == 0))
        model->nodes[(size_t)index].is_unbounded = true;
    for (const cJSON *child = json->child; child; child = child->next)
        mark_named_nodes(model, child, child->string ? child->string : key);
}

static bool read_material(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)file;
    bool *moves = context;
    moves[index] = gltf_has_moving_extension(json);
    return true;
}

static bool find_moving_materials(gltf_model *model)
{
    gltf_file *file = &model->file;
    const size_t count = gltf_count(file, GLTF_MATERIALS);
    model->material_moves = allocate_zeroed(count, sizeof *model->material_moves);
    if (!model->material_moves)
        return fail_memory(file->error);
    return gltf_read_all(file, GLTF_MATERIALS, read_material, model->material_moves);
}

bool gltf_header_apply(gltf_model *model)
{
    gltf_file *file = &model->file;
    const cJSON *relative_to = json_get(file->extensions, "CESIUM_RTC");
    if (!json_get_numbers(relative_to, "center", FITS_FLOAT, 3, model->origin.v, file->error))
        return fail_within(file->error, "CESIUM_RTC");
    for (const cJSON *item = file->extensions->child; item; item = item->next) {
        /* The "nodes" of a behaviour graph are its own; it reaches the scene through pointers. */
        if (strcmp(item->string, "KHR_interactivity") == 0)
            mark_moved_targets(model, item);
        else if (gltf_extension_effect(item->string) == EXTENSION_MOVES)
            mark_named_nodes(model, item, "");
    }
    file->all_unbounded |= declares(file, EXTENSION_MOVES_ALL);
    if (declares(file, EXTENSION_MOVES))
        return find_moving_materials(model);
    return true;
}
