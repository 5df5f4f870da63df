#include "tool/commands/plot/framing.h"

#include "base/memory.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/lens_from_planes.h"
#include "tool/analysis/outliers.h"
#include "tool/commands/plot/figure.h"

/* What lies farther out has no say in the framing, so that no sum overflows. */
#define FARTHEST_FRAMED 1e100

size_t outline_count(const selection *chosen)
{
    return min_size(chosen->count, MOST_OUTLINES);
}

void outlined_frustum(const selection *chosen, size_t outline, fcull_frustum *frustum)
{
    const size_t gaps = max_size(outline_count(chosen) - 1, 1);
    selection_frustum(chosen, outline * (chosen->count - 1) / gaps, frustum);
}

vec3 stage_point(const stage *view, vec3 world)
{
    return vec3_scale(affine_pull_back(&view->frame, vec3_sub(world, view->frame.origin)),
                      1 / view->half);
}

aabb stage_box(const stage *view, const world_bounds *body)
{
    aabb box;
    for (int axis = 0; axis < 3; axis++) {
        const vec3 along = view->frame.axis[axis], origin = view->frame.origin;
        box.max.v[axis] = reach_along(body, origin, along) / view->half;
        box.min.v[axis] = -reach_along(body, origin, vec3_scale(along, -1)) / view->half;
    }
    return box;
}

static vec3 world_axis(int axis)
{
    vec3 unit = {{0, 0, 0}};
    unit.v[axis] = 1;
    return unit;
}

/* A matrix's up tilts with the camera. But cameras seldom roll, so the world's up is an axis at
 * right angles to the camera's right; of two, the one nearer to the camera's up. */
static vec3 up_of_camera(const written_camera *written, const implied_optics *optics)
{
    if (camera_has(written, CAMERA_TARGET) || camera_has(written, CAMERA_PATH))
        return camera_has(written, CAMERA_UP) ? written->up : world_axis(1);
    const vec3 right = vec3_cross(optics->direction, optics->up);
    int best = 1;
    double most = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(right.v[axis]) < 0.02 && fabs(optics->up.v[axis]) > most) {
            most = fabs(optics->up.v[axis]);
            best = axis;
        }
    }
    return world_axis(best);
}

/* One camera looks to the right, so that the side panel shows its profile. */
static affine choose_axes(const selection *chosen)
{
    const fcull_scene *scene = chosen->scene;
    fcull_frustum frustum;
    selection_frustum(chosen, 0, &frustum);
    const implied_optics optics = optics_of(&frustum);
    vec3 up = scene->up;
    if (vec3_max_abs(up) == 0)
        up = up_of_camera(&scene->cameras[scene->views.items[chosen->cameras[0]].camera], &optics);
    up = vec3_unit(up);
    if (!(fabs(vec3_length(up) - 1) < 1e-6))
        up = world_axis(1);
    vec3 across = vec3_cross(up, optics.direction);
    if (chosen->count > 1 || !(vec3_length(across) > 0.05))
        across = vec3_cross(up, world_axis(fabs(up.v[0]) < 0.9 ? 0 : 1));
    across = vec3_unit(across);
    return (affine){{vec3_cross(across, up), across, up}, {{0, 0, 0}}};
}

/* Boxes from here on are along the stage's axes, in world units from the world's origin. */
static bool is_empty(const aabb *box)
{
    return box->min.v[0] > box->max.v[0];
}

static double size_of(const aabb *box)
{
    return is_empty(box) ? 0 : 2 * vec3_max_abs(aabb_half(box));
}

static void include(aabb *box, aabb other)
{
    if (all_finite(other.min.v, 3) && all_finite(other.max.v, 3) &&
        aabb_max_abs(&other) < FARTHEST_FRAMED)
        aabb_include(box, &other);
}

static void include_point(aabb *box, const stage *axes, vec3 world)
{
    const vec3 staged = stage_point(axes, world);
    include(box, (aabb){staged, staged});
}

typedef struct {
    aabb all, visible;
} object_extents;

/* Giants, strays and the endless would shrink everything else to a dot. */
static object_extents measure_objects(const stage *axes, const object_table *objects,
                                      const uint8_t *standings)
{
    const crowd most = crowd_of(objects);
    object_extents extents = {aabb_empty(), aabb_empty()};
    for (size_t i = 0; i < objects->count; i++) {
        if (!object_has_bounds(objects, i))
            continue;
        const world_bounds body = object_bounds(objects, i);
        const aabb world = bounds_world_box(&body);
        if (placing_of(&most, &world) != PLACE_ORDINARY)
            continue;
        const aabb box = stage_box(axes, &body);
        include(&extents.all, box);
        if (standings[i] != STANDING_OUTSIDE && !(objects->kind[i] & OBJECT_ALWAYS_VISIBLE))
            include(&extents.visible, box);
    }
    return extents;
}

static vec3 world_center(const stage *axes, const aabb *box)
{
    return is_empty(box) ? axes->frame.origin : affine_point(&axes->frame, aabb_center(box));
}

/* Its eye; else the point of its planes that is nearest to what it is to be shown with. */
static vec3 anchor_of(const fcull_frustum *frustum, vec3 near_to)
{
    if (frustum->has_eye)
        return vec3_from(frustum->eye);
    vec3 anchor = near_to;
    double least = HUGE_VAL;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const double distance = plane_distance(&frustum->planes[p], near_to);
        if (fabs(distance) < least) {
            least = fabs(distance);
            anchor = vec3_sub(near_to, vec3_scale(vec3_from(frustum->planes[p].normal), distance));
        }
    }
    return anchor;
}

/* The box around a frustum; empty if that has no end within `reach` of the anchor. */
static aabb closed_extent(const stage *axes, const fcull_frustum *frustum, vec3 anchor,
                          double reach)
{
    stage around = {axes->frame, reach};
    around.frame.origin = anchor;
    wireframe wires;
    wireframe_of(&wires, &around, frustum, (vec3){{1, 1, 1}});
    const vec3 center = stage_point(axes, anchor);
    aabb extent = aabb_empty();
    for (size_t i = 0; i < wires.count; i++) {
        if (!wires.edges[i].real)
            return aabb_empty();
        for (int end = 0; end < 2; end++) {
            const vec3 corner = vec3_add(center, vec3_scale(wires.edges[i].ends[end], reach));
            include(&extent, (aabb){corner, corner});
        }
    }
    return extent;
}

static aabb choose_content(const stage *axes, const selection *chosen,
                           const object_extents *objects, plot_fit fit)
{
    const bool blind = is_empty(&objects->visible);
    const vec3 focus = world_center(axes, blind ? &objects->all : &objects->visible);
    const double scene_size = size_of(&objects->all);
    aabb content = objects->visible, frusta = aabb_empty();
    for (size_t i = 0; i < outline_count(chosen); i++) {
        fcull_frustum frustum;
        outlined_frustum(chosen, i, &frustum);
        const vec3 anchor = anchor_of(&frustum, focus);
        include_point(&content, axes, anchor);
        include(&frusta,
                closed_extent(axes, &frustum, anchor, scene_size > 0 ? 1e6 * scene_size : 1e9));
    }
    /* A camera that sees nothing is shown with what it misses. */
    if (fit == FIT_SCENE || (fit == FIT_VISIBLE && blind) ||
        (fit == FIT_FRUSTUM && is_empty(&frusta)))
        include(&content, objects->all);
    /* What takes little more room is worth showing whole. */
    if (fit == FIT_FRUSTUM || size_of(&content) == 0 || size_of(&frusta) < 2.5 * size_of(&content))
        include(&content, frusta);
    aabb everything = content;
    include(&everything, objects->all);
    return size_of(&everything) < 2 * size_of(&content) || size_of(&content) == 0 ? everything
                                                                                  : content;
}

stage stage_choose(const selection *chosen, const uint8_t *standings, plot_fit fit)
{
    const stage axes = {choose_axes(chosen), 1};
    const object_extents objects = measure_objects(&axes, &chosen->scene->objects, standings);
    const aabb content = choose_content(&axes, chosen, &objects, fit);
    stage view = {axes.frame, 0.55 * size_of(&content)};
    view.frame.origin = world_center(&axes, &content);
    /* A pixel must be many roundings wide. */
    view.half = greater(view.half > 1 / FARTHEST_FRAMED ? view.half : 10,
                        1e-11 * vec3_max_abs(view.frame.origin));
    return view;
}
