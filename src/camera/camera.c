#include "camera/camera.h"

#include <float.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#define BIT(field) CAMERA_BIT(CAMERA_##field)

#define LENSES (BIT(PROJECTION) | BIT(PERSPECTIVE) | BIT(ORTHOGRAPHIC))
#define FORMS (LENSES | BIT(PLANES) | BIT(VIEW_PROJECTION) | BIT(REGION) | BIT(CASTERS_FOR))
#define POSES (BIT(VIEW) | BIT(WORLD) | BIT(POSITION) | BIT(PATH))
#define LIGHTS (BIT(LIGHT_DIRECTION) | BIT(LIGHT_POSITION))
#define FOVS (BIT(FOV_Y) | BIT(FOV_X))

/* A camera that has any key of `when` must have from `min` to `max` keys of `among`. */
static const struct {
    uint64_t when, among;
    int min, max;
    const char *message;
} FORM_RULES[] = {
    {LENSES, POSES, 1, 1, "needs exactly one of view, world, path, or position and target"},
    {BIT(REGION) | BIT(CASTERS_FOR), POSES, 0, 0, "takes no view, world, position or path"},
    {BIT(PLANES) | BIT(VIEW_PROJECTION), POSES & ~BIT(POSITION), 0, 0,
     "is in world space already, so it takes no view, world or path"},
    {BIT(TARGET), BIT(POSITION), 1, 1, "target needs position"},
    {BIT(PLANE_ROLES), BIT(PLANES), 1, 1, "plane_roles needs planes"},
    {BIT(STEPS), BIT(PATH), 1, 1, "steps needs path"},
    {BIT(PATH) | BIT(REGION), BIT(EYE), 0, 0, "a path or region has no one eye"},
    {BIT(CASTERS_FOR), LIGHTS, 1, 1, "needs exactly one of light_direction and light_position"},
    {LIGHTS, BIT(CASTERS_FOR), 1, 1, "a light needs casters_for"},
    {BIT(PERSPECTIVE), FOVS, 1, 1, "needs exactly one of fov_y_degrees and fov_x_degrees"},
    {BIT(ORTHOGRAPHIC), BIT(WIDTH) | BIT(HEIGHT), 1, 2, "orthographic needs width and height"},
    {BIT(PERSPECTIVE) | BIT(ORTHOGRAPHIC), BIT(NEAR), 1, 1, "the lens needs near"},
    {BIT(REGION), BIT(REGION_MIN) | BIT(REGION_MAX), 2, 2, "region needs min and max"},
    {BIT(REGION), BIT(MAX_DISTANCE), 1, 1, "region needs max_distance beside it"},
};

bool camera_check_form(const written_camera *written, fcull_error *error)
{
    if (camera_has(written, CAMERA_UNUSABLE))
        return true;
    if (__builtin_popcountll(written->given & FORMS) != 1)
        return fail(error, "needs exactly one of planes, view_projection, projection, "
                           "perspective, orthographic, region and casters_for");
    for (size_t i = 0; i < COUNT_OF(FORM_RULES); i++) {
        if (!(written->given & FORM_RULES[i].when))
            continue;
        const int count = __builtin_popcountll(written->given & FORM_RULES[i].among);
        if (count < FORM_RULES[i].min || count > FORM_RULES[i].max)
            return fail(error, "%s", FORM_RULES[i].message);
    }
    if (camera_needs_pose(written) && camera_has(written, CAMERA_POSITION) &&
        !camera_has(written, CAMERA_TARGET))
        return fail(error, "position needs target");
    if (camera_has(written, CAMERA_PLANE_ROLES) &&
        written->plane_role_count != written->plane_count)
        return fail(error, "plane_roles needs one entry for each plane");
    if (written->max_distance < 0 || written->eye_radius < 0)
        return fail(error, "max_distance and eye_radius must not be negative");
    if (written->overscan_percent < 0)
        return fail(error, "overscan_percent must not be negative");
    return true;
}

fcull_camera_form camera_form(const written_camera *written)
{
    switch (written->given & (FORMS | BIT(UNUSABLE))) {
    case BIT(PLANES):
        return FCULL_FORM_PLANES;
    case BIT(VIEW_PROJECTION):
        return FCULL_FORM_VIEW_PROJECTION;
    case BIT(PROJECTION):
        return FCULL_FORM_PROJECTION;
    case BIT(PERSPECTIVE):
        return FCULL_FORM_PERSPECTIVE;
    case BIT(ORTHOGRAPHIC):
        return FCULL_FORM_ORTHOGRAPHIC;
    case BIT(REGION):
        return FCULL_FORM_REGION;
    case BIT(CASTERS_FOR):
        return FCULL_FORM_CASTERS;
    default:
        return FCULL_FORM_UNUSABLE;
    }
}

double camera_aspect(const written_camera *written)
{
    double aspect = 0;
    if (camera_has(written, CAMERA_PERSPECTIVE))
        aspect = written->aspect;
    else if (camera_has(written, CAMERA_ORTHOGRAPHIC))
        aspect = written->width / written->height;
    else if (camera_has(written, CAMERA_PROJECTION))
        aspect = fabs(written->projection[5] / written->projection[0]);
    return isfinite(aspect) && aspect > 0 ? aspect : 0;
}

bool camera_mark_unusable(written_camera *written, const char *message, fcull_error *error)
{
    char *copy = text_copy(text_of(message));
    if (!copy)
        return fail_memory(error);
    release(written->unusable);
    written->unusable = copy;
    written->given |= BIT(UNUSABLE);
    return true;
}

static bool is_missing_depth_range(const written_camera *written)
{
    return camera_has_matrix(written) && !camera_has(written, CAMERA_DEPTH_RANGE);
}

static bool is_missing_aspect(const written_camera *written)
{
    if (camera_has(written, CAMERA_ORTHOGRAPHIC))
        return !camera_has(written, CAMERA_WIDTH) || !camera_has(written, CAMERA_HEIGHT);
    return camera_has(written, CAMERA_PERSPECTIVE) && !camera_has(written, CAMERA_ASPECT);
}

static void supply_aspect(written_camera *written, double aspect)
{
    if (camera_has(written, CAMERA_PERSPECTIVE)) {
        written->aspect = aspect;
        written->given |= BIT(ASPECT);
    } else if (camera_has(written, CAMERA_HEIGHT)) {
        written->width = written->height * aspect;
        written->given |= BIT(WIDTH);
    } else {
        written->height = written->width / aspect;
        written->given |= BIT(HEIGHT);
    }
}

/* Regions and casters have no picture. Nor have lights, which are planes with an eye anywhere. */
static bool has_picture(const written_camera *written)
{
    if (camera_has(written, CAMERA_PLANES))
        return written->eye_radius < DBL_MAX;
    return camera_needs_pose(written) || camera_has_matrix(written);
}

void camera_supply_missing(written_camera *written, const camera_defaults *defaults)
{
    if (defaults->overscan_percent > 0 && has_picture(written)) {
        written->overscan_percent += defaults->overscan_percent * camera_overscan_factor(written);
        written->given |= BIT(OVERSCAN);
    }
    if (is_missing_aspect(written) && defaults->aspect != 0)
        supply_aspect(written, defaults->aspect);
    if (is_missing_depth_range(written) && defaults->depth_range[0] != defaults->depth_range[1]) {
        memcpy(written->depth_range, defaults->depth_range, sizeof written->depth_range);
        written->given |= BIT(DEPTH_RANGE);
    }
}

bool camera_check_usable(const written_camera *written, fcull_error *error)
{
    if (camera_has(written, CAMERA_UNUSABLE))
        return fail(error, "%s", written->unusable);
    if (written->overscan_percent > 0 && camera_has(written, CAMERA_PLANES))
        return fail(error, "overscan needs a lens or a projection, since planes do not say how "
                           "large the picture is");
    if (is_missing_depth_range(written))
        return fail(error, "a projection matrix needs depth_range (or --depth-range): [-1,1] for "
                           "OpenGL and WebGL, [0,1] for Direct3D, Vulkan, Metal and WebGPU, [1,0] "
                           "for reversed Z");
    if (is_missing_aspect(written) && camera_has(written, CAMERA_ORTHOGRAPHIC))
        return fail(error, "the file leaves the aspect open; give both width and height, or an "
                           "aspect as in --aspect 16:9");
    if (is_missing_aspect(written))
        return fail(error, "the file leaves the aspect open; give it, as in --aspect 16:9");
    return true;
}

bool camera_blame(const written_camera *written, fcull_text name, fcull_error *error)
{
    if (!written->source)
        return fail_within(error, "camera \"%.*s\"", TEXT_BRIEF(name));
    return fail_within(error, "%s: camera \"%.*s\"", written->source, TEXT_BRIEF(name));
}

void camera_free(written_camera *written)
{
    release(written->source);
    release(written->name);
    release(written->group);
    release(written->casters_for);
    release(written->unusable);
    release(written->planes);
    release(written->path);
    release(written->flight);
    *written = (written_camera){0};
}
