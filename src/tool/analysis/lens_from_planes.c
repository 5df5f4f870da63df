#include "tool/analysis/lens_from_planes.h"

/* Sides whose normals differ by less than this sine are parallel, but for rounding. */
#define PARALLEL_SINE 1e-12

/* A frustum's planes by their roles. NULL for a role that no plane has. */
typedef struct {
    const fcull_plane *left, *right, *bottom, *top, *near, *far;
} lens_planes;

/* On a turning step of a path, several unnamed planes share each role. They are no one lens, so
 * they are left out. */
static lens_planes planes_by_role(const fcull_frustum *frustum)
{
    const fcull_plane *with_role[PLANE_ROLE_COUNT] = {NULL};
    for (size_t p = 0; p < frustum->plane_count; p++) {
        if (frustum->planes[p].name)
            with_role[frustum->planes[p].role] = &frustum->planes[p];
    }
    return (lens_planes){.left = with_role[FCULL_PLANE_LEFT],
                         .right = with_role[FCULL_PLANE_RIGHT],
                         .bottom = with_role[FCULL_PLANE_BOTTOM],
                         .top = with_role[FCULL_PLANE_TOP],
                         .near = with_role[FCULL_PLANE_NEAR],
                         .far = with_role[FCULL_PLANE_FAR]};
}

/* The unit vector along `line` that points to the same side as `side`. */
static vec3 unit_toward(vec3 line, vec3 side)
{
    return vec3_unit(vec3_scale(line, vec3_dot(line, side) < 0 ? -1 : 1));
}

/* The tangent of the angle by which a side opens away from the line of sight. */
static double slope_of(vec3 normal, vec3 direction)
{
    return vec3_dot(normal, direction) / vec3_length(vec3_cross(normal, direction));
}

/* Left and right meet in a line along the picture's up, and bottom and top in one along its right.
 * That holds even if the picture is off-centre or the near plane is oblique. */
static void read_perspective(const lens_planes *planes, implied_lens *found)
{
    const vec3 left = vec3_from(planes->left->normal), right = vec3_from(planes->right->normal);
    const vec3 bottom = vec3_from(planes->bottom->normal), top = vec3_from(planes->top->normal);
    const vec3 upright = vec3_cross(left, right), level = vec3_cross(bottom, top);
    const vec3 direction = unit_toward(vec3_cross(upright, level), vec3_add(left, right));
    const double to_left = slope_of(left, direction), to_right = slope_of(right, direction);
    const double to_bottom = slope_of(bottom, direction), to_top = slope_of(top, direction);
    found->kind = LENS_PERSPECTIVE;
    found->direction = direction;
    found->up = unit_toward(upright, vec3_sub(bottom, top));
    found->fov_x = (atan(to_left) + atan(to_right)) / RADIANS_PER_DEGREE;
    found->fov_y = (atan(to_bottom) + atan(to_top)) / RADIANS_PER_DEGREE;
    found->aspect = (to_left + to_right) / (to_bottom + to_top);
}

static void read_orthographic(const lens_planes *planes, implied_lens *found)
{
    const vec3 left = vec3_from(planes->left->normal), bottom = vec3_from(planes->bottom->normal);
    found->kind = LENS_ORTHOGRAPHIC;
    found->direction = unit_toward(vec3_cross(left, bottom), vec3_from(planes->near->normal));
    found->up = bottom;
    found->width = planes->left->offset + planes->right->offset;
    found->height = planes->bottom->offset + planes->top->offset;
    found->aspect = found->width / found->height;
}

/* Measures the near and far distance along the line of sight. */
static void read_depths(const lens_planes *planes, vec3 from, implied_lens *found)
{
    const fcull_plane *near = planes->near, *far = planes->far;
    if (near)
        found->near =
            -plane_distance(near, from) / vec3_dot(vec3_from(near->normal), found->direction);
    found->far = HUGE_VAL;
    if (!far)
        return;
    /* A matrix made infinite with an epsilon has a far plane behind the eye that faces forward. */
    const double facing = vec3_dot(vec3_from(far->normal), found->direction);
    if (facing < 0 || plane_distance(far, from) < 0)
        found->far = -plane_distance(far, from) / facing;
}

static bool are_parallel(const fcull_plane *a, const fcull_plane *b)
{
    return vec3_length(vec3_cross(vec3_from(a->normal), vec3_from(b->normal))) < PARALLEL_SINE;
}

static bool depth_is_backward(const lens_planes *planes, vec3 apex)
{
    if (planes->near && plane_distance(planes->near, apex) > planes->near->tolerance)
        return true;
    return planes->far && plane_distance(planes->far, apex) < -planes->far->tolerance;
}

implied_lens lens_from_planes(const fcull_frustum *frustum)
{
    const double none = (double)NAN;
    const implied_lens unknown = {.kind = LENS_UNKNOWN,
                                  .direction = {{none, none, none}},
                                  .up = {{none, none, none}},
                                  .fov_x = none,
                                  .fov_y = none,
                                  .width = none,
                                  .height = none,
                                  .aspect = none,
                                  .near = none,
                                  .far = none};
    const lens_planes planes = planes_by_role(frustum);
    if (!planes.left || !planes.right || !planes.bottom || !planes.top)
        return unknown;
    implied_lens found = unknown;
    const bool sides_are_parallel =
        are_parallel(planes.left, planes.right) && are_parallel(planes.bottom, planes.top);
    vec3 apex;
    if (sides_are_parallel && planes.near) {
        read_orthographic(&planes, &found);
        if (frustum->has_eye)
            read_depths(&planes, vec3_from(frustum->eye), &found);
    } else if (planes_meet(planes.left, planes.right, planes.top, &apex)) {
        read_perspective(&planes, &found);
        read_depths(&planes, apex, &found);
        found.depth_is_backward = depth_is_backward(&planes, apex);
    }
    return all_finite(found.direction.v, 3) ? found : unknown;
}
