#include "occlusion/world.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"

/* ---- The trees of meshes */

static box_item triangle_item(const mesh_triangle *triangle, size_t number)
{
    box_item item = {
        .low = float4_all(HUGE_VALF), .high = float4_all(-HUGE_VALF), .number = (uint32_t)number};
    for (int k = 0; k < 3; k++) {
        const float *corner = triangle->corners[k];
        const float4 point = {corner[0], corner[1], corner[2], 0};
        item.low = float4_min(item.low, point);
        item.high = float4_max(item.high, point);
    }
    if (triangle->surface & SURFACE_FRONT_BLOCKS)
        item.high[3] = (float)lesser(vec3_length(triangle_normal(triangle)), MAX_BLOCKER_SIZE);
    return item;
}

/* Leaves the tree without nodes if the mesh is empty or too large. False without memory. */
static bool build_mesh_tree(box_tree *tree, const scene_mesh *mesh)
{
    box_item *items = allocate(mesh->count, sizeof *items);
    if (!items)
        return false;
    float4 reach = float4_all(0);
    for (size_t i = 0; i < mesh->count; i++) {
        items[i] = triangle_item(&mesh->triangles[i], i);
        reach = float4_max(reach, float4_max(-items[i].low, items[i].high));
    }
    reach[3] = 0;
    const bool fits = !true_lanes(reach > float4_all((float)MAX_TREE_COORDINATE));
    bool ok = true;
    if (mesh->count && fits)
        ok = box_tree_build(tree, items, mesh->count);
    release(items);
    return ok;
}

typedef struct {
    fcull_occlusion *world;
    atomic_bool out_of_memory;
} mesh_job;

static void build_mesh_range(void *context, size_t begin, size_t end)
{
    mesh_job *job = context;
    for (size_t i = begin; i < end; i++) {
        if (!build_mesh_tree(&job->world->mesh_trees[i], &job->world->scene->meshes.items[i]))
            job->out_of_memory = true;
    }
}

static bool build_mesh_trees(fcull_occlusion *world, unsigned threads, fcull_error *error)
{
    const size_t count = world->scene->meshes.count;
    world->mesh_trees = allocate_zeroed(count, sizeof *world->mesh_trees);
    if (!world->mesh_trees)
        return fail_memory(error);
    world->mesh_count = count;
    mesh_job job = {.world = world};
    parallel_for(threads, count, 1, build_mesh_range, &job);
    return job.out_of_memory ? fail_memory(error) : true;
}

/* ---- The part that each object plays */

/* A plain box is exact, and is left so: widened, it would reach through a wall that it touches. */
aabb box_in_world(const world_bounds *bounds)
{
    const bool is_exact = bounds->box && !bounds->transform && bounds->padding == 0;
    return aabb_widened(bounds_world_box(bounds),
                        is_exact ? 0 : ROUNDING_ALLOWANCE * bounds_rounding_scale(bounds));
}

aabb object_world_box(const object_table *objects, size_t object)
{
    const world_bounds bounds = object_bounds(objects, object);
    return box_in_world(&bounds);
}

/* Sides and rays are worked out in an object's own space. That is too inexact if the transform
 * stretches one direction about this many times more than another. */
#define MAX_CONDITION 1e6

static bool invert(const affine *transform, inverse_transform *inverse)
{
    if (!affine_invert(transform, &inverse->to_local))
        return false;
    inverse->determinant = affine_determinant(transform);
    return affine_max_stretch(transform) * affine_max_stretch(&inverse->to_local) < MAX_CONDITION;
}

/* Chooses the shapes of an object whose transform, if it has one, can be inverted. */
static void choose_shapes(const fcull_occlusion *world, size_t object, placed_object *placed)
{
    const object_table *objects = &world->scene->objects;
    const mesh_table *meshes = &world->scene->meshes;
    const mesh_use use = mesh_use_of(meshes, object);
    const bool has_box = objects->kind[object] & OBJECT_BOX;
    const bool is_solid = is_solid_box(objects->kind[object]);
    const box_tree *tree = use.mesh && !is_solid ? &world->mesh_trees[use.mesh - 1] : NULL;
    if (object_padding(objects, object) > 0 || movers_find(&world->scene->movers, object))
        return; /* it may be drawn anywhere within its bounds */
    if (tree && tree->nodes && !meshes->items[use.mesh - 1].is_partial)
        placed->drawn = SHAPE_MESH;
    else if (has_box)
        placed->drawn = SHAPE_BOX;
    /* An object with distances is a level of detail, which an engine may swap or fade. */
    if (use.never_blocks || object_has_distances(objects, object))
        return;
    if (is_solid)
        placed->blocking = SHAPE_BOX;
    else if (tree && tree->blocker_size > 0)
        placed->blocking = SHAPE_MESH;
}

/* The world box around both of an object's shapes. */
static aabb box_of_shapes(const fcull_occlusion *world, size_t object)
{
    const object_table *objects = &world->scene->objects;
    const placed_object *placed = &world->objects[object];
    world_bounds bounds = object_bounds(objects, object);
    if (placed->drawn == SHAPE_MESH)
        bounds.box = &world->mesh_trees[mesh_number(world, object)].box;
    if (placed->drawn != SHAPE_WORLD_BOX && placed->inverse == NO_INVERSE)
        bounds.transform = NULL;
    return box_in_world(&bounds);
}

static void place_object(fcull_occlusion *world, size_t object, uint32_t *inverse_count)
{
    const object_table *objects = &world->scene->objects;
    const unsigned kind = objects->kind[object];
    placed_object *placed = &world->objects[object];
    *placed = (placed_object){.inverse = NO_INVERSE, .slot = NO_SLOT};
    if (kind & (OBJECT_ALWAYS_VISIBLE | OBJECT_EMPTY))
        return;
    placed->drawn = SHAPE_WORLD_BOX;
    const affine *transform = object_bounds(objects, object).transform;
    if (!transform || affine_is_identity(transform)) {
        choose_shapes(world, object, placed);
    } else if (invert(transform, &world->inverses[*inverse_count])) {
        placed->inverse = (*inverse_count)++;
        choose_shapes(world, object, placed);
    }
    const aabb box = box_of_shapes(world, object);
    const bool is_finite = all_finite(box.min.v, 3) && all_finite(box.max.v, 3);
    if (!is_finite || aabb_max_abs(&box) > MAX_TREE_COORDINATE / 2)
        placed->drawn = placed->blocking = SHAPE_NONE;
}

/* ---- The tree of objects */

/* Floats are finest near zero, so the tree's origin is moved to blockers that are far from the
 * world's. It is a round number, so that coordinates which are floats stay exact. */
static bool choose_origin(fcull_occlusion *world, fcull_error *error)
{
    const double grid = 4096;
    vec3 sum = {{0, 0, 0}};
    size_t blockers = 0;
    for (size_t i = 0; i < world->scene->objects.count; i++) {
        if (world->objects[i].blocking == SHAPE_NONE)
            continue;
        const aabb box = box_of_shapes(world, i);
        sum = vec3_add(sum, aabb_center(&box));
        blockers++;
    }
    if (!blockers)
        return fail(error, "nothing in the scene can block: occlusion needs opaque glTF triangles "
                           "that stay still, or boxes with \"blocker\": true, and with no "
                           "distances or padding, be it their own or that of --pad");
    for (int axis = 0; axis < 3; axis++)
        world->origin.v[axis] = trunc(sum.v[axis] / (double)blockers / grid) * grid;
    return true;
}

static double blocker_size(const fcull_occlusion *world, size_t object)
{
    const object_table *objects = &world->scene->objects;
    const placed_object *placed = &world->objects[object];
    double size = 0;
    if (placed->blocking == SHAPE_MESH) {
        size = (double)world->mesh_trees[mesh_number(world, object)].blocker_size;
    } else if (placed->blocking == SHAPE_BOX) {
        const vec3 sides = vec3_sub(objects->box[object].max, objects->box[object].min);
        for (int axis = 0; axis < 3; axis++)
            size = greater(size, sides.v[axis] * sides.v[(axis + 1) % 3]);
    }
    const affine *transform = object_bounds(objects, object).transform;
    if (!transform)
        return size;
    const double stretch = affine_max_stretch(transform);
    return size * stretch * stretch;
}

static box_item object_item(const fcull_occlusion *world, size_t object)
{
    const aabb box = box_of_shapes(world, object);
    box_item item = {.number = (uint32_t)object};
    for (int axis = 0; axis < 3; axis++) {
        item.low[axis] = float_at_most(box.min.v[axis] - world->origin.v[axis]);
        item.high[axis] = float_at_least(box.max.v[axis] - world->origin.v[axis]);
    }
    item.high[3] = (float)lesser(blocker_size(world, object), MAX_BLOCKER_SIZE);
    return item;
}

static void record_slots(fcull_occlusion *world)
{
    world->node_slots[0] = NO_SLOT;
    for (uint32_t slot = 0; slot < world->top.node_count * TREE_WIDTH; slot++) {
        const uint32_t child = world->top.nodes[slot / TREE_WIDTH].child[slot % TREE_WIDTH];
        if (!(child & TREE_LEAF))
            world->node_slots[child] = slot;
        else if (child != NO_CHILD)
            world->objects[child & ~TREE_LEAF].slot = slot;
    }
}

static bool build_top_tree(fcull_occlusion *world, fcull_error *error)
{
    box_item *items = allocate(world->scene->objects.count, sizeof *items);
    if (!items)
        return fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < world->scene->objects.count; i++) {
        if (world->objects[i].drawn != SHAPE_NONE)
            items[count++] = object_item(world, i);
    }
    if (box_tree_build(&world->top, items, count))
        world->node_slots = allocate(world->top.node_count, sizeof *world->node_slots);
    release(items);
    if (!world->node_slots)
        return fail_memory(error);
    record_slots(world);
    return true;
}

static bool place_objects(fcull_occlusion *world, fcull_error *error)
{
    const object_table *objects = &world->scene->objects;
    world->objects = allocate(objects->count, sizeof *world->objects);
    world->inverses = allocate(objects->transform ? objects->count : 0, sizeof *world->inverses);
    if (!world->objects || !world->inverses)
        return fail_memory(error);
    uint32_t inverse_count = 0;
    for (size_t i = 0; i < objects->count; i++)
        place_object(world, i, &inverse_count);
    return true;
}

fcull_occlusion *fcull_occlusion_create(const fcull_scene *scene, unsigned threads,
                                        fcull_error *error)
{
    fcull_occlusion *world = allocate_zeroed(1, sizeof *world);
    if (!world) {
        (void)fail_memory(error);
        return NULL;
    }
    world->scene = scene;
    if (build_mesh_trees(world, threads, error) && place_objects(world, error) &&
        choose_origin(world, error) && build_top_tree(world, error))
        return world;
    fcull_occlusion_free(world);
    return NULL;
}

void fcull_occlusion_free(fcull_occlusion *occlusion)
{
    if (!occlusion)
        return;
    for (size_t i = 0; i < occlusion->mesh_count; i++)
        release(occlusion->mesh_trees[i].nodes);
    release(occlusion->mesh_trees);
    release(occlusion->objects);
    release(occlusion->inverses);
    release(occlusion->top.nodes);
    release(occlusion->node_slots);
    release(occlusion);
}
