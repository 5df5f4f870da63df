/* Cameras: reading their lenses, and adding one for each node with a camera or light. */
#include <stdio.h>

#include "base/choice.h"
#include "io/gltf/extensions.h"
#include "io/gltf/model.h"

static bool read_required(gltf_file *file, const cJSON *json, const char *key, double *number)
{
    return gltf_require(file, json, key) &&
           json_get_number(json, key, FITS_FLOAT, number, file->error);
}

/* Godot writes one size as both xmag and ymag, and leaves the width to the window. */
static bool is_from_godot(const gltf_file *file)
{
    const cJSON *generator = json_get(json_get(file->header, "asset"), "generator");
    return cJSON_IsString(generator) && strcasestr(generator->valuestring, "godot");
}

static bool read_lens(gltf_file *file, const cJSON *json, gltf_camera *camera)
{
    static const char *const types[] = {"perspective", "orthographic"};
    const char *name = "";
    if (!json_get_string(json, "type", &name, file->error))
        return false;
    const int type = CHOOSE("type", name, types, file->error);
    if (type < 0)
        return false;
    camera->is_perspective = type == 0;
    const cJSON *lens = json_get(json, types[type]);
    if (!json_get_number(lens, "znear", FITS_FLOAT, &camera->znear, file->error) ||
        !json_get_number(lens, "zfar", ENDLESS, &camera->zfar, file->error))
        return false;
    /* Exporters write a zfar of 0 for none, but an orthographic volume may really end there. */
    camera->has_far = camera->zfar != 0 || (camera->znear < 0 && json_get(lens, "zfar"));
    if (camera->is_perspective)
        return read_required(file, lens, "yfov", &camera->yfov) &&
               json_get_number(lens, "aspectRatio", FITS_FLOAT, &camera->aspect, file->error);
    if (!read_required(file, lens, "xmag", &camera->xmag) ||
        !read_required(file, lens, "ymag", &camera->ymag))
        return false;
    camera->has_open_width = camera->xmag == camera->ymag && is_from_godot(file);
    return true;
}

/* A bad lens is recorded and not refused, since the job may not select the camera. */
static bool read_camera(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    gltf_model *model = context;
    gltf_camera *camera = &model->cameras[index];
    camera->is_read = true;
    camera->is_unbounded |= gltf_has_moving_extension(json);
    if (!gltf_name_read(model, json, &camera->name))
        return false;
    if (read_lens(file, json, camera))
        return true;
    error_prefix(file->error, "cameras[%u]", index);
    camera->fault = text_copy(text_of(file->error->message));
    return camera->fault || fail_memory(file->error);
}

bool gltf_cameras_read(gltf_model *model)
{
    for (size_t i = 0; i < model->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        const uint32_t camera = node->carries[ROLE_CAMERA], light = node->carries[ROLE_LIGHT];
        const bool needs_camera =
            node_has_role(node, ROLE_CAMERA) && !model->cameras[camera].is_read;
        if (needs_camera && !gltf_read(&model->file, GLTF_CAMERAS, camera, read_camera, model))
            return false;
        if (node_has_role(node, ROLE_LIGHT) && !gltf_light_read(model, light))
            return false;
    }
    return true;
}

static void write_lens(const gltf_camera *camera, written_camera *written)
{
    if (camera->is_perspective) {
        written->fov_degrees = camera->yfov / RADIANS_PER_DEGREE;
        written->aspect = camera->aspect;
        written->given |= CAMERA_BIT(CAMERA_PERSPECTIVE) | CAMERA_BIT(CAMERA_FOV_Y);
        if (camera->aspect != 0)
            written->given |= CAMERA_BIT(CAMERA_ASPECT);
    } else {
        written->height = 2 * fabs(camera->ymag);
        written->given |= CAMERA_BIT(CAMERA_ORTHOGRAPHIC) | CAMERA_BIT(CAMERA_HEIGHT);
        if (!camera->has_open_width) {
            written->width = 2 * fabs(camera->xmag);
            written->given |= CAMERA_BIT(CAMERA_WIDTH);
        }
    }
    written->near = camera->znear;
    written->far = camera->zfar;
    written->given |= CAMERA_BIT(CAMERA_NEAR);
    if (camera->has_far)
        written->given |= CAMERA_BIT(CAMERA_FAR);
}

/* Gives the camera a flight if its node moves or its lens changes from the numbers in `rest`. */
static bool write_flight(const gltf_model *model, const gltf_node *node,
                         const gltf_lens_animation *animated, const double *rest,
                         camera_flight flight, written_camera *written)
{
    bool changes = node->place != NULL;
    flight.place = node_place(node);
    for (int i = 0; i < LENS_NUMBER_COUNT; i++) {
        lens_number *number = &flight.lens[i];
        number->tracks = animated[i].is_untimed ? NO_TRACK : animated[i].tracks;
        number->idle = animated[i].is_driven ? animated[i].range : EMPTY_RANGE;
        range_include(&number->idle, rest[i]);
        changes |= animated[i].is_driven;
    }
    if (!changes)
        return true;
    written->flight = allocate_bytes(sizeof flight);
    if (!written->flight)
        return fail_memory(model->file.error);
    *written->flight = flight;
    return true;
}

static bool write_camera_flight(const gltf_model *model, const gltf_node *node,
                                written_camera *written)
{
    const gltf_camera *camera = &model->cameras[node->carries[ROLE_CAMERA]];
    const bool is_open = camera->is_perspective ? camera->aspect == 0 : camera->has_open_width;
    const double rest[LENS_NUMBER_COUNT] = {
        [LENS_WIDTH] = camera->is_perspective || is_open ? camera->aspect : camera->xmag,
        [LENS_HEIGHT] = camera->is_perspective ? camera->yfov : camera->ymag,
        [LENS_NEAR] = camera->znear,
        [LENS_FAR] = camera->has_far ? camera->zfar : HUGE_VAL,
    };
    return write_flight(model, node, camera->animated, rest,
                        (camera_flight){.has_open_width = is_open}, written);
}

static bool write_light(const gltf_model *model, const gltf_node *node, written_camera *written)
{
    const gltf_light *light = &model->lights[node->carries[ROLE_LIGHT]];
    if (!gltf_write_endless_volume(written, model->file.error))
        return false;
    if (!light->has_position || node->is_unbounded || model->file.all_unbounded)
        return true;
    const double rest[LENS_NUMBER_COUNT] = {
        [LENS_HEIGHT] = light->has_cone ? light->cone_angle : 0,
        [LENS_FAR] = light->range > 0 ? light->range : HUGE_VAL,
    };
    if (!write_flight(model, node, light->animated, rest, (camera_flight){.is_light = true},
                      written))
        return false;
    if (!written->flight)
        gltf_write_light_volume(light, &node->world, written);
    return true;
}

static bool write_camera(const gltf_model *model, const gltf_node *node, written_camera *written)
{
    fcull_error *error = model->file.error;
    const gltf_camera *camera = &model->cameras[node->carries[ROLE_CAMERA]];
    if (camera->fault)
        return camera_mark_unusable(written, camera->fault, error);
    if (node->is_unbounded || camera->is_unbounded || model->file.all_unbounded)
        return gltf_write_endless_volume(written, error);
    if (!write_camera_flight(model, node, written))
        return false;
    /* A flight has poses of its own. */
    affine pose = affine_identity();
    if (!written->flight && !affine_rigid_pose(&node->world, &pose))
        return camera_mark_unusable(written, "the node's scale leaves the camera no direction",
                                    error);
    affine_to_matrix(&pose, written->pose);
    written->given |= CAMERA_BIT(CAMERA_WORLD);
    write_lens(camera, written);
    return true;
}

/* Sets the camera's source and name. A camera without an id is left to be known by its number. */
static bool write_labels(const gltf_model *model, size_t index, node_role role,
                         written_camera *written)
{
    const gltf_node *node = &model->nodes[index];
    const fcull_text id = string_at(&model->names.list, node->id[role]);
    char text[MAX_NAME_LENGTH];
    snprintf(text, sizeof text, "%s: nodes[%u]", model->file.json.name, node->source);
    written->source = text_copy(text_of(text));
    if (!written->source)
        return fail_memory(model->file.error);
    if (role == ROLE_CAMERA && !id.length)
        return true;
    if (role == ROLE_CAMERA)
        snprintf(text, sizeof text, "%.*s", TEXT_ARGS(id));
    else if (id.length)
        snprintf(text, sizeof text, "light:%.*s", TEXT_ARGS(id));
    else
        snprintf(text, sizeof text, "light:%zu", index);
    written->name = text_copy(text_of(text));
    written->given |= CAMERA_BIT(CAMERA_NAME);
    return written->name || fail_memory(model->file.error);
}

static bool add_cameras_for(gltf_model *model, node_role role)
{
    for (size_t i = 0; i < model->node_count; i++) {
        const gltf_node *node = &model->nodes[i];
        if (!node_has_role(node, role))
            continue;
        written_camera written = {.has_frames = true};
        const bool has_volume = role == ROLE_CAMERA ? write_camera(model, node, &written)
                                                    : write_light(model, node, &written);
        const bool ok = has_volume && write_labels(model, i, role, &written) &&
                        scene_add_camera(model->scene, &written, model->file.error);
        camera_free(&written);
        if (!ok)
            return fail_within(model->file.error, "nodes[%u]", node->source);
    }
    return true;
}

bool gltf_cameras_add(gltf_model *model)
{
    return add_cameras_for(model, ROLE_CAMERA) && add_cameras_for(model, ROLE_LIGHT);
}
