#include <stdlib.h>

#include "base/choice.h"
#include "base/memory.h"
#include "io/gltf/accessors.h"
#include "io/gltf/model.h"

/* What a channel drives: some numbers, a rotation, or (all zeros) nothing that bounds need. */
typedef struct {
    size_t width;         /* numbers per keyframe */
    size_t element_width; /* numbers per element of the output accessor */
    range *numbers;
    gltf_motion *rotation;
} driven;

typedef struct {
    bool cubic;
    size_t width, key_count;
    gltf_values times, output; /* the times only if cubic */
} curve;

/* A curve lies in the convex hull of its points: its keyframes and, if it is cubic, the two Bezier
 * control points between each pair. */
static size_t point_count(const curve *path)
{
    return path->cubic && path->key_count ? 3 * path->key_count - 2 : path->key_count;
}

static double coordinate(const curve *path, size_t point, size_t k)
{
    const float *numbers = path->output.numbers + k;
    if (!path->cubic)
        return (double)numbers[point * path->width];
    /* A keyframe is stored as in-tangent, value and out-tangent, which are points too. */
    const size_t key = (point + 1) / 3;
    const double value = (double)numbers[(3 * key + 1) * path->width];
    if (point % 3 == 0)
        return value;
    const float *times = path->times.numbers;
    const double span = (double)times[point % 3 == 1 ? key + 1 : key - 1] - (double)times[key];
    return value + span / 3 * (double)numbers[(point + 1) * path->width];
}

static void include_rotations(const curve *path, gltf_motion *travel)
{
    double previous_along = 0;
    for (size_t point = 0; point < point_count(path); point++) {
        double q[4], square = 0, along = 0, across = 0;
        for (size_t k = 0; k < 4; k++) {
            q[k] = coordinate(path, point, k);
            square += q[k] * q[k];
            along += q[k] * travel->rotation[k];
        }
        for (size_t k = 0; k < 4; k++)
            across += (q[k] - along * travel->rotation[k]) * (q[k] - along * travel->rotation[k]);
        /* A spline from q to -q goes the long way round, where a slerp would stay put. */
        const bool unbounded = square == 0 || (path->cubic && along * previous_along < 0);
        travel->turn = greater(travel->turn, unbounded ? 1 : sqrt(across / square));
        if (!path->cubic) /* splines are normalised as they are played */
            travel->flaw = greater(travel->flaw, fabs(square - 1));
        previous_along = along;
    }
}

static bool read_curve(gltf_file *file, const cJSON *sampler, const driven *target, curve *path)
{
    static const char *const interpolations[] = {"CUBICSPLINE", "LINEAR", "STEP"};
    const char *name = "LINEAR";
    uint32_t input = 0, output = 0;
    if (!gltf_string(file, sampler, "interpolation", &name) ||
        !gltf_require(file, sampler, "input") || !gltf_require(file, sampler, "output") ||
        !gltf_index(file, sampler, "input", GLTF_ACCESSORS, &input) ||
        !gltf_index(file, sampler, "output", GLTF_ACCESSORS, &output))
        return false;
    const int interpolation = CHOOSE("interpolation", name, interpolations, file->error);
    path->cubic = interpolation == 0;
    if (interpolation < 0 || (path->cubic && !gltf_accessor_values(file, input, 1, &path->times)) ||
        !gltf_accessor_values(file, output, target->element_width, &path->output))
        return false;
    const size_t numbers = path->output.count * target->element_width;
    const size_t per_key = (path->cubic ? 3 : 1) * path->width;
    path->key_count = numbers / per_key;
    return (numbers % per_key == 0 && (!path->cubic || path->key_count == path->times.count)) ||
           fail(file->error, "its sampler's output does not have %zu numbers for each keyframe",
                per_key);
}

static bool include_sampler(gltf_file *file, const cJSON *sampler, const driven *target)
{
    curve path = {.width = target->width};
    const bool ok = read_curve(file, sampler, target, &path);
    if (ok && target->rotation)
        include_rotations(&path, target->rotation);
    for (size_t point = 0; ok && target->numbers && point < point_count(&path); point++) {
        for (size_t k = 0; k < path.width; k++)
            range_include(&target->numbers[k], coordinate(&path, point, k));
    }
    release(path.times.numbers);
    release(path.output.numbers);
    return ok;
}

/* Passes over `prefix` and an index below `count`, if the text starts with them. */
static bool take_index(const char **text, const char *prefix, size_t count, uint32_t *index)
{
    if (strncmp(*text, prefix, strlen(prefix)) != 0)
        return false;
    const char *digits = *text + strlen(prefix);
    char *end;
    const unsigned long value = strtoul(digits, &end, 10);
    if (end == digits || value >= count || (*end && *end != '/'))
        return false;
    *index = (uint32_t)value;
    *text = end + (*end == '/');
    return true;
}

/* `property` is "weights" or "weights/N". */
static bool find_weights(gltf_file *file, const char *property, const gltf_mesh *mesh,
                         range *weights, driven *target)
{
    uint32_t one;
    if (strcmp(property, "weights") == 0)
        *target = (driven){mesh->target_count, 1, weights, NULL};
    else if (take_index(&property, "weights/", mesh->target_count, &one))
        *target = (driven){1, 1, weights + one, NULL};
    else
        return fail(file->error, "the mesh has no \"%.100s\"", property);
    return true;
}

static bool is_weights(const char *property)
{
    return strncmp(property, "weights", strlen("weights")) == 0;
}

static bool find_in_node(gltf_model *model, uint32_t index, const char *property, driven *target)
{
    gltf_node *node = &model->nodes[index];
    if (is_weights(property))
        return !node_has_role(node, ROLE_OBJECT) ||
               (gltf_node_start_weights(model, node) &&
                find_weights(&model->file, property, &model->meshes[node->carries[ROLE_OBJECT]],
                             node->weights, target));
    if (strncmp(property, "extensions/", strlen("extensions/")) == 0 ||
        strncmp(property, "extras/", strlen("extras/")) == 0)
        return true;
    static const char *const parts[] = {"translation", "rotation", "scale"};
    const int part = CHOOSE("animated property", property, parts, model->file.error);
    if (part < 0 || !gltf_node_start_motion(model, index))
        return false;
    gltf_motion *travel = node->motion;
    const driven targets[] = {
        {3, 3, travel->translation, NULL}, {4, 4, NULL, travel}, {3, 3, travel->scale, NULL}};
    *target = targets[part];
    travel->reshaped |= part > 0;
    return true;
}

/* KHR_animation_pointer. */
static bool follow_pointer(gltf_model *model, const char *pointer, driven *target)
{
    gltf_file *file = &model->file;
    uint32_t i;
    if (take_index(&pointer, "/nodes/", gltf_count(file, GLTF_NODES), &i))
        return find_in_node(model, i, pointer, target);
    if (take_index(&pointer, "/meshes/", gltf_count(file, GLTF_MESHES), &i)) {
        gltf_mesh *mesh = &model->meshes[i];
        if (!mesh->is_read || !is_weights(pointer))
            return true;
        mesh->weights_animated = true;
        return find_weights(file, pointer, mesh, mesh->weights, target);
    }
    if (take_index(&pointer, "/cameras/", gltf_count(file, GLTF_CAMERAS), &i)) {
        model->lens_animated[i] = true;
    } else if (take_index(&pointer, "/extensions/KHR_lights_punctual/lights/",
                          gltf_count(file, GLTF_LIGHTS), &i)) {
        model->lights[i].range_animated |= strcmp(pointer, "range") == 0;
        model->lights[i].cone_animated |= strcmp(pointer, "spot/outerConeAngle") == 0;
    } else if (strncmp(pointer, "/nodes/", strlen("/nodes/")) == 0) {
        return fail(file->error, "the pointer \"%.100s\" is out of range", pointer);
    }
    return true;
}

static bool find_target(gltf_model *model, const cJSON *json, driven *target)
{
    gltf_file *file = &model->file;
    const char *property = "", *pointer = NULL;
    uint32_t node = GLTF_NONE;
    if (!gltf_string(file, gltf_extension(json, "KHR_animation_pointer"), "pointer", &pointer) ||
        !gltf_string(file, json, "path", &property) ||
        !gltf_index(file, json, "node", GLTF_NODES, &node))
        return false;
    if (pointer)
        return follow_pointer(model, pointer, target);
    return node == GLTF_NONE || find_in_node(model, node, property, target);
}

static bool read_channel(gltf_model *model, const cJSON *json, const cJSON *const *samplers,
                         size_t sampler_count)
{
    gltf_file *file = &model->file;
    driven target = {0};
    uint64_t index = 0;
    if (!gltf_require(file, json, "sampler") || !gltf_size(file, json, "sampler", &index) ||
        !find_target(model, gltf_member(json, "target"), &target))
        return false;
    if (index >= sampler_count)
        return fail(file->error, "its sampler is out of range: there are %zu", sampler_count);
    /* Each channel that shares a sampler searches its members again. */
    return !target.width ||
           (gltf_spend(file, (uint64_t)cJSON_GetArraySize(samplers[index]), sizeof(cJSON)) &&
            include_sampler(file, samplers[index], &target));
}

static bool read_animation(gltf_file *file, const cJSON *json, void *model)
{
    const cJSON *channels = NULL, *sampler_list = NULL, *item;
    if (!gltf_array(file, json, "channels", &channels) ||
        !gltf_array(file, json, "samplers", &sampler_list))
        return false;
    const cJSON **samplers = allocate((size_t)cJSON_GetArraySize(sampler_list), sizeof *samplers);
    if (!samplers)
        return fail_memory(file->error);
    size_t sampler_count = 0, i = 0;
    cJSON_ArrayForEach (item, sampler_list) {
        samplers[sampler_count++] = item;
    }
    bool ok = true;
    for (item = channels ? channels->child : NULL; ok && item; item = item->next, i++)
        ok = read_channel(model, item, samplers, sampler_count) ||
             fail_within(file->error, "channels[%zu]", i);
    release(samplers);
    return ok;
}

bool gltf_animations_read(gltf_model *model)
{
    for (size_t i = 0; i < gltf_count(&model->file, GLTF_ANIMATIONS); i++) {
        if (!gltf_read(&model->file, GLTF_ANIMATIONS, i, read_animation, model))
            return false;
    }
    return true;
}
