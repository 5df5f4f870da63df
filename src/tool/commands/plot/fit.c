#include "tool/commands/plot/fit.h"

#include "base/memory.h"
#include "tool/analysis/lens_from_planes.h"
#include "tool/analysis/outliers.h"
#include "tool/commands/plot/figure.h"

/* What lies farther out has no say in the framing, so that no sum overflows. */
#define FARTHEST_FRAMED 1e100

/* A camera's right counts as level if it rises by less than this sine: about one degree. */
#define MAX_ROLL_SINE 0.02
/* A direction is taken for the world's up only within this cosine of the cameras' own: 60 degrees.
 */
#define MIN_UP_COSINE 0.5
/* An eye this far from the origin may be on a globe about it. In metres, the Moon is far larger. */
#define MIN_GLOBE_RADIUS 1e5
/* A camera within this sine of straight up or down, about three degrees, has no clear heading. */
#define MIN_HEADING_SINE 0.05
/* An up within this cosine of the x axis, about 25 degrees, is too near it to take x as ahead. */
#define NEAR_AXIS_COSINE 0.9

/* A frustum counts as endless if it reaches this many times the scene's size, or this many units
 * where the scene has no size. */
#define ENDLESS_SCENE_SIZES 1e6
#define ENDLESS_UNITS 1e9

/* Whole frusta, and then the whole scene, are shown unasked if they are at most this many times the
 * size of what must be shown. That is then still large enough to read. */
#define FRUSTA_ZOOM_OUT 2.5
#define SCENE_ZOOM_OUT 2

/* A close-up is used only if the usual picture would be this many times its size. */
#define LEAST_ZOOM_IN 1.5
enum { FEW_EXTRAS = 10 };

/* Half the cube's side, as a share of the content's size. It leaves a border of 5% on each side. */
#define HALF_WITH_BORDER 0.55
/* Half the side where the content is a point, in world units. */
#define DEFAULT_HALF 10
/* The least half side, as a share of the centre's coordinates. A pixel is then hundreds of
 * roundings wide. */
#define MIN_RELATIVE_HALF 1e-11

/* A flight's own frustum is loose, so its parts are outlined instead, as many as there is room for.
 */
static size_t outlines_per_camera(const selection *chosen)
{
    size_t most_parts = 1;
    for (size_t i = 0; chosen->count < MAX_OUTLINES && i < chosen->count; i++) {
        fcull_view view;
        selection_view(chosen, i, &view);
        most_parts = max_size(most_parts, min_size(view.part_count, MAX_OUTLINES / chosen->count));
    }
    return most_parts;
}

size_t outline_count(const selection *chosen)
{
    return min_size(chosen->count * outlines_per_camera(chosen), MAX_OUTLINES);
}

/* The i-th of `count` evenly spaced choices among `total`. */
static size_t spread(size_t i, size_t count, size_t total)
{
    return i * (total - 1) / max_size(count - 1, 1);
}

void outlined_frustum(const selection *chosen, size_t outline, fcull_frustum *frustum)
{
    const size_t each = outlines_per_camera(chosen);
    fcull_view view, part;
    selection_view(chosen,
                   spread(outline / each, min_size(chosen->count, MAX_OUTLINES), chosen->count),
                   &view);
    if (view.part_count)
        fcull_view_part(&view, spread(outline % each, each, view.part_count), &part);
    frustum_copy(frustum, view.part_count ? &part.frustum : &view.frustum);
}

static vec3 world_axis(int axis)
{
    vec3 unit = {{0, 0, 0}};
    unit.v[axis] = 1;
    return unit;
}

/* Whether most of the lenses have their right at right angles to a direction. */
static bool are_level(const implied_lens *lenses, size_t count, vec3 direction)
{
    size_t level = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3 right = vec3_cross(lenses[i].direction, lenses[i].up);
        level += fabs(vec3_dot(right, direction)) < MAX_ROLL_SINE;
    }
    return 2 * level > count;
}

/* Guesses the world's up. A camera's own up tilts as it looks up or down. But cameras seldom roll,
 * so the world's up is near their own and at right angles to their right. On a globe it points away
 * from the origin, and elsewhere it is an axis. If neither fits, this gives the cameras' mean up,
 * which is NaN if none of them has one. */
static vec3 up_of_cameras(const selection *chosen)
{
    implied_lens lenses[MAX_OUTLINES];
    size_t count = 0;
    vec3 ups = {{0, 0, 0}}, eyes = {{0, 0, 0}};
    for (size_t i = 0; i < outline_count(chosen); i++) {
        fcull_frustum frustum;
        outlined_frustum(chosen, i, &frustum);
        lenses[count] = lens_from_planes(&frustum);
        if (lenses[count].kind == LENS_UNKNOWN)
            continue;
        ups = vec3_add(ups, lenses[count++].up);
        if (frustum.has_eye)
            eyes = vec3_add(eyes, vec3_from(frustum.eye));
    }
    const vec3 mean_up = vec3_unit(ups), outward = vec3_unit(eyes);
    const bool may_be_on_globe = vec3_length(eyes) > MIN_GLOBE_RADIUS * (double)count;
    if (may_be_on_globe && vec3_dot(outward, mean_up) > MIN_UP_COSINE &&
        are_level(lenses, count, outward))
        return outward;
    vec3 best = mean_up;
    double best_cosine = MIN_UP_COSINE;
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(mean_up.v[axis]) > best_cosine && are_level(lenses, count, world_axis(axis))) {
            best = world_axis(axis);
            best_cosine = fabs(mean_up.v[axis]);
        }
    }
    return best;
}

/* Chooses the cube's axes. A lone camera looks to the right, so that the side panel shows its
 * profile. Several cameras get the world's axes. */
static affine choose_axes(const selection *chosen)
{
    const fcull_scene *scene = chosen->scene;
    fcull_frustum frustum;
    selection_frustum(chosen, 0, &frustum);
    const implied_lens lens = lens_from_planes(&frustum);
    const fcull_camera_info info = fcull_camera_describe(scene, chosen->cameras[0]);
    const fcull_scene_info described = fcull_scene_describe(scene);
    vec3 up = vec3_from(described.up);
    if (vec3_max_abs(up) == 0)
        up = info.has_target ? vec3_from(info.up) : up_of_cameras(chosen);
    up = vec3_unit(up);
    if (!(fabs(vec3_length(up) - 1) < 1e-6)) /* it was zero, or overflowed */
        up = world_axis(1);
    vec3 across = vec3_cross(up, lens.direction);
    if (chosen->count > 1 || !(vec3_length(across) > MIN_HEADING_SINE))
        across = vec3_cross(up, world_axis(fabs(up.v[0]) < NEAR_AXIS_COSINE ? 0 : 1));
    across = vec3_unit(across);
    return (affine){{vec3_cross(across, up), across, up}, {{0, 0, 0}}};
}

/* ---- The cube's centre and size. Here `upright` is a framing with the chosen axes that is neither
 * moved nor scaled, and boxes are in its coordinates. */

static double size_of(const aabb *box)
{
    return aabb_is_empty(box) ? 0 : 2 * vec3_max_abs(aabb_half(box));
}

/* Grows a box to hold another, unless that is empty, endless or too far out. */
static void include(aabb *box, aabb other)
{
    if (all_finite(other.min.v, 3) && all_finite(other.max.v, 3) &&
        aabb_max_abs(&other) < FARTHEST_FRAMED)
        aabb_include(box, &other);
}

static void include_point(aabb *box, const framing *upright, vec3 world)
{
    const vec3 framed = framed_point(upright, world);
    include(box, (aabb){framed, framed});
}

typedef struct {
    aabb all, visible;
} object_extents;

/* Outliers are left out, since they would shrink everything else to a dot. */
static object_extents measure_objects(const framing *upright, const fcull_scene *scene,
                                      const uint8_t *containments)
{
    const usual_range usual = usual_range_of(scene);
    object_extents extents = {.all = aabb_empty(), .visible = aabb_empty()};
    for (size_t i = 0, count = fcull_object_count(scene); i < count; i++) {
        placed_object placed;
        place_object_during(&placed, scene, i, upright->moment);
        if (!has_bounds(&placed))
            continue;
        const aabb world = bounds_world_box(&placed.bounds);
        if (outlier_kind_of(&usual, &world) != NOT_AN_OUTLIER)
            continue;
        const aabb box = framed_box(upright, &placed.bounds);
        include(&extents.all, box);
        if (containments[i] != CONTAINMENT_OUTSIDE && !placed.fields.always_visible)
            include(&extents.visible, box);
    }
    return extents;
}

static vec3 world_center(const framing *upright, const aabb *box)
{
    return aabb_is_empty(box) ? upright->axes.origin
                              : affine_point(&upright->axes, aabb_center(box));
}

static vec3 nearest_on_plane(const fcull_plane *plane, vec3 from)
{
    return vec3_sub(from, vec3_scale(vec3_from(plane->normal), plane_distance(plane, from)));
}

/* The point of a frustum that must be in the picture: its eye, or without one, the point on its
 * planes that is nearest to `near_to`. */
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
            anchor = nearest_on_plane(&frustum->planes[p], near_to);
        }
    }
    return anchor;
}

/* The box around a frustum; empty if that has no end within `reach` of the anchor. */
static aabb closed_extent(const framing *upright, const fcull_frustum *frustum, vec3 anchor,
                          double reach)
{
    framing around = {.axes = upright->axes, .half = reach};
    around.axes.origin = anchor;
    wireframe wires;
    wireframe_of(&wires, &around, frustum, (vec3){{1, 1, 1}});
    const vec3 center = framed_point(upright, anchor);
    aabb extent = aabb_empty();
    for (size_t i = 0; i < wires.count; i++) {
        if (!wires.edges[i].of_frustum)
            return aabb_empty();
        for (int end = 0; end < 2; end++) {
            const vec3 corner = vec3_add(center, vec3_scale(wires.edges[i].ends[end], reach));
            include(&extent, (aabb){corner, corner});
        }
    }
    return extent;
}

static bool must_show_scene(plot_fit fit, const object_extents *objects, const aabb *frusta)
{
    /* A camera that sees nothing is shown with what it misses. */
    if (fit == FIT_VISIBLE || fit == FIT_MARKED)
        return aabb_is_empty(&objects->visible);
    if (fit == FIT_FRUSTUM) /* an endless frustum has no size of its own */
        return aabb_is_empty(frusta);
    return true;
}

/* Whether `wider` is small enough to be shown in place of `content`. */
static bool is_worth_showing(const aabb *wider, const aabb *content, double zoom_out)
{
    return size_of(content) == 0 || size_of(wider) < zoom_out * size_of(content);
}

/* The box around everything that the picture should hold. */
static aabb choose_content(const framing *upright, const selection *chosen,
                           const object_extents *objects, plot_fit fit)
{
    const vec3 focus =
        world_center(upright, aabb_is_empty(&objects->visible) ? &objects->all : &objects->visible);
    const double scene_size = size_of(&objects->all);
    const double endless = scene_size > 0 ? ENDLESS_SCENE_SIZES * scene_size : ENDLESS_UNITS;
    aabb content = objects->visible, frusta = aabb_empty();
    for (size_t i = 0; i < outline_count(chosen); i++) {
        fcull_frustum frustum;
        outlined_frustum(chosen, i, &frustum);
        const vec3 anchor = anchor_of(&frustum, focus);
        include_point(&content, upright, anchor);
        include(&frusta, closed_extent(upright, &frustum, anchor, endless));
    }
    if (must_show_scene(fit, objects, &frusta))
        include(&content, objects->all);
    if (fit == FIT_FRUSTUM || is_worth_showing(&frusta, &content, FRUSTA_ZOOM_OUT))
        include(&content, frusta);
    aabb everything = content;
    include(&everything, objects->all);
    return is_worth_showing(&everything, &content, SCENE_ZOOM_OUT) ? everything : content;
}

/* How many of the highlights the picture must hold. Named objects decide alone. Extra objects give
 * way to drops if they are many, as they are from any culler with loose bounds. */
static size_t framed_count(const highlight_list *highlights)
{
    const size_t *of_kind = highlights->of_kind;
    if (of_kind[HIGHLIGHT_NAMED])
        return of_kind[HIGHLIGHT_NAMED];
    if (of_kind[HIGHLIGHT_DROPPED] && of_kind[HIGHLIGHT_EXTRA] > FEW_EXTRAS)
        return of_kind[HIGHLIGHT_DROPPED];
    return highlights->count;
}

typedef struct {
    aabb all;
    double largest; /* the size of the largest */
} highlight_extents;

/* Measures the highlights that the picture must hold, apart from giants. Each reaches to the
 * nearest point on the plane that decides it, so that the picture shows that plane. */
static highlight_extents measure_highlights(const framing *upright, const fcull_scene *scene,
                                            const highlight_list *highlights)
{
    highlight_extents extents = {.all = aabb_empty()};
    const size_t count = framed_count(highlights);
    if (!count)
        return extents;
    const usual_range usual = usual_range_of(scene);
    for (const highlight *item = highlights->items; item < highlights->items + count; item++) {
        placed_object placed;
        place_object_during(&placed, scene, item->measure.object, upright->moment);
        if (!has_bounds(&placed))
            continue;
        const aabb world = bounds_world_box(&placed.bounds);
        const outlier_kind kind = outlier_kind_of(&usual, &world);
        if (kind == OUTLIER_GIANT || kind == OUTLIER_ENDLESS)
            continue;
        aabb box = aabb_empty();
        include(&box, framed_box(upright, &placed.bounds));
        if (item->measure.verdict.margin < HUGE_VAL) {
            fcull_frustum frustum;
            highlight_frustum(item, scene, &frustum);
            const fcull_plane *plane = &frustum.planes[item->measure.verdict.plane];
            include_point(&box, upright, nearest_on_plane(plane, bounds_center(&placed.bounds)));
        }
        include(&extents.all, box);
        extents.largest = greater(size_of(&box), extents.largest);
    }
    return extents;
}

framing fit_framing(const selection *chosen, const fcull_view *moment, const uint8_t *containments,
                    const highlight_list *highlights, plot_fit fit)
{
    const framing upright = {.axes = choose_axes(chosen), .half = 1, .moment = moment};
    const object_extents objects = measure_objects(&upright, chosen->scene, containments);
    const highlight_extents marked = measure_highlights(&upright, chosen->scene, highlights);
    aabb content = choose_content(&upright, chosen, &objects, fit);
    include(&content, marked.all);
    const double close_half = size_of(&marked.all) / 2 + marked.largest; /* with some context */
    const bool is_close_up =
        fit == FIT_MARKED && close_half > 0 && 2 * close_half * LEAST_ZOOM_IN < size_of(&content);
    if (is_close_up)
        content =
            aabb_around(aabb_center(&marked.all), (vec3){{close_half, close_half, close_half}});
    framing cube = {
        .axes = upright.axes, .half = HALF_WITH_BORDER * size_of(&content), .moment = moment};
    cube.axes.origin = world_center(&upright, &content);
    if (cube.half <= 1 / FARTHEST_FRAMED)
        cube.half = DEFAULT_HALF;
    cube.half = greater(cube.half, MIN_RELATIVE_HALF * vec3_max_abs(cube.axes.origin));
    cube.is_close_up = is_close_up;
    if (is_close_up)
        cube.highlights_reach = vec3_scale(aabb_half(&marked.all), 1 / cube.half);
    return cube;
}
