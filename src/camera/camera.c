#include "camera/camera.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "geometry/region.h"

#define BIT(field) CAMERA_BIT(CAMERA_##field)

#define LENSES (BIT(PROJECTION) | BIT(PERSPECTIVE) | BIT(ORTHOGRAPHIC))
#define FORMS (LENSES | BIT(PLANES) | BIT(VIEW_PROJECTION) | BIT(REGION) | BIT(CASTERS_FOR))
#define POSES (BIT(VIEW) | BIT(WORLD) | BIT(POSITION) | BIT(PATH))
#define LIGHTS (BIT(LIGHT_DIRECTION) | BIT(LIGHT_POSITION))
#define FOVS (BIT(FOV_Y) | BIT(FOV_X))

/* A camera that has any key of `when` must have from `least` to `most` keys of `among`. */
static const struct {
    uint64_t when, among;
    int least, most;
    const char *message;
} FORM_RULES[] = {
    {LENSES, POSES, 1, 1, "needs exactly one of view, world, path, or position and target"},
    {BIT(REGION) | BIT(CASTERS_FOR), POSES, 0, 0, "takes no view, world, position or path"},
    {BIT(PLANES) | BIT(VIEW_PROJECTION), POSES & ~BIT(POSITION), 0, 0,
     "is in world space already, so it takes no view, world or path"},
    {BIT(TARGET), BIT(POSITION), 1, 1, "target needs position"},
    {BIT(STEPS), BIT(PATH), 1, 1, "steps needs path"},
    {BIT(PATH) | BIT(REGION), BIT(EYE), 0, 0, "a path or region has no one eye"},
    {BIT(CASTERS_FOR), LIGHTS, 1, 1, "needs exactly one of light_direction and light_position"},
    {LIGHTS, BIT(CASTERS_FOR), 1, 1, "a light needs casters_for"},
    {BIT(PERSPECTIVE), FOVS, 1, 1, "needs exactly one of fov_y_degrees and fov_x_degrees"},
    {BIT(ORTHOGRAPHIC), BIT(WIDTH) | BIT(HEIGHT), 2, 2, "orthographic needs width and height"},
    {BIT(PERSPECTIVE) | BIT(ORTHOGRAPHIC), BIT(NEAR), 1, 1, "the lens needs near"},
    {BIT(REGION), BIT(REGION_MIN) | BIT(REGION_MAX), 2, 2, "region needs min and max"},
    {BIT(REGION), BIT(MAX_DISTANCE), 1, 1, "region needs max_distance beside it"},
};

bool camera_check_form(const written_camera *written, fcull_error *error)
{
    if (__builtin_popcountll(written->given & FORMS) != 1)
        return fail(error, "needs exactly one of planes, view_projection, projection, "
                           "perspective, orthographic, region and casters_for");
    for (size_t i = 0; i < COUNT_OF(FORM_RULES); i++) {
        const int count = __builtin_popcountll(written->given & FORM_RULES[i].among);
        if (written->given & FORM_RULES[i].when &&
            (count < FORM_RULES[i].least || count > FORM_RULES[i].most))
            return fail(error, "%s", FORM_RULES[i].message);
    }
    if (written->given & LENSES && camera_has(written, CAMERA_POSITION) &&
        !camera_has(written, CAMERA_TARGET))
        return fail(error, "position needs target");
    if (written->max_distance < 0 || written->eye_radius < 0)
        return fail(error, "max_distance and eye_radius must not be negative");
    return true;
}

const char *camera_lack(const written_camera *written)
{
    if (written->given & (BIT(PROJECTION) | BIT(VIEW_PROJECTION)) &&
        !camera_has(written, CAMERA_DEPTH_RANGE))
        return "a projection matrix needs depth_range (or --depth-range): [-1,1] for OpenGL and "
               "WebGL, [0,1] for Direct3D, Vulkan, Metal and WebGPU, [1,0] for reversed Z";
    if (camera_has(written, CAMERA_PERSPECTIVE) && !camera_has(written, CAMERA_ASPECT))
        return "the file leaves the aspect open; give it, as in --aspect 16:9";
    return NULL;
}

static bool make_lens(const written_camera *written, lens *optics, fcull_error *error)
{
    *optics =
        (lens){camera_has(written, CAMERA_PERSPECTIVE), written->width / 2, written->height / 2,
               written->near, camera_has(written, CAMERA_FAR) ? written->far : HUGE_VAL};
    if (!(optics->far > optics->near))
        return fail(error, "far (%.9g) must exceed near (%.9g)", optics->far, optics->near);
    if (!optics->perspective)
        return (written->width > 0 && written->height > 0) ||
               fail(error, "width and height must be positive");
    if (!(written->fov_degrees > 0 && written->fov_degrees < 180))
        return fail(error, "the field of view (%.9g) must be between 0 and 180 degrees",
                    written->fov_degrees);
    if (!(written->aspect > 0) || written->near < 0)
        return fail(error, "aspect must be positive, and near not negative");
    const double slope = tan(written->fov_degrees / 2 * RADIANS_PER_DEGREE);
    const bool vertical = camera_has(written, CAMERA_FOV_Y);
    optics->half_width = vertical ? slope * written->aspect : slope;
    optics->half_height = vertical ? slope : slope / written->aspect;
    return (isfinite(optics->half_width) && isfinite(optics->half_height)) ||
           fail(error, "aspect is out of range");
}

static bool projection_frustum(const written_camera *written, fcull_frustum *frustum,
                               fcull_error *error)
{
    return fcull_frustum_from_matrices(frustum, written->projection, NULL, written->depth_range[0],
                                       written->depth_range[1], error);
}

/* As left-handed projections do. An orthographic one shows it only in how depth grows. */
static bool projection_looks_down_plus_z(const written_camera *written)
{
    const double *m = written->projection;
    return m[11] != 0 ? m[11] > 0 : m[10] * (written->depth_range[1] - written->depth_range[0]) > 0;
}

bool camera_local_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    if (!camera_has(written, CAMERA_PROJECTION)) {
        lens optics;
        if (!make_lens(written, &optics, error))
            return false;
        frustum_from_lens(frustum, &optics);
        return true;
    }
    if (!projection_frustum(written, frustum, error))
        return false;
    for (size_t i = 0; projection_looks_down_plus_z(written) && i < frustum->plane_count; i++)
        frustum->planes[i].normal[2] *= -1;
    return true;
}

vec3 camera_up(const written_camera *written)
{
    return camera_has(written, CAMERA_UP) ? written->up : (vec3){{0, 1, 0}};
}

bool camera_look_at(const written_camera *written, vec3 position, vec3 target, affine *pose,
                    fcull_error *error)
{
    const vec3 sight = vec3_sub(target, position);
    if (vec3_max_abs(sight) == 0)
        return fail(error, "target equals position");
    return affine_look(pose, position, sight, camera_up(written)) ||
           fail(error, "up is parallel to the line of sight; give another up");
}

/* Turns a frustum that looks down -Z to look along `forward`. Engines whose cameras look along
 * another axis are left-handed, which decides where an off-centre frustum's right side is. */
static bool face_forward(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    const vec3 forward =
        camera_has(written, CAMERA_FORWARD) ? written->forward : (vec3){{0, 0, -1}};
    affine axes, inverse;
    const bool distinct = affine_look(&axes, (vec3){{0}}, forward, camera_up(written));
    if (distinct && !(forward.v[0] == 0 && forward.v[1] == 0 && forward.v[2] < 0))
        axes.axis[0] = vec3_scale(axes.axis[0], -1);
    if (!distinct || !affine_invert(&axes, &inverse))
        return fail(error, "up is parallel to the line of sight; beside view or world, forward "
                           "and up name the camera's own axes (-z and +y unless stated)");
    frustum_place(frustum, &inverse, &axes);
    return true;
}

static bool frustum_before_pose(const written_camera *written, fcull_frustum *frustum,
                                fcull_error *error)
{
    /* A projection agrees with its view matrix, and with a world matrix unless told otherwise. */
    if (camera_has(written, CAMERA_PROJECTION) &&
        (camera_has(written, CAMERA_VIEW) ||
         (camera_has(written, CAMERA_WORLD) && !camera_has(written, CAMERA_FORWARD))))
        return projection_frustum(written, frustum, error);
    return camera_local_frustum(written, frustum, error) &&
           (camera_has(written, CAMERA_POSITION) || face_forward(written, frustum, error));
}

static bool posed_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    affine given = affine_from_matrix(written->pose), inverse;
    if (camera_has(written, CAMERA_POSITION) &&
        !camera_look_at(written, written->position, written->target, &given, error))
        return false;
    const bool is_view = camera_has(written, CAMERA_VIEW);
    if (!affine_invert(&given, &inverse))
        return fail(error, "the %s matrix is singular", is_view ? "view" : "world");
    if (!frustum_before_pose(written, frustum, error))
        return false;
    frustum_place(frustum, is_view ? &given : &inverse, is_view ? &inverse : &given);
    for (size_t i = 0; i < frustum->plane_count; i++) {
        if (!all_finite(frustum->planes[i].normal, 3))
            return fail(error, "the camera's numbers are too large");
    }
    return true;
}

static bool region_frustum(const written_camera *written, fcull_frustum *frustum,
                           fcull_error *error)
{
    const aabb *box = &written->region;
    for (int axis = 0; axis < 3; axis++) {
        if (box->min.v[axis] > box->max.v[axis])
            return fail(error, "the region's min.%c (%.9g) exceeds its max.%c (%.9g)", "xyz"[axis],
                        box -> min.v[axis], "xyz"[axis], box -> max.v[axis]);
    }
    frustum_from_region(frustum, box, written->max_distance);
    return true;
}

bool camera_frustum(const written_camera *written, fcull_frustum *frustum, fcull_error *error)
{
    if (camera_has(written, CAMERA_REGION))
        return region_frustum(written, frustum, error);
    if (written->given & LENSES)
        return posed_frustum(written, frustum, error);
    if (camera_has(written, CAMERA_PLANES)
            ? !fcull_frustum_from_planes(frustum, written->planes, written->plane_count, error)
            : !projection_frustum(written, frustum, error))
        return false;
    if (camera_has(written, CAMERA_POSITION))
        frustum_set_eye(frustum, written->position);
    return true;
}

void camera_free(written_camera *written)
{
    release(written->source);
    release(written->name);
    release(written->group);
    release(written->casters_for);
    release(written->planes);
    release(written->path);
    *written = (written_camera){0};
}
