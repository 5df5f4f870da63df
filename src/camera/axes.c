#include "camera/axes.h"

#include "base/error.h"

static const vec3 ORIGIN = {{0, 0, 0}};
static const vec3 PLUS_Y = {{0, 1, 0}}, MINUS_Y = {{0, -1, 0}};
static const vec3 PLUS_Z = {{0, 0, 1}}, MINUS_Z = {{0, 0, -1}};

/* Directions this many radians apart are the same one, written with few digits. */
#define SAME_DIRECTION 1e-2

static bool is_axis(vec3 direction)
{
    return (direction.v[0] != 0) + (direction.v[1] != 0) + (direction.v[2] != 0) == 1;
}

static bool points_along(vec3 direction, vec3 axis)
{
    return is_axis(direction) && vec3_dot(direction, axis) > 0;
}

/* A perspective matrix shows which way it looks in the sign of w, and an orthographic one only in
 * how depth grows. A lens always looks down -Z. */
static bool lens_looks_down_plus_z(const written_camera *written)
{
    if (!camera_has(written, CAMERA_PROJECTION))
        return false;
    const double w_per_z = written->projection[11], depth_per_z = written->projection[10];
    if (w_per_z != 0)
        return w_per_z > 0;
    const bool reversed = written->depth_range[1] < written->depth_range[0];
    return reversed ? depth_per_z < 0 : depth_per_z > 0;
}

static vec3 lens_forward(const written_camera *written)
{
    return lens_looks_down_plus_z(written) ? PLUS_Z : MINUS_Z;
}

bool camera_has_vision_axes(const written_camera *written)
{
    return camera_has(written, CAMERA_FORWARD) && points_along(written->forward, PLUS_Z) &&
           points_along(camera_up(written), MINUS_Y);
}

bool camera_turns_projection(const written_camera *written)
{
    /* Without `forward`, an `up` beside a projection is the world's. */
    if (!camera_has(written, CAMERA_FORWARD))
        return false;
    if (!points_along(written->forward, lens_forward(written)))
        return true;
    /* An `up` along the line of sight can only be the world's too. */
    const vec3 up = camera_up(written);
    const bool up_is_along_z = up.v[0] == 0 && up.v[1] == 0;
    return !(points_along(up, PLUS_Y) || up_is_along_z || camera_has_vision_axes(written));
}

/* A projection that looks down +Z has +Y at the top, as in Direct3D, unless the camera has the
 * axes of vision tools, where +Y is at the bottom. */
static affine lens_to_picture(const written_camera *written)
{
    affine axes = affine_identity();
    if (lens_looks_down_plus_z(written)) {
        axes.axis[2] = MINUS_Z;
        if (camera_has_vision_axes(written))
            axes.axis[1] = MINUS_Y;
    }
    return axes;
}

/* The rule that OpenGL, Direct3D, Unity, Unreal and OpenCV share: a camera's right is the positive
 * direction of the axis that is neither forward nor up. */
static bool picture_to_own_axes(vec3 forward, vec3 up, affine *axes)
{
    if (!affine_look(axes, ORIGIN, forward, up))
        return false;
    const vec3 right = axes->axis[0];
    if (right.v[vec3_largest_axis(vec3_abs(right))] < 0)
        axes->axis[0] = vec3_scale(right, -1);
    return true;
}

/* Whether the own axes of a camera with a target are left-handed. Its `up` is the world's, so its
 * own up is taken to be the one that engines pair with its forward axis. */
static bool is_left_handed(const written_camera *written)
{
    if (camera_has_vision_axes(written))
        return false;
    vec3 forward = lens_forward(written);
    if (camera_has(written, CAMERA_FORWARD) && is_axis(written->forward))
        forward = written->forward;
    affine own = affine_identity();
    (void)picture_to_own_axes(forward, forward.v[2] != 0 ? PLUS_Y : PLUS_Z, &own);
    return affine_determinant(&own) < 0;
}

/* Whether swapping left and right would change what the camera sees. */
static bool is_lopsided(const written_camera *written)
{
    if (!camera_has(written, CAMERA_PROJECTION))
        return written->shift[0] != 0;
    const double *m = written->projection;
    const bool x_feeds_others = m[1] != 0 || m[2] != 0 || m[3] != 0;
    const bool others_feed_x = m[4] != 0 || m[8] != 0 || m[12] != 0;
    return x_feeds_others || others_feed_x;
}

/* A look-at pose is a rotation, so a left-handed camera's right is affine_look's left. */
static bool picture_to_look_at(const written_camera *written, affine *axes, fcull_error *error)
{
    const bool states_plus_z =
        camera_has(written, CAMERA_FORWARD) && points_along(written->forward, PLUS_Z);
    if (states_plus_z && points_along(camera_up(written), PLUS_Z) &&
        !lens_looks_down_plus_z(written) && is_lopsided(written))
        return fail(error, "forward +z in a world whose up is +z may be Unity's or OpenCV's, which "
                           "mirror an off-centre picture; give the pose as a world matrix, or "
                           "state forward \"-z\" if the world is right-handed");
    *axes = affine_identity();
    if (is_left_handed(written))
        axes->axis[0].v[0] = -1;
    return true;
}

bool camera_lens_axes(const written_camera *written, affine *axes, fcull_error *error)
{
    affine picture_to_pose;
    if (camera_has_target(written)) {
        if (!picture_to_look_at(written, &picture_to_pose, error))
            return false;
    } else if (camera_has(written, CAMERA_PROJECTION) && !camera_turns_projection(written)) {
        *axes = affine_identity();
        return true;
    } else {
        const vec3 forward = camera_has(written, CAMERA_FORWARD) ? written->forward : MINUS_Z;
        if (!picture_to_own_axes(forward, camera_up(written), &picture_to_pose))
            return fail(error, "up is parallel to the line of sight; beside view or world, forward "
                               "and up name the camera's own axes (-z and +y unless stated)");
    }
    const affine to_picture = lens_to_picture(written);
    *axes = affine_compose(&picture_to_pose, &to_picture);
    return true;
}

bool camera_look_at(const written_camera *written, vec3 position, vec3 target, vec3 up,
                    affine *pose, fcull_error *error)
{
    const vec3 sight = vec3_sub(target, position);
    if (vec3_max_abs(sight) == 0)
        return fail(error, "target equals position");
    /* A `forward` that names no axis can only be the line of sight, given a second time. */
    if (camera_has(written, CAMERA_FORWARD) && !is_axis(written->forward) &&
        vec3_length(vec3_sub(vec3_unit(written->forward), vec3_unit(sight))) > SAME_DIRECTION)
        return fail(error, "forward does not point from position to target; leave it out, or name "
                           "the camera's own axis, such as \"+z\"");
    if (!affine_look(pose, position, sight, up))
        return fail(error, "up is parallel to the line of sight; give another up");
    return true;
}
