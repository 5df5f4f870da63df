#include "io/gltf/extensions.h"

#include <fnmatch.h>
#include <string.h>

#include "base/memory.h"
#include "text/json_values.h"

static bool names_an_articulation(const cJSON *extension)
{
    return json_get(extension, "articulationName");
}

/* A physics body moves unless it is only a collider or a trigger. Early drafts put the type in the
 * extension itself, and later ones in its `motion`. */
static bool is_moving_body(const cJSON *extension)
{
    const cJSON *motion = json_get(extension, "motion");
    const char *type = cJSON_GetStringValue(json_get(motion ? motion : extension, "type"));
    if (!type)
        return motion;
    return strcmp(type, "static") != 0 && strcmp(type, "trigger") != 0;
}

typedef struct {
    const char *pattern; /* as in the shell */
    extension_effect effect;
    bool (*moves)(const cJSON *extension); /* NULL if every use of it may move its element */
} extension_rule;

/* The first rule that matches applies. They cover the whole Khronos registry, and the wildcards
 * also cover extensions that follow its naming. */
static const extension_rule RULES[] = {
    {.pattern = "EXT_mesh_gpu_instancing", .effect = EXTENSION_MODELLED},
    {.pattern = "EXT_meshopt_compression", .effect = EXTENSION_MODELLED},
    {.pattern = "KHR_meshopt_compression", .effect = EXTENSION_MODELLED},
    {.pattern = "KHR_draco_mesh_compression", .effect = EXTENSION_MODELLED},
    {.pattern = "KHR_lights_punctual", .effect = EXTENSION_MODELLED},
    {.pattern = "KHR_mesh_quantization", .effect = EXTENSION_MODELLED},
    {.pattern = "KHR_animation_pointer", .effect = EXTENSION_MODELLED},
    {.pattern = "MSFT_lod", .effect = EXTENSION_MODELLED},
    {.pattern = "CESIUM_RTC", .effect = EXTENSION_MODELLED},

    /* A stream of patches to the file's JSON. */
    {.pattern = "MPEG_scene_dynamic", .effect = EXTENSION_MOVES_ALL},

    /* Nodes that a program or a simulation drives. */
    {.pattern = "AGI_articulations", .effect = EXTENSION_MOVES, .moves = names_an_articulation},
    {.pattern = "KHR_physics_rigid_bodies", .effect = EXTENSION_MOVES, .moves = is_moving_body},
    {.pattern = "OMI_physics_body", .effect = EXTENSION_MOVES, .moves = is_moving_body},
    {.pattern = "KHR_interactivity", .effect = EXTENSION_MOVES},
    {.pattern = "VRM", .effect = EXTENSION_MOVES},
    {.pattern = "VRMC_vrm", .effect = EXTENSION_MOVES},
    {.pattern = "*_springBone*", .effect = EXTENSION_MOVES},
    {.pattern = "*_constraint*", .effect = EXTENSION_MOVES},
    {.pattern = "*_billboard*", .effect = EXTENSION_MOVES},
    /* Meshes that are drawn away from their stored vertices. */
    {.pattern = "*_splatting*", .effect = EXTENSION_MOVES},
    {.pattern = "MPEG_mesh_linking", .effect = EXTENSION_MOVES},
    /* Materials that can displace vertices. */
    {.pattern = "*displacement*", .effect = EXTENSION_MOVES},
    {.pattern = "KHR_techniques_webgl", .effect = EXTENSION_MOVES},
    {.pattern = "NV_materials_mdl", .effect = EXTENSION_MOVES},
    /* Data that changes over time, or that needs a decoding of its own. */
    {.pattern = "MPEG_accessor_timed", .effect = EXTENSION_MOVES},
    {.pattern = "MPEG_buffer_circular", .effect = EXTENSION_MOVES},
    {.pattern = "WEB3D_quantized_attributes", .effect = EXTENSION_MOVES},

    {.pattern = "*_material*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_texture*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_light*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_image*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_audio*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_metadata*", .effect = EXTENSION_HARMLESS},
    {.pattern = "*_features", .effect = EXTENSION_HARMLESS},
    {.pattern = "CESIUM_primitive_outline", .effect = EXTENSION_HARMLESS},
    {.pattern = "EXT_mesh_manifold", .effect = EXTENSION_HARMLESS},
    {.pattern = "EXT_mesh_primitive_edge_visibility", .effect = EXTENSION_HARMLESS},
    {.pattern = "EXT_mesh_primitive_restart", .effect = EXTENSION_HARMLESS},
    {.pattern = "GODOT_single_root", .effect = EXTENSION_HARMLESS},
    {.pattern = "GRIFFEL_bim_data", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_collision_shapes", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_implicit_shapes", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_node_hoverability", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_node_selectability", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_node_visibility", .effect = EXTENSION_HARMLESS},
    {.pattern = "KHR_xmp*", .effect = EXTENSION_HARMLESS},
    {.pattern = "MPEG_animation_timing", .effect = EXTENSION_HARMLESS},
    {.pattern = "MPEG_media", .effect = EXTENSION_HARMLESS},
    {.pattern = "MPEG_viewport_recommended", .effect = EXTENSION_HARMLESS},
    {.pattern = "MSFT_packing_*", .effect = EXTENSION_HARMLESS},
    {.pattern = "OMI_collider", .effect = EXTENSION_HARMLESS},
    {.pattern = "OMI_physics_shape", .effect = EXTENSION_HARMLESS},
};

static extension_rule rule_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        if (fnmatch(RULES[i].pattern, name, 0) == 0)
            return RULES[i];
    }
    return (extension_rule){.effect = EXTENSION_UNKNOWN};
}

extension_effect gltf_extension_effect(const char *name)
{
    return rule_for(name).effect;
}

bool gltf_extension_matters(const char *name)
{
    const extension_effect effect = gltf_extension_effect(name);
    return effect != EXTENSION_UNKNOWN && effect != EXTENSION_HARMLESS;
}

bool gltf_has_moving_extension(const cJSON *element)
{
    const cJSON *extensions = json_get(element, "extensions");
    if (cJSON_IsInvalid(extensions)) /* the key has two values, so nothing is known */
        return true;
    if (!cJSON_IsObject(extensions))
        return false;
    for (const cJSON *extension = extensions->child; extension; extension = extension->next) {
        const extension_rule rule = rule_for(extension->string);
        if (rule.effect == EXTENSION_MOVES && (!rule.moves || rule.moves(extension)))
            return true;
    }
    return false;
}
