#include "io/plugin/convert.h"

#include "base/memory.h"

/* The square of a coordinate up to this fits a float. */
static const double MAX_COORDINATE = 1e18;

/* A plane this far away culls nothing that a plug-in is given, or everything. */
static const double MAX_PLANE_OFFSET = 1e30;

/* Many cullers read exactly this many planes. */
enum { USUAL_PLANES = 6 };

/* ---- Objects */

/* Returns false for an object that is withheld. A box that stood in for such an object would
 * overflow a float culler's sums, or stretch its tree. */
static bool find_world_box(const object_table *table, size_t object, aabb *box)
{
    if (table->kind[object] & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return false;
    const world_bounds bounds = object_bounds(table, object);
    *box = bounds_world_box(&bounds);
    for (int axis = 0; axis < 3; axis++) {
        if (!(box->min.v[axis] >= -MAX_COORDINATE && box->max.v[axis] <= MAX_COORDINATE))
            return false;
    }
    return true;
}

static void store_box(converted_scene *scene, size_t number, const aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        scene->boxes64[number].min[axis] = box->min.v[axis];
        scene->boxes64[number].max[axis] = box->max.v[axis];
        scene->boxes[number].min[axis] = float_at_most(box->min.v[axis]);
        scene->boxes[number].max[axis] = float_at_least(box->max.v[axis]);
    }
}

/* An object that has only a box gets the sphere around it, and the other way round. */
static void get_object(const fcull_plugin_scene *given, size_t number, fcull_plugin_object *found)
{
    const converted_scene *scene = (const converted_scene *)given;
    const size_t object = scene->object_of[number];
    const world_bounds bounds = object_bounds(scene->table, object);
    const affine transform = bounds.transform ? *bounds.transform : affine_identity();
    const vec3 center = bounds_center(&bounds);
    assert(bounds.box || bounds.sphere);
    const vec3 half =
        bounds.box ? aabb_half(bounds.box) : vec3_scale((vec3){{1, 1, 1}}, bounds.sphere->radius);
    const sphere ball =
        bounds.sphere ? *bounds.sphere : (sphere){aabb_center(bounds.box), vec3_length(half)};
    *found = (fcull_plugin_object){
        .padding = bounds.padding,
        .radius = ball.radius * affine_max_stretch(&transform) + bounds.padding,
        .min_distance = object_min_distance(scene->table, object),
        .max_distance = object_max_distance(scene->table, object),
        .layers = object_layers(scene->table, object),
    };
    memcpy(found->center, center.v, sizeof found->center);
    memcpy(found->sphere_center, bounds_point(&bounds, ball.center).v, sizeof found->sphere_center);
    for (int axis = 0; axis < 3; axis++)
        memcpy(found->half_axes[axis], vec3_scale(transform.axis[axis], half.v[axis]).v,
               sizeof found->half_axes[axis]);
}

void converted_scene_free(converted_scene *scene)
{
    release(scene->boxes);
    release(scene->boxes64);
    release(scene->object_of);
    release(scene->number_of);
    release(scene->withheld);
    *scene = (converted_scene){.table = scene->table};
}

bool convert_scene(converted_scene *scene)
{
    converted_scene_free(scene);
    const size_t objects = scene->table->count;
    scene->boxes = allocate(objects, sizeof *scene->boxes);
    scene->boxes64 = allocate(objects, sizeof *scene->boxes64);
    scene->object_of = allocate(objects, sizeof *scene->object_of);
    scene->number_of = allocate(objects, sizeof *scene->number_of);
    if (!scene->boxes || !scene->boxes64 || !scene->object_of || !scene->number_of)
        return false;
    uint32_t count = 0;
    for (uint32_t object = 0; object < objects; object++) {
        aabb box;
        if (find_world_box(scene->table, object, &box)) {
            store_box(scene, count, &box);
            scene->object_of[count] = object;
            scene->number_of[object] = count++;
            continue;
        }
        if (!RESERVE(scene->withheld, scene->withheld_capacity, scene->withheld_count + 1))
            return false;
        scene->withheld[scene->withheld_count++] = object;
        scene->number_of[object] = WITHHELD;
    }
    scene->object_count = objects;
    scene->given = (fcull_plugin_scene){
        .count = count, .boxes = scene->boxes, .boxes64 = scene->boxes64, .get_object = get_object};
    return true;
}

bool convert_object(converted_scene *scene, size_t object)
{
    if (object >= scene->object_count)
        return false;
    aabb box;
    const bool is_given = find_world_box(scene->table, object, &box);
    if (is_given != (scene->number_of[object] != WITHHELD))
        return false;
    if (is_given)
        store_box(scene, scene->number_of[object], &box);
    return true;
}

/* ---- Views */

static void convert_planes(const fcull_frustum *frustum, fcull_plugin_view *converted)
{
    static_assert(COUNT_OF(converted->planes) == FCULL_MAX_PLANES, "room for every plane");
    const fcull_plane filler = {.normal = {1, 0, 0}, .offset = MAX_PLANE_OFFSET};
    converted->plane_count = max_size(frustum->plane_count, USUAL_PLANES);
    for (size_t p = 0; p < converted->plane_count; p++) {
        const fcull_plane *plane = p < frustum->plane_count ? &frustum->planes[p] : &filler;
        double *numbers = converted->planes64[p];
        memcpy(numbers, plane->normal, sizeof plane->normal);
        /* The plug-in is not to blame for how the plane was rounded. */
        numbers[3] = clamp(plane->offset + plane->tolerance, -MAX_PLANE_OFFSET, MAX_PLANE_OFFSET);
        for (int k = 0; k < 4; k++)
            converted->planes[p][k] = (float)numbers[k];
    }
}

/* Multiplies the projection by the view, and maps its depths to the range that is wanted. */
static void convert_matrix(const fcull_view *view, const double wanted[2],
                           fcull_plugin_view *converted)
{
    const double *stated = view->depth_range;
    const double scale = (wanted[1] - wanted[0]) / (stated[1] - stated[0]);
    const double shift = wanted[0] - scale * stated[0];
    for (int column = 0; column < 4; column++) {
        double clip[4] = {0};
        for (int row = 0; row < 4; row++) {
            for (int k = 0; k < 4; k++)
                clip[row] += view->projection[4 * k + row] * view->view[4 * column + k];
        }
        clip[2] = scale * clip[2] + shift * clip[3];
        for (int row = 0; row < 4; row++) {
            converted->view_projection64[4 * column + row] = clip[row];
            converted->view_projection[4 * column + row] = (float)clip[row];
        }
    }
}

void convert_view(const fcull_view *view, const double depth_range[2], fcull_plugin_view *converted)
{
    static const double opengl[2] = {-1, 1};
    const fcull_frustum *frustum = &view->frustum;
    *converted = (fcull_plugin_view){.has_matrix = view->has_matrices,
                                     .layers = frustum->layers,
                                     .has_eye = frustum->has_eye,
                                     .eye_radius = frustum->eye_radius,
                                     .max_distance = frustum->max_distance};
    memcpy(converted->eye, frustum->eye, sizeof converted->eye);
    convert_planes(frustum, converted);
    if (view->has_matrices)
        convert_matrix(view, depth_range[0] == depth_range[1] ? opengl : depth_range, converted);
}
