/* Animations: the range of each property that they drive, and its tracks for the timeline. */
#include <fnmatch.h>
#include <stdio.h>

#include "base/choice.h"
#include "io/gltf/accessors.h"
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

typedef struct {
    interpolation interpolation;
    uint32_t input, output; /* accessors */
} sampler;

/* What a channel drives. It is all zeros if bounds do not depend on that. */
typedef struct {
    size_t width;              /* numbers in each keyframe */
    size_t element_width;      /* numbers in each element of the output accessor */
    value_range *ranges;       /* one for each number, unless it is a rotation */
    gltf_trs_ranges *rotation; /* if it is one */
    uint32_t *tracks;          /* the property's list; NULL if the timeline does not need it */
    bool *is_untimed;          /* to set if the keys' times are not valid; may be NULL */
    gltf_weights *weights;     /* if it is some of those */
} channel_target;

/* A sampler's keyframes, as one channel reads them. */
typedef struct {
    bool is_cubic;
    size_t width, key_count;
    gltf_values times, output;
} curve;

/* Number `k` of the output's group `group`, where each group has the curve's width. */
static double output_number(const curve *keys, size_t group, size_t k)
{
    if (keys->output.width == 1)
        return gltf_value(&keys->output, group * keys->width + k, 0);
    return gltf_value(&keys->output, group, k);
}

/* A curve lies in the convex hull of its control points. Those are its keyframes and, if it is
 * cubic, the two Bezier points between each pair of them. */
static size_t control_point_count(const curve *keys)
{
    if (keys->is_cubic && keys->key_count)
        return 3 * keys->key_count - 2;
    return keys->key_count;
}

/* Number `k` of a control point. */
static double control_point(const curve *keys, size_t point, size_t k)
{
    if (!keys->is_cubic)
        return output_number(keys, point, k);
    /* Each keyframe is three groups: in-tangent, value and out-tangent. The first in-tangent shapes
     * nothing, so point p comes from group p + 1. */
    const size_t group = point + 1, key = group / 3;
    const double value = output_number(keys, 3 * key + 1, k);
    if (group % 3 == 1)
        return value;
    const size_t neighbour = group % 3 == 2 ? key + 1 : key - 1;
    const double span = gltf_value(&keys->times, neighbour, 0) - gltf_value(&keys->times, key, 0);
    return value + span / 3 * output_number(keys, group, k);
}

static void include_numbers(const curve *keys, value_range *ranges)
{
    for (size_t point = 0; point < control_point_count(keys); point++) {
        for (size_t k = 0; k < keys->width; k++)
            range_include(&ranges[k], control_point(keys, point, k));
    }
}

/* Splits each quaternion into its parts along the rest rotation and across it. The part across, as
 * a share of the whole, is the sine of half the angle between the two rotations. */
static void include_rotations(const curve *keys, gltf_trs_ranges *ranges)
{
    const double *rest = ranges->rest_rotation;
    double previous_along = 0;
    for (size_t point = 0; point < control_point_count(keys); point++) {
        double q[4], length_squared = 0, along = 0, across_squared = 0;
        for (size_t k = 0; k < 4; k++) {
            q[k] = control_point(keys, point, k);
            length_squared += q[k] * q[k];
            along += q[k] * rest[k];
        }
        for (size_t k = 0; k < 4; k++)
            across_squared += (q[k] - along * rest[k]) * (q[k] - along * rest[k]);
        /* q and -q are one rotation, but a spline from one to the other makes a whole turn. */
        const bool turns_fully = keys->is_cubic && along * previous_along < 0;
        const double half_sine =
            turns_fully || length_squared == 0 ? 1 : sqrt(across_squared / length_squared);
        ranges->max_half_sine = greater(ranges->max_half_sine, half_sine);
        if (!keys->is_cubic) /* splines are normalised as they are played */
            ranges->max_norm_error = greater(ranges->max_norm_error, fabs(length_squared - 1));
        previous_along = along;
    }
}

static bool open_curve(gltf_file *file, const sampler *source, const channel_target *target,
                       curve *keys)
{
    *keys = (curve){.is_cubic = source->interpolation == CUBIC_SPLINE, .width = target->width};
    if (!gltf_accessor_values(file, source->input, 1, &keys->times))
        return false;
    if (!gltf_accessor_values(file, source->output, target->element_width, &keys->output) ||
        !gltf_budget_spend(file, keys->output.count, target->element_width * sizeof(double)))
        return false;
    const size_t numbers = (size_t)keys->output.count * target->element_width;
    const size_t per_key = (keys->is_cubic ? 3 : 1) * keys->width;
    keys->key_count = numbers / per_key;
    if (numbers % per_key != 0 || (keys->is_cubic && keys->key_count != keys->times.count))
        return fail(file->error, "its sampler's output does not have %zu numbers for each keyframe",
                    per_key);
    return true;
}

static bool times_are_valid(const gltf_values *times)
{
    double previous = 0;
    for (size_t i = 0; i < times->count; i++) {
        const double time = gltf_value(times, i, 0);
        if (time < previous)
            return false;
        previous = time;
    }
    return times->count > 0;
}

static bool add_track(gltf_model *model, const sampler *source, const curve *keys,
                      const channel_target *target, uint32_t clip)
{
    if (keys->times.count != keys->key_count || !times_are_valid(&keys->times)) {
        if (target->is_untimed)
            *target->is_untimed = true;
        return true;
    }
    const size_t groups = (keys->is_cubic ? 3 : 1) * keys->key_count;
    animation_track track = {
        .times = allocate_bytes((keys->key_count + groups * keys->width) * sizeof(float)),
        .key_count = keys->key_count,
        .width = keys->width,
        .interpolation = source->interpolation,
        .clip = clip,
    };
    if (!track.times)
        return fail_memory(model->file.error);
    track.values = track.times + track.key_count;
    for (size_t i = 0; i < track.key_count; i++)
        track.times[i] = (float)gltf_value(&keys->times, i, 0);
    for (size_t group = 0; group < groups; group++) {
        for (size_t k = 0; k < track.width; k++)
            track.values[group * track.width + k] = (float)output_number(keys, group, k);
    }
    if (target->rotation)
        track_prepare_rotations(&track);
    if (target->weights)
        target->weights->track_count++;
    return timeline_add_track(&model->scene->timeline, &track, target->tracks, model->file.error);
}

/* `property` is "weights" or "weights/N", and `weights` are the mesh's or its node's. */
static bool target_weights(gltf_file *file, const char *property, const gltf_mesh *mesh,
                           gltf_weights *weights, channel_target *target)
{
    const size_t count = mesh->target_count;
    if (!weights->animated) {
        if (!gltf_budget_spend(file, count, sizeof *weights->animated))
            return false;
        weights->animated = allocate(count, sizeof *weights->animated);
        if (!weights->animated)
            return fail_memory(file->error);
        for (size_t i = 0; i < count; i++)
            weights->animated[i] = EMPTY_RANGE;
    }
    *target = (channel_target){
        .width = count, .element_width = 1, .ranges = weights->animated, .weights = weights};
    if (strcmp(property, "weights") == 0) {
        target->tracks = &weights->tracks;
        return true;
    }
    uint32_t one;
    if (!gltf_pointer_take(&property, "weights/", count, &one))
        return fail(file->error, "the mesh has no \"%.100s\"", property);
    target->width = 1;
    target->ranges += one;
    return true;
}

static bool target_node_weights(gltf_model *model, uint32_t index, const char *property,
                                channel_target *target)
{
    const gltf_node *node = &model->nodes[index];
    if (!node_has_role(node, ROLE_OBJECT))
        return true;
    gltf_node_details *details = gltf_node_add_details(model, index);
    if (!details)
        return false;
    const gltf_mesh *mesh = &model->meshes[node->carries[ROLE_OBJECT]];
    return target_weights(&model->file, property, mesh, &details->weights, target);
}

static bool target_node(gltf_model *model, uint32_t index, const char *property,
                        channel_target *target)
{
    static const char *const parts[] = {
        [NODE_TRANSLATION] = "translation", [NODE_ROTATION] = "rotation", [NODE_SCALE] = "scale"};
    if (has_prefix(property, "weights"))
        return target_node_weights(model, index, property, target);
    if (has_prefix(property, "extensions/") || has_prefix(property, "extras/"))
        return true;
    const int part = CHOOSE("animated property", property, parts, model->file.error);
    if (part < 0)
        return false;
    gltf_trs_ranges *ranges = gltf_node_add_animation(model, index);
    if (!ranges)
        return false;
    if (part == NODE_ROTATION)
        *target = (channel_target){.width = 4, .element_width = 4, .rotation = ranges};
    else if (part == NODE_SCALE)
        *target = (channel_target){.width = 3, .element_width = 3, .ranges = ranges->scale};
    else
        *target = (channel_target){.width = 3, .element_width = 3, .ranges = ranges->translation};
    ranges->turns_or_scales |= part != NODE_TRANSLATION;
    target->tracks = &ranges->tracks[part];
    target->is_untimed = &ranges->is_untimed;
    return true;
}

/* `names` has the property for each number of a lens, or NULL. */
static void target_lens(const char *property, const char *const names[LENS_NUMBER_COUNT],
                        gltf_lens_animation *numbers, channel_target *target)
{
    for (int i = 0; i < LENS_NUMBER_COUNT; i++) {
        if (!names[i] || strcmp(property, names[i]) != 0)
            continue;
        gltf_lens_animation *number = &numbers[i];
        if (!number->is_driven)
            *number = (gltf_lens_animation){.is_driven = true, .range = EMPTY_RANGE};
        *target = (channel_target){.width = 1,
                                   .element_width = 1,
                                   .ranges = &number->range,
                                   .tracks = &number->tracks,
                                   .is_untimed = &number->is_untimed};
    }
}

static const char *const PERSPECTIVE_NUMBERS[LENS_NUMBER_COUNT] = {
    "perspective/aspectRatio", "perspective/yfov", "perspective/znear", "perspective/zfar"};
static const char *const ORTHOGRAPHIC_NUMBERS[LENS_NUMBER_COUNT] = {
    "orthographic/xmag", "orthographic/ymag", "orthographic/znear", "orthographic/zfar"};
static const char *const POINT_NUMBERS[LENS_NUMBER_COUNT] = {[LENS_FAR] = "range"};
static const char *const SPOT_NUMBERS[LENS_NUMBER_COUNT] = {
    [LENS_HEIGHT] = "spot/outerConeAngle", [LENS_FAR] = "range"};

/* Finds the target of KHR_animation_pointer. */
static bool target_pointer(gltf_model *model, const char *pointer, channel_target *target)
{
    gltf_file *file = &model->file;
    uint32_t i;
    if (gltf_pointer_take(&pointer, "/nodes/", gltf_count(file, GLTF_NODES), &i))
        return target_node(model, i, pointer, target);
    if (has_prefix(pointer, "/nodes/"))
        return fail(file->error, "the pointer \"%.100s\" is out of range", pointer);
    if (gltf_pointer_take(&pointer, "/meshes/", gltf_count(file, GLTF_MESHES), &i)) {
        gltf_mesh *mesh = &model->meshes[i];
        if (mesh->is_read && has_prefix(pointer, "weights"))
            return target_weights(file, pointer, mesh, &mesh->weights, target);
    } else if (gltf_pointer_take(&pointer, "/cameras/", gltf_count(file, GLTF_CAMERAS), &i)) {
        gltf_camera *camera = &model->cameras[i];
        if (camera->is_read)
            target_lens(pointer,
                        camera->is_perspective ? PERSPECTIVE_NUMBERS : ORTHOGRAPHIC_NUMBERS,
                        camera->animated, target);
    } else if (gltf_pointer_take(&pointer, GLTF_LIGHTS_POINTER, gltf_count(file, GLTF_LIGHTS),
                                 &i)) {
        gltf_light *light = &model->lights[i];
        if (light->is_read)
            target_lens(pointer, light->has_cone ? SPOT_NUMBERS : POINT_NUMBERS, light->animated,
                        target);
    }
    return true;
}

static bool read_target(gltf_model *model, const cJSON *json, channel_target *target)
{
    gltf_file *file = &model->file;
    const cJSON *extension = gltf_extension(json, "KHR_animation_pointer");
    const char *property = "", *pointer = NULL;
    uint32_t node = GLTF_NONE;
    if (!json_get_string(extension, "pointer", &pointer, file->error) ||
        !json_get_string(json, "path", &property, file->error) ||
        !gltf_index(file, json, "node", GLTF_NODES, &node))
        return false;
    if (pointer)
        return target_pointer(model, pointer, target);
    if (node != GLTF_NONE)
        return target_node(model, node, property, target);
    return true;
}

/* An animation's samplers. Each is read when a channel first needs it. */
typedef struct {
    struct sampler_slot {
        const cJSON *unread; /* NULL once it is read */
        sampler sampler;
    } * slots;
    size_t count;
    uint32_t clip; /* the animation's */
} sampler_list;

static bool read_sampler(gltf_file *file, const cJSON *json, sampler *result)
{
    static const char *const interpolations[] = {
        [CUBIC_SPLINE] = "CUBICSPLINE", [LINEAR] = "LINEAR", [STEP] = "STEP"};
    const char *name = "LINEAR";
    if (!json_get_string(json, "interpolation", &name, file->error) ||
        !gltf_require(file, json, "input") || !gltf_require(file, json, "output") ||
        !gltf_index(file, json, "input", GLTF_ACCESSORS, &result->input) ||
        !gltf_index(file, json, "output", GLTF_ACCESSORS, &result->output))
        return false;
    const int chosen = CHOOSE("interpolation", name, interpolations, file->error);
    if (chosen < 0)
        return false;
    result->interpolation = (interpolation)chosen;
    return true;
}

static bool extend_clip(gltf_model *model, const sampler *source, uint32_t clip)
{
    gltf_values times;
    if (!gltf_accessor_values(&model->file, source->input, 1, &times))
        return false;
    if (times.count)
        timeline_extend_clip(&model->scene->timeline, clip,
                             gltf_value(&times, (size_t)times.count - 1, 0));
    return true;
}

static bool read_channel(gltf_model *model, const cJSON *json, const sampler_list *samplers)
{
    gltf_file *file = &model->file;
    channel_target target = {0};
    uint64_t index = 0;
    if (!gltf_require(file, json, "sampler") || !gltf_size(file, json, "sampler", &index) ||
        !read_target(model, json_get(json, "target"), &target))
        return false;
    if (index >= samplers->count)
        return fail(file->error, "its sampler is out of range: there are %zu", samplers->count);
    /* Whatever a channel drives, it may decide how many frames there are. */
    if (!target.width && file->options->fps == 0)
        return true;
    struct sampler_slot *slot = &samplers->slots[index];
    if (slot->unread && !read_sampler(file, slot->unread, &slot->sampler))
        return false;
    slot->unread = NULL;
    if (!extend_clip(model, &slot->sampler, samplers->clip))
        return false;
    if (!target.width)
        return true;
    curve keys;
    if (!open_curve(file, &slot->sampler, &target, &keys))
        return false;
    if (target.rotation)
        include_rotations(&keys, target.rotation);
    else
        include_numbers(&keys, target.ranges);
    if (target.weights) {
        target.weights->channel_count++;
        target.weights->clip = clip_join(target.weights->clip, samplers->clip);
    }
    return !target.tracks || add_track(model, &slot->sampler, &keys, &target, samplers->clip);
}

static bool read_channels(gltf_model *model, const cJSON *channels, const sampler_list *samplers)
{
    const cJSON *channel;
    size_t i = 0;
    cJSON_ArrayForEach (channel, channels) {
        if (!read_channel(model, channel, samplers))
            return fail_within(model->file.error, "channels[%zu]", i);
        i++;
    }
    return true;
}

/* Whether the load options choose an animation. Notes which of their patterns do. */
static bool is_chosen(gltf_model *model, const cJSON *json, uint32_t index)
{
    const fcull_load_options *options = model->file.options;
    const char *name = cJSON_GetStringValue(json_get(json, "name"));
    char number[16];
    snprintf(number, sizeof number, "%u", index);
    bool chosen = false;
    for (size_t i = 0; i < options->animation_count; i++) {
        const char *pattern = options->animations[i];
        const bool is_named = name && strcmp(pattern, name) == 0;
        if (is_named || strcmp(pattern, number) == 0 || fnmatch(pattern, name ? name : "", 0) == 0)
            chosen = model->scene->animations_found[i] = true;
    }
    return chosen;
}

static bool read_animation(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    gltf_model *model = context;
    const bool has_choice = file->options->animation_count > 0;
    if (has_choice && !is_chosen(model, json, index))
        return true;
    const cJSON *channels = NULL, *written_samplers = NULL, *item;
    if (!json_get_list(json, "channels", &channels, file->error) ||
        !json_get_list(json, "samplers", &written_samplers, file->error))
        return false;
    file->all_unbounded |= gltf_has_moving_extension(json);
    sampler_list samplers = {0};
    if (!timeline_add_clip(&model->scene->timeline, &samplers.clip, file->error))
        return false;
    if (has_choice)
        samplers.clip = CHOSEN_CLIP;
    samplers.slots = allocate((size_t)cJSON_GetArraySize(written_samplers), sizeof *samplers.slots);
    if (!samplers.slots)
        return fail_memory(file->error);
    cJSON_ArrayForEach (item, written_samplers) {
        samplers.slots[samplers.count++] = (struct sampler_slot){.unread = item};
    }
    const bool ok = read_channels(model, channels, &samplers);
    release(samplers.slots);
    return ok;
}

bool gltf_animations_read(gltf_model *model)
{
    return gltf_read_all(&model->file, GLTF_ANIMATIONS, read_animation, model);
}
