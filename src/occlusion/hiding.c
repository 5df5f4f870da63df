/* A hidden box hides all that is in it, so the largest are tried first: the boxes of the top tree
 * from its root down, then those of the object's own mesh, and last its triangles.
 *
 * Each box of the top tree, and each object, has a proof of its own that starts afresh. So nothing
 * depends on the order of the list, or on what else is in it. */
#include "occlusion/hiding.h"

#include "base/memory.h"

/* A step is one piece, box or triangle. A box gets few, because its parts can be tried instead. */
enum { STEPS_PER_OBJECT = 1 << 16, STEPS_PER_BOX = 128 };

/* A moving eye takes a step for each side of a shadow, and not one for the whole. */
enum { MOVING_STEP_FACTOR = 4 };

/* ---- Faces, boxes and meshes */

static long steps_for(const fcull_occlusion_scratch *scratch, long steps)
{
    return scratch->from.kind == SIGHT_MOVING ? MOVING_STEP_FACTOR * steps : steps;
}

static void begin_proof(fcull_occlusion_scratch *scratch, uint32_t target, fcull_sighting *report)
{
    scratch->attempt = (proof){.world = scratch->world,
                               .from = &scratch->from,
                               .target = target,
                               .steps_left = steps_for(scratch, STEPS_PER_OBJECT),
                               .report = report};
    still_begin(&scratch->still);
}

/* How far the eye is in front of a plane at the start and at the end of its move. Only the signs
 * and their ratio matter. */
typedef struct {
    double first, last;
} eye_heights;

/* Whether a face is hidden for as long as the eye is in front of it. */
static bool face_hidden(fcull_occlusion_scratch *scratch, const face *target, eye_heights heights,
                        const plane_set *bounds)
{
    scratch->attempt.has_clear_line = false;
    if (scratch->from.kind != SIGHT_MOVING)
        return still_face_hidden(&scratch->attempt, &scratch->still, target, bounds);
    const double crossing = heights.first / (heights.first - heights.last);
    return moving_face_hidden(&scratch->attempt, &scratch->moving, target, bounds,
                              heights.first < 0 ? crossing : 0, heights.last < 0 ? crossing : 1);
}

static bool is_ever_in_front(eye_heights heights)
{
    return heights.first > 0 || heights.last > 0;
}

/* The eye in a frame's own space. */
typedef struct {
    local_frame frame;
    vec3 first, last; /* where it starts and ends; for parallel lines, the direction toward it */
    bool is_direction;
} local_eye;

static local_eye eye_in(const sight *from, local_frame frame)
{
    local_eye eye = {.frame = frame, .is_direction = from->kind == SIGHT_PARALLEL};
    if (eye.is_direction) {
        eye.first = eye.last = local_direction(&frame, vec3_scale(from->direction, -1));
    } else {
        eye.first = local_point(&frame, (vec3){{0, 0, 0}});
        eye.last = local_point(&frame, from->move);
    }
    return eye;
}

static eye_heights heights_over_side(const local_eye *eye, const aabb *box, int axis, bool is_high)
{
    const double side = is_high ? box->max.v[axis] : box->min.v[axis];
    const double level = eye->is_direction ? 0 : side, outward = is_high ? 1 : -1;
    return (eye_heights){outward * (eye->first.v[axis] - level),
                         outward * (eye->last.v[axis] - level)};
}

/* Whether the eye stays outside one and the same side of a box, and so is never inside it. */
static bool stays_outside(const local_eye *eye, const aabb *box)
{
    for (int side = 0; side < 6; side++) {
        const eye_heights heights = heights_over_side(eye, box, side / 2, side % 2);
        if (heights.first > 0 && heights.last > 0)
            return true;
    }
    return false;
}

static bool is_outside_frustum(const sight *from, const local_frame *frame, const aabb *box)
{
    for (size_t i = 0; i < from->drawn.count; i++) {
        const half_space *plane = &from->drawn.planes[i];
        const vec3 normal =
            frame->to_local ? affine_pull_back(&frame->to_sight, plane->normal) : plane->normal;
        if (box_margin(box, (local_plane){normal, depth_in(plane, frame->to_sight.origin)}) < 0)
            return true;
    }
    return false;
}

/* A line of sight to any point in a box passes through a side that faces the eye. That may happen
 * short of the near plane, so the sides are not cut to the frustum itself. */
static bool box_hidden(fcull_occlusion_scratch *scratch, const local_eye *eye, const aabb *box)
{
    if (!stays_outside(eye, box))
        return false;
    for (int side = 0; side < 6; side++) {
        const eye_heights heights = heights_over_side(eye, box, side / 2, side % 2);
        if (!is_ever_in_front(heights))
            continue;
        const face target = face_of_box(&eye->frame, box, side / 2, side % 2);
        if (!face_hidden(scratch, &target, heights, &scratch->from.crossed))
            return false;
    }
    return true;
}

/* box_hidden, for a box that has parts to fall back on. */
static bool box_soon_hidden(fcull_occlusion_scratch *scratch, const local_eye *eye, const aabb *box)
{
    if (is_outside_frustum(&scratch->from, &eye->frame, box))
        return true;
    proof *attempt = &scratch->attempt;
    const long allowed = steps_for(scratch, STEPS_PER_BOX), spare = attempt->steps_left - allowed;
    attempt->steps_left = allowed;
    const bool hidden = box_hidden(scratch, eye, box);
    attempt->steps_left += spare;
    return hidden;
}

/* The eye counts as in front of a triangle whenever it would be drawn. */
static eye_heights heights_over_triangle(const local_eye *eye, const mesh_triangle *triangle)
{
    const vec3 normal = triangle_normal(triangle);
    if (vec3_max_abs(normal) == 0)
        return (eye_heights){0, 0};
    if (triangle->surface & SURFACE_BACK_DRAWN)
        return (eye_heights){1, 1};
    const vec3 level = eye->is_direction ? (vec3){{0, 0, 0}} : triangle_corner(triangle, 0);
    return (eye_heights){vec3_dot(normal, vec3_sub(eye->first, level)),
                         vec3_dot(normal, vec3_sub(eye->last, level))};
}

static bool triangle_hidden(fcull_occlusion_scratch *scratch, const local_eye *eye,
                            const mesh_triangle *triangle)
{
    const eye_heights heights = heights_over_triangle(eye, triangle);
    if (!is_ever_in_front(heights))
        return true;
    const face target = face_of_triangle(&eye->frame, triangle, false);
    return face_hidden(scratch, &target, heights, &scratch->from.drawn);
}

/* Whether all below a node of a mesh's tree is hidden. MAX_TREE_DEPTH bounds the recursion. */
static bool mesh_node_hidden(fcull_occlusion_scratch *scratch, const local_eye *eye, uint32_t mesh,
                             uint32_t number)
{
    const box_node *node = &scratch->world->mesh_trees[mesh].nodes[number];
    const mesh_triangle *triangles = scratch->world->scene->meshes.items[mesh].triangles;
    for (unsigned lane = 0; lane < TREE_WIDTH && node->child[lane] != NO_CHILD; lane++) {
        const uint32_t child = node->child[lane];
        if (--scratch->attempt.steps_left < 0) {
            scratch->attempt.has_clear_line = false;
            return false;
        }
        if (child & TREE_LEAF) {
            if (!triangle_hidden(scratch, eye, &triangles[child & ~TREE_LEAF]))
                return false;
            continue;
        }
        const aabb box = child_box(node, lane);
        if (!box_soon_hidden(scratch, eye, &box) && !mesh_node_hidden(scratch, eye, mesh, child))
            return false;
    }
    return true;
}

/* Looks at a few triangles from all over a mesh. A proof works through one corner after another, so
 * this finds a mesh that is partly seen much sooner. */
static bool is_soon_seen(fcull_occlusion_scratch *scratch, const local_eye *eye,
                         const scene_mesh *mesh)
{
    enum { SAMPLES = 16 };
    const size_t samples = min_size(mesh->count, SAMPLES);
    for (size_t i = 0; i < samples; i++) {
        const size_t scattered = i * 7 % SAMPLES; /* 7 shares no factor with SAMPLES */
        const mesh_triangle *triangle =
            &mesh->triangles[samples < SAMPLES ? i
                                               : (2 * scattered + 1) * mesh->count / (2 * samples)];
        if (!is_ever_in_front(heights_over_triangle(eye, triangle)))
            continue;
        const face target = face_of_triangle(&eye->frame, triangle, false);
        if (still_point_seen(&scratch->attempt, &scratch->still, middle_of(target.corners, 3)))
            return true;
    }
    return false;
}

/* ---- Objects */

/* The world box around an object during the view. For one that is animated, that may be far less
 * than the box for all time that is in the tree. */
static aabb world_box_during(const fcull_occlusion_scratch *scratch, uint32_t object)
{
    const fcull_scene *scene = scratch->world->scene;
    const aabb always = object_world_box(&scene->objects, object);
    fcull_object found;
    if (!movers_find(&scene->movers, object) ||
        fcull_scene_get_object_during(scene, object, scratch->view, &found) == FCULL_UNTIMED)
        return always;
    bounds_parts parts;
    const world_bounds bounds =
        bounds_from_public(&found.bounds, found.padding + found.added_padding, &parts);
    const aabb during = box_in_world(&bounds);
    return aabb_narrowed(&always, &during);
}

/* The object's own faces are not used as blockers. One that hides another is either seen itself, or
 * is behind a blocker that hides both. */
static bool own_shape_hidden(fcull_occlusion_scratch *scratch, uint32_t object,
                             fcull_sighting *report)
{
    const fcull_occlusion *world = scratch->world;
    const object_table *objects = &world->scene->objects;
    const sight *from = &scratch->from;
    begin_proof(scratch, object, report);
    if (world->objects[object].drawn == SHAPE_WORLD_BOX) {
        const local_eye eye = eye_in(from, frame_at(from, (vec3){{0, 0, 0}}));
        const aabb box = world_box_during(scratch, object);
        return box_hidden(scratch, &eye, &box);
    }
    const local_eye eye = eye_in(from, frame_of_object(world, from, object));
    if (world->objects[object].drawn == SHAPE_BOX)
        return box_hidden(scratch, &eye, &objects->box[object]);
    const uint32_t mesh = mesh_number(world, object);
    const box_tree *tree = &world->mesh_trees[mesh];
    const bool has_parts = tree->node_count > 1;
    if (has_parts && from->kind != SIGHT_MOVING &&
        is_soon_seen(scratch, &eye, &world->scene->meshes.items[mesh]))
        return false;
    if (has_parts && box_soon_hidden(scratch, &eye, &tree->box))
        return true;
    return mesh_node_hidden(scratch, &eye, mesh, 0);
}

/* Proves the box of a node of the top tree, other than the root. */
static bool top_box_hidden(fcull_occlusion_scratch *scratch, uint32_t node, fcull_sighting *report)
{
    const fcull_occlusion *world = scratch->world;
    const uint32_t slot = world->node_slots[node];
    const aabb box = child_box(&world->top.nodes[slot / TREE_WIDTH], slot % TREE_WIDTH);
    const local_eye eye = eye_in(&scratch->from, frame_at(&scratch->from, world->origin));
    begin_proof(scratch, NO_OBJECT, report);
    return box_soon_hidden(scratch, &eye, &box);
}

/* Whether a node of the top tree, or one above it, has a hidden box. Each is proved at most once
 * for a sight. MAX_TREE_DEPTH bounds the recursion. */
static bool top_node_hidden(fcull_occlusion_scratch *scratch, uint32_t node)
{
    const uint32_t slot = scratch->world->node_slots[node];
    if (slot == NO_SLOT)
        return false;
    node_verdict *known = &scratch->verdicts[node];
    if (known->sight_number != scratch->sight_number) {
        known->is_hidden =
            top_node_hidden(scratch, slot / TREE_WIDTH) || top_box_hidden(scratch, node, NULL);
        known->sight_number = scratch->sight_number;
    }
    return known->is_hidden;
}

bool object_hidden(fcull_occlusion_scratch *scratch, uint32_t object)
{
    const placed_object *placed = &scratch->world->objects[object];
    if (placed->drawn == SHAPE_NONE)
        return false;
    return top_node_hidden(scratch, placed->slot / TREE_WIDTH) ||
           own_shape_hidden(scratch, object, NULL);
}

/* ---- Reasons */

/* Reports the line that the latest proof found clear. That proof passed over the object's own
 * faces, so the line is first shortened to the nearest of those. */
void report_seen(const fcull_occlusion_scratch *scratch, fcull_sighting *report)
{
    enum { MAX_LAYERS = 256 };
    report->sight = scratch->attempt.has_clear_line ? FCULL_SIGHT_CLEAR : FCULL_SIGHT_UNPROVED;
    if (report->sight != FCULL_SIGHT_CLEAR)
        return;
    const sight *from = &scratch->from;
    sight_line line = scratch->attempt.clear_line;
    line.ignored = NO_OBJECT;
    double reached = 1;
    blocker own;
    for (int layer = 0; layer < MAX_LAYERS && line.start >= 0; layer++) {
        if (find_blocker(scratch->world, from, &line, &(search_hint){0}, &own) != LINE_BLOCKED)
            break;
        reached = own.at;
        line.end = reached * (1 - DEPTH_MARGIN);
    }
    const vec3 eye = vec3_add(from->origin, line.from);
    memcpy(report->eye, eye.v, sizeof report->eye);
    memcpy(report->point, vec3_add(eye, vec3_scale(line.along, reached)).v, sizeof report->point);
    report->on_mesh = scratch->world->objects[scratch->attempt.target].drawn == SHAPE_MESH;
}

/* Adds the blockers of a hidden object to the report. They are those of its own proof if that
 * succeeds, since a box of the top tree may also need blockers that hide only its neighbours. */
void report_blockers(fcull_occlusion_scratch *scratch, uint32_t object, fcull_sighting *report)
{
    const fcull_occlusion *world = scratch->world;
    if (own_shape_hidden(scratch, object, report))
        return;
    uint32_t node = world->objects[object].slot / TREE_WIDTH;
    while (top_node_hidden(scratch, world->node_slots[node] / TREE_WIDTH))
        node = world->node_slots[node] / TREE_WIDTH;
    top_box_hidden(scratch, node, report);
}
