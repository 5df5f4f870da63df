/* Cameras, and the cameras that stand for lights. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/memory.h"
#include "io/gltf/model.h"
#include "text/escape.h"

#define BIT(field) CAMERA_BIT(CAMERA_##field)

typedef struct {
    const gltf_model *model;
    const gltf_node *node;
    written_camera written;
} camera_making;

/* Without scale. The line of sight is kept exactly, and up as nearly as a shear allows. */
static bool rigid_pose(const affine *world, affine *pose)
{
    return affine_look(pose, world->origin, vec3_scale(world->axis[2], -1), world->axis[1]) &&
           all_finite(world->origin.v, 3);
}

static bool read_perspective(gltf_file *file, const cJSON *json, written_camera *written)
{
    double radians = 0;
    if (!gltf_require(file, json, "yfov") || !gltf_number(file, json, "yfov", &radians) ||
        !gltf_number(file, json, "aspectRatio", &written->aspect))
        return false;
    written->fov_degrees = radians / RADIANS_PER_DEGREE;
    written->given |= BIT(PERSPECTIVE) | BIT(FOV_Y) | (written->aspect != 0 ? BIT(ASPECT) : 0);
    return true;
}

static bool read_orthographic(gltf_file *file, const cJSON *json, written_camera *written)
{
    double x = 0, y = 0;
    if (!gltf_require(file, json, "xmag") || !gltf_number(file, json, "xmag", &x) ||
        !gltf_require(file, json, "ymag") || !gltf_number(file, json, "ymag", &y))
        return false;
    written->width = 2 * fabs(x);
    written->height = 2 * fabs(y);
    written->given |= BIT(ORTHOGRAPHIC) | BIT(WIDTH) | BIT(HEIGHT);
    return true;
}

static bool read_camera(gltf_file *file, const cJSON *json, void *result)
{
    static const struct {
        const char *name;
        bool (*read)(gltf_file *file, const cJSON *json, written_camera *written);
    } types[] = {{"perspective", read_perspective}, {"orthographic", read_orthographic}};
    camera_making *making = result;
    written_camera *written = &making->written;
    const char *name = "";
    const int type =
        gltf_string(file, json, "type", &name) ? CHOOSE("type", name, types, file->error) : -1;
    if (type < 0)
        return false;
    const cJSON *optics = gltf_member(json, types[type].name);
    if (!types[type].read(file, optics, written) || !gltf_require(file, optics, "znear") ||
        !gltf_number(file, optics, "znear", &written->near) ||
        !gltf_number(file, optics, "zfar", &written->far))
        return false;
    affine pose;
    if (!rigid_pose(&making->node->rest, &pose))
        return fail(file->error, "the node's scale leaves the camera no direction");
    affine_to_matrix(&pose, written->pose);
    written->given |= BIT(WORLD) | BIT(NEAR) | (gltf_member(optics, "zfar") ? BIT(FAR) : 0);
    return true;
}

enum { MOST_LIGHT_PLANES = 11 };

/* Keeps what is up to `reach` behind the plane through the light, wherever the light goes. */
static void add_plane(written_camera *written, const sweep *moves, vec3 normal, double reach)
{
    double *plane = written->planes + 4 * written->plane_count++;
    memcpy(plane, normal.v, sizeof normal.v);
    plane[3] = lesser(
        reach + vec3_dot(vec3_abs(normal), moves->slack) - vec3_dot(normal, written->eye), DBL_MAX);
}

/* The pyramid around the cone, which at its widest is a half-space. */
static void add_cone(written_camera *written, const sweep *moves, double angle)
{
    affine pose;
    if (moves->spread != 0 || !(angle > 0 && angle <= M_PI_2) || !rigid_pose(&moves->middle, &pose))
        return;
    add_plane(written, moves, vec3_scale(pose.axis[2], -1), 0);
    for (int side = 0; side < 4; side++) {
        vec3 normal = {{0, 0, -sin(angle)}};
        normal.v[side / 2] = side % 2 ? -cos(angle) : cos(angle);
        add_plane(written, moves, affine_direction(&pose, normal), 0);
    }
}

static void add_range(written_camera *written, const sweep *moves, double reach)
{
    for (int side = 0; side < 6; side++) {
        vec3 normal = {{0}};
        normal.v[side / 2] = side % 2 ? -1 : 1;
        add_plane(written, moves, normal, reach);
    }
    written->max_distance = lesser(reach + vec3_length(moves->slack), DBL_MAX);
    written->given |= BIT(MAX_DISTANCE);
}

static bool read_light(gltf_file *file, const cJSON *json, void *result)
{
    camera_making *making = result;
    written_camera *written = &making->written;
    const gltf_light *light = &making->model->lights[making->node->carries[ROLE_LIGHT]];
    const char *type = "";
    double reach = 0, angle = M_PI_4;
    if (!gltf_string(file, json, "type", &type) || !gltf_number(file, json, "range", &reach) ||
        !gltf_number(file, gltf_member(json, "spot"), "outerConeAngle", &angle))
        return false;
    written->planes = allocate(MOST_LIGHT_PLANES, 4 * sizeof *written->planes);
    if (!written->planes)
        return fail_memory(file->error);
    /* Levels of detail are chosen from the viewer, so any of them may cast this light's shadow. */
    written->eye_radius = DBL_MAX;
    written->given |= BIT(PLANES) | BIT(EYE) | BIT(EYE_RADIUS);
    const sweep moves = node_sweep(making->node);
    const bool is_spot = strcmp(type, "spot") == 0;
    if ((is_spot || strcmp(type, "point") == 0) && all_finite(moves.middle.origin.v, 3) &&
        all_finite(moves.slack.v, 3)) {
        written->eye = moves.middle.origin;
        if (is_spot && !light->cone_animated)
            add_cone(written, &moves, angle);
        if (reach > 0 && !light->range_animated)
            add_range(written, &moves, reach);
    }
    if (!written->plane_count) {
        static const double everything[4] = {0, 1, 0, DBL_MAX};
        memcpy(written->planes, everything, sizeof everything);
        written->plane_count = 1;
    }
    return true;
}

static bool label(const gltf_model *model, size_t index, node_role role, written_camera *written)
{
    const fcull_text id = string_at(&model->names.list, model->nodes[index].id[role]);
    char text[MAX_NAME_LENGTH];
    snprintf(text, sizeof text, "%s: nodes[%zu]", model->file.json.name, index);
    written->source = text_copy(text_of(text));
    if (role == ROLE_LIGHT && !id.length)
        snprintf(text, sizeof text, "light:%zu", index);
    else
        snprintf(text, sizeof text, "%s%.*s", role == ROLE_LIGHT ? "light:" : "", TEXT_ARGS(id));
    written->name = *text ? text_copy(text_of(text)) : NULL;
    written->given |= *text ? BIT(NAME) : 0;
    return (written->source && (written->name || !*text)) || fail_memory(model->file.error);
}

static bool add_all(gltf_model *model, node_role role, fcull_scene *scene)
{
    gltf_file *file = &model->file;
    for (size_t i = 0; i < gltf_count(file, GLTF_NODES); i++) {
        camera_making making = {.model = model, .node = &model->nodes[i]};
        if (!node_has_role(making.node, role))
            continue;
        const bool ok = gltf_read(file, role == ROLE_CAMERA ? GLTF_CAMERAS : GLTF_LIGHTS,
                                  making.node->carries[role],
                                  role == ROLE_CAMERA ? read_camera : read_light, &making) &&
                        label(model, i, role, &making.written) &&
                        scene_add_camera(scene, &making.written, file->error);
        camera_free(&making.written);
        if (!ok)
            return fail_within(file->error, "nodes[%zu]", i);
    }
    return true;
}

static void warn_of_animated_cameras(const gltf_model *model)
{
    size_t count = 0, first = 0;
    for (size_t i = 0; i < gltf_count(&model->file, GLTF_NODES); i++) {
        const gltf_node *node = &model->nodes[i];
        if (node_has_role(node, ROLE_CAMERA) &&
            (node->moves || model->lens_animated[node->carries[ROLE_CAMERA]]) && !count++)
            first = i;
    }
    if (count)
        load_warn(model->options,
                  "%s: nodes[%zu]: the camera is animated, and is culled for only as it is at rest "
                  "(%zu in all)",
                  model->file.json.name, first, count);
}

bool gltf_cameras_add(gltf_model *model, fcull_scene *scene)
{
    warn_of_animated_cameras(model);
    return add_all(model, ROLE_CAMERA, scene) && add_all(model, ROLE_LIGHT, scene);
}
