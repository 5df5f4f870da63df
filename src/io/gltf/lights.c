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

/* Writes a plane that keeps whatever is at most `reach` behind the light, along `normal`. */
static void write_plane(double plane[4], vec3 position, vec3 normal, double reach)
{
    memcpy(plane, normal.v, sizeof normal.v);
    plane[3] = lesser(reach - vec3_dot(normal, position), DBL_MAX);
}

/* Writes the pyramid around a cone, which at its widest is a half-space, and returns its number of
 * planes. That is 0 if the cone has no direction. */
static size_t write_cone(double *planes, const affine *world, double angle)
{
    affine pose;
    if (angle <= 0 || angle > M_PI_2 || !affine_rigid_pose(world, &pose))
        return 0;
    write_plane(planes, pose.origin, vec3_scale(pose.axis[2], -1), 0);
    for (size_t side = 0; side < 4; side++) {
        vec3 normal = {{0, 0, -sin(angle)}};
        normal.v[side / 2] = side % 2 ? -cos(angle) : cos(angle);
        write_plane(planes + 4 * (side + 1), pose.origin, affine_direction(&pose, normal), 0);
    }
    return 5;
}

/* Writes the box around a light's range, and returns its number of planes. */
static size_t write_range(double *planes, vec3 position, double range)
{
    for (size_t side = 0; side < 6; side++) {
        vec3 normal = {{0}};
        normal.v[side / 2] = side % 2 ? -1 : 1;
        write_plane(planes + 4 * side, position, normal, range);
    }
    return 6;
}

void gltf_write_light_volume(const gltf_light *light, const affine *world, written_camera *written)
{
    if (!all_finite(world->origin.v, 3))
        return;
    written->eye = world->origin;
    size_t count = 0;
    if (light->has_cone)
        count += write_cone(written->planes, world, light->cone_angle);
    if (light->range > 0) {
        count += write_range(written->planes + 4 * count, world->origin, light->range);
        written->max_distance = light->range;
        written->given |= CAMERA_BIT(CAMERA_MAX_DISTANCE);
    }
    if (count)
        written->plane_count = count;
}
