#include <fnmatch.h>

#include "io/gltf/model.h"

/* Shell patterns. Those that are read, then those that leave every vertex where it is. */
static const char *const SAFE[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_animation_pointer",

    "*_material*",
    "*_texture*",
    "*_light*",
    "*_image*",
    "*_audio*",
    "*_metadata*",
    "*_features",
    "KHR_xmp*",
    "MSFT_packing_*",
    "KHR_node_visibility",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "EXT_mesh_manifold",
    "CESIUM_primitive_outline",
    NULL,
};

/* These move geometry, in a viewer that has them, whether or not the file requires them. */
static const char *const MOVING[] = {
    "*displacement*",
    "*_springBone*",
    "*_constraint*",
    "*_billboard*",
    "*_splatting*",
    "KHR_interactivity",
    "CESIUM_RTC",
    "WEB3D_quantized_attributes",
    NULL,
};

static bool is_among(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns;
}

static bool check_version(gltf_file *file)
{
    const cJSON *asset = gltf_member(file->header, "asset");
    const char *version = cJSON_GetStringValue(gltf_member(asset, "version"));
    const char *least = cJSON_GetStringValue(gltf_member(asset, "minVersion"));
    if (!version || version[0] != '2' || (version[1] && version[1] != '.'))
        return fail(file->error, "asset.version must be \"2.0\"; only glTF 2 is read");
    return !least || strcmp(least, "2.0") == 0 ||
           fail(file->error, "the file needs glTF %.20s; only 2.0 is read", least);
}

bool gltf_check_support(gltf_model *model)
{
    gltf_file *file = &model->file;
    const cJSON *required = NULL, *used = NULL, *item;
    if (!check_version(file) || !gltf_array(file, file->header, "extensionsRequired", &required) ||
        !gltf_array(file, file->header, "extensionsUsed", &used))
        return false;
    cJSON_ArrayForEach (item, required) {
        if (!cJSON_IsString(item))
            return fail(file->error, "extensionsRequired must be a list of strings");
        if (!is_among(item->valuestring, SAFE) || is_among(item->valuestring, MOVING))
            return fail(file->error,
                        "the file requires the extension %.100s, which may move geometry; export "
                        "it without",
                        item->valuestring);
    }
    cJSON_ArrayForEach (item, used) {
        if (cJSON_IsString(item) && is_among(item->valuestring, MOVING)) {
            load_warn(model->options, "%s: bounds do not allow for the extension %.100s",
                      file->json.name, item->valuestring);
            break;
        }
    }
    return true;
}
