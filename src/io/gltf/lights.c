/* KHR_lights_punctual: the volume that each light reaches, written as a camera made of planes. */
#include <float.h>

#include "io/gltf/model.h"

/* Five for a spot's cone, and six for a range. */
enum { MAX_LIGHT_PLANES = 11 };

static bool read_light(gltf_file *file, const cJSON *json, uint32_t index, void *context)
{
    gltf_model *model = context;
    gltf_light *light = &model->lights[index];
    const char *type = "";
    light->is_read = true;
    light->cone_angle = M_PI_4;
    if (!gltf_name_read(model, json, &light->name) ||
        !json_get_string(json, "type", &type, file->error) ||
        !json_get_number(json, "range", FITS_FLOAT, &light->range, file->error) ||
        !json_get_number(json_get(json, "spot"), "outerConeAngle", FITS_FLOAT, &light->cone_angle,
                         file->error))
        return false;
    light->has_cone = strcmp(type, "spot") == 0;
    light->has_position = light->has_cone || strcmp(type, "point") == 0;
    return true;
}

bool gltf_light_read(gltf_model *model, uint32_t index)
{
    if (model->lights[index].is_read)
        return true;
    return gltf_read(&model->file, GLTF_LIGHTS, index, read_light, model);
}

bool gltf_write_endless_volume(written_camera *written, fcull_error *error)
{
    static const double keeps_everything[4] = {0, 1, 0, DBL_MAX};
    written->planes = allocate(MAX_LIGHT_PLANES, sizeof keeps_everything);
    if (!written->planes)
        return fail_memory(error);
    memcpy(written->planes, keeps_everything, sizeof keeps_everything);
    written->plane_count = 1;
    /* An eye that may be anywhere keeps every level of detail. A light needs that too, because the
     * level that casts its shadow is chosen by the distance from the viewer. */
    written->eye_radius = DBL_MAX;
    written->given |=
        CAMERA_BIT(CAMERA_PLANES) | CAMERA_BIT(CAMERA_EYE) | CAMERA_BIT(CAMERA_EYE_RADIUS);
    return true;
}

/* Writes a plane that keeps whatever is at most `reach` behind the light, along `normal`, from any
 * place that the light goes to. */
static void write_plane(double plane[4], const pose_bounds *poses, vec3 normal, double reach)
{
    const double travel = vec3_dot(vec3_abs(normal), poses->max_shift);
    memcpy(plane, normal.v, sizeof normal.v);
    plane[3] = lesser(reach + travel - vec3_dot(normal, poses->center.origin), DBL_MAX);
}

/* Writes the pyramid around a cone, which at its widest is a half-space, and returns its number of
 * planes. That is 0 if the cone has no one direction. */
static size_t write_cone(double *planes, const pose_bounds *poses, double angle)
{
    affine pose;
    if (poses->max_deviation != 0 || angle <= 0 || angle > M_PI_2)
        return 0;
    if (!gltf_rigid_pose(&poses->center, &pose))
        return 0;
    write_plane(planes, poses, vec3_scale(pose.axis[2], -1), 0);
    for (size_t side = 0; side < 4; side++) {
        vec3 normal = {{0, 0, -sin(angle)}};
        normal.v[side / 2] = side % 2 ? -cos(angle) : cos(angle);
        write_plane(planes + 4 * (side + 1), poses, affine_direction(&pose, normal), 0);
    }
    return 5;
}

/* Writes the box around a light's range, and returns its number of planes. */
static size_t write_range(double *planes, const pose_bounds *poses, double range)
{
    for (size_t side = 0; side < 6; side++) {
        vec3 normal = {{0}};
        normal.v[side / 2] = side % 2 ? -1 : 1;
        write_plane(planes + 4 * side, poses, normal, range);
    }
    return 6;
}

bool gltf_write_light_volume(const gltf_model *model, const gltf_node *node,
                             written_camera *written)
{
    const gltf_light *light = &model->lights[node->carries[ROLE_LIGHT]];
    const pose_bounds poses = node_poses(node);
    if (!gltf_write_endless_volume(written, model->file.error))
        return false;
    if (!light->has_position || node->is_unbounded || model->file.all_unbounded)
        return true;
    if (!all_finite(poses.center.origin.v, 3) || !all_finite(poses.max_shift.v, 3))
        return true;
    written->eye = poses.center.origin;
    size_t count = 0;
    if (light->has_cone && !light->cone_is_animated)
        count += write_cone(written->planes, &poses, light->cone_angle);
    if (light->range > 0 && !light->range_is_animated) {
        count += write_range(written->planes + 4 * count, &poses, light->range);
        written->max_distance = lesser(light->range + vec3_length(poses.max_shift), DBL_MAX);
        written->given |= CAMERA_BIT(CAMERA_MAX_DISTANCE);
    }
    if (count)
        written->plane_count = count;
    return true;
}
