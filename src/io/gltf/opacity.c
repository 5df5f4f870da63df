/* Finds the materials and nodes that cannot be relied on to hide what is behind them. */
#include "io/gltf/model.h"

/* Extensions that change only the colour of a surface. Any other may let light through. */
static const char *const OPAQUE_EXTENSIONS[] = {
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_materials_volume", /* has no effect without transmission */
    "KHR_xmp_json_ld",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
};

static bool is_absent_or_zero(const cJSON *number)
{
    return !number || cJSON_GetNumberValue(number) == 0;
}

static bool keeps_opaque(const cJSON *extension)
{
    if (strcmp(extension->string, "KHR_materials_transmission") == 0)
        return is_absent_or_zero(json_get(extension, "transmissionFactor"));
    for (size_t i = 0; i < COUNT_OF(OPAQUE_EXTENSIONS); i++) {
        if (strcmp(extension->string, OPAQUE_EXTENSIONS[i]) == 0)
            return true;
    }
    return false;
}

static bool is_opaque(const cJSON *material)
{
    const cJSON *mode = json_get(material, "alphaMode");
    if (mode && !(cJSON_IsString(mode) && strcmp(mode->valuestring, "OPAQUE") == 0))
        return false;
    const cJSON *extensions = json_get(material, "extensions"), *extension;
    if (extensions && !cJSON_IsObject(extensions))
        return false;
    cJSON_ArrayForEach (extension, extensions) {
        if (!keeps_opaque(extension))
            return false;
    }
    return true;
}

/* What a surface is taken to be when nothing is known of it. */
enum { SURFACE_UNKNOWN = SURFACE_BACK_DRAWN };

static bool read_material(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    (void)file;
    uint8_t *surface = (uint8_t *)context + index;
    const cJSON *two_sided = json_get(json, "doubleSided");
    /* A lower level of detail is another material, with its own sides. */
    if (gltf_extension(json, "MSFT_lod") || (two_sided && !cJSON_IsBool(two_sided))) {
        *surface = SURFACE_UNKNOWN;
        return true;
    }
    /* Renderers draw the far side of a volume, whatever doubleSided says. */
    const bool opaque = is_opaque(json);
    if (cJSON_IsTrue(two_sided) || (!opaque && gltf_extension(json, "KHR_materials_volume")))
        *surface |= SURFACE_BACK_DRAWN;
    if (opaque)
        *surface |= SURFACE_FRONT_BLOCKS;
    if (opaque && cJSON_IsTrue(two_sided))
        *surface |= SURFACE_BACK_BLOCKS;
    return true;
}

/* Finds the elements of a list that a JSON pointer may lead into: one, or all if it has a template
 * such as {index} in place of a number. */
static void find_pointed_range(const char *pointer, const char *prefix, size_t count, size_t *begin,
                               size_t *end)
{
    uint32_t index;
    *begin = *end = 0;
    if (gltf_pointer_take(&pointer, prefix, count, &index)) {
        *begin = index;
        *end = *begin + 1;
    } else if (has_prefix(pointer, prefix)) {
        *end = count;
    }
}

/* Marks what an animation or a behaviour graph may hide or make clear through this pointer. */
static bool mark_hidden_target(gltf_model *model, const char *pointer)
{
    gltf_file *file = &model->file;
    size_t begin = 0, end = 0;
    if (strstr(pointer, "/KHR_node_visibility")) {
        find_pointed_range(pointer, "/nodes/", gltf_count(file, GLTF_NODES), &begin, &end);
        for (size_t i = begin; i < end; i++)
            model->nodes[i].may_vanish = true;
    } else if (strstr(pointer, "/KHR_materials_transmission") || strstr(pointer, "/alphaMode") ||
               strstr(pointer, "/doubleSided")) {
        find_pointed_range(pointer, "/materials/", gltf_count(file, GLTF_MATERIALS), &begin, &end);
        memset(model->material_surfaces + begin, SURFACE_UNKNOWN, end - begin);
    }
    return gltf_budget_spend(file, end - begin, 1);
}

/* Marks what each string within `json` points to. MAX_JSON_DEPTH bounds the recursion. */
static bool mark_hidden_targets(gltf_model *model, const cJSON *json)
{
    if (cJSON_IsString(json))
        return mark_hidden_target(model, json->valuestring);
    for (const cJSON *child = json->child; child; child = child->next) {
        if (!mark_hidden_targets(model, child))
            return false;
    }
    return true;
}

static bool read_animation(gltf_file *file, const cJSON *json, uint32_t index, void *model)
{
    (void)file;
    (void)index;
    return mark_hidden_targets(model, json);
}

/* Only one level of detail is drawn at a time, and perhaps none. */
static void mark_levels_of_detail(gltf_model *model)
{
    for (size_t i = 0; i < gltf_count(&model->file, GLTF_NODES); i++) {
        const gltf_node_details *details = model->nodes[i].details;
        for (size_t k = 0; details && k < details->level_count; k++) {
            model->nodes[i].may_vanish = true;
            model->nodes[details->levels[k]].may_vanish = true;
        }
    }
}

bool gltf_opacity_read(gltf_model *model)
{
    gltf_file *file = &model->file;
    if (!file->options->triangles)
        return true;
    const size_t materials = gltf_count(file, GLTF_MATERIALS);
    model->material_surfaces = allocate_zeroed(materials, sizeof *model->material_surfaces);
    if (!model->material_surfaces)
        return fail_memory(file->error);
    if (!gltf_read_all(file, GLTF_MATERIALS, read_material, model->material_surfaces) ||
        !gltf_read_all(file, GLTF_ANIMATIONS, read_animation, model))
        return false;
    const cJSON *behaviour = json_get(file->extensions, "KHR_interactivity");
    if (behaviour && !mark_hidden_targets(model, behaviour))
        return false;
    mark_levels_of_detail(model);
    return true;
}

/* The surface of the material that a primitive, or one of its variants, names. */
static unsigned named_surface(const gltf_model *model, const cJSON *json)
{
    const cJSON *material = json_get(json, "material");
    if (!material)
        return SURFACE_FRONT_BLOCKS; /* the default material is opaque and one-sided */
    const double index = cJSON_GetNumberValue(material);
    if (index >= 0 && index < (double)gltf_count(&model->file, GLTF_MATERIALS))
        return model->material_surfaces[(size_t)index];
    return SURFACE_UNKNOWN;
}

uint8_t gltf_primitive_surface(const gltf_model *model, const cJSON *primitive)
{
    if (!model->material_surfaces)
        return SURFACE_UNKNOWN;
    /* A side is drawn if any variant draws it, and blocks only if it does in all. */
    unsigned in_all = named_surface(model, primitive), in_any = in_all;
    const cJSON *variants = gltf_extension(primitive, "KHR_materials_variants");
    const cJSON *mappings = json_get(variants, "mappings"), *mapping;
    cJSON_ArrayForEach (mapping, mappings) {
        in_all &= named_surface(model, mapping);
        in_any |= named_surface(model, mapping);
    }
    return (uint8_t)(in_all | (in_any & SURFACE_BACK_DRAWN));
}
