#include "occlusion/rays.h"

/* A line gives up after this many nodes, which only a heap of overlapping boxes can cause. */
enum { NODES_PER_LINE = 1 << 12 };

/* A blocker in the hinted object ends the search if it scores this share of the hint. */
#define GOOD_ENOUGH 0.25

/* ---- Frames and faces */

local_frame frame_at(const sight *from, vec3 origin)
{
    local_frame frame = {.to_sight = affine_identity(), .determinant = 1};
    frame.to_sight.origin = vec3_sub(origin, from->origin);
    return frame;
}

local_frame frame_of_object(const fcull_occlusion *world, const sight *from, size_t object)
{
    if (world->objects[object].inverse == NO_INVERSE)
        return frame_at(from, (vec3){{0, 0, 0}});
    const inverse_transform *inverse = &world->inverses[world->objects[object].inverse];
    local_frame frame = {.to_sight = world->scene->objects.transform[object],
                         .to_local = &inverse->to_local,
                         .determinant = inverse->determinant};
    frame.to_sight.origin = vec3_sub(frame.to_sight.origin, from->origin);
    return frame;
}

/* Takes a face from its own space to the sight's. A mirror reverses the order of its corners. */
static ALWAYS_INLINE void place_face(face *shape, const local_frame *frame, bool turned)
{
    for (int k = 0; k < shape->count; k++) {
        shape->corners[k] = frame->to_local ? affine_point(&frame->to_sight, shape->corners[k])
                                            : vec3_add(shape->corners[k], frame->to_sight.origin);
    }
    if (turned != (frame->determinant < 0)) {
        const vec3 second = shape->corners[1];
        shape->corners[1] = shape->corners[shape->count - 1];
        shape->corners[shape->count - 1] = second;
    }
}

face face_of_triangle(const local_frame *frame, const mesh_triangle *triangle, bool turned)
{
    face shape = {.corners = {triangle_corner(triangle, 0), triangle_corner(triangle, 1),
                              triangle_corner(triangle, 2)},
                  .count = 3};
    place_face(&shape, frame, turned);
    return shape;
}

face face_of_box(const local_frame *frame, const aabb *box, int axis, bool is_high)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    vec3 corner = box->min;
    corner.v[axis] = is_high ? box->max.v[axis] : box->min.v[axis];
    face shape = {.corners = {corner, corner, corner, corner}, .count = 4};
    shape.corners[1].v[u] = shape.corners[2].v[u] = box->max.v[u];
    shape.corners[2].v[v] = shape.corners[3].v[v] = box->max.v[v];
    place_face(&shape, frame, !is_high);
    return shape;
}

/* ---- The search */

/* The line in the space of one tree. */
typedef struct {
    vec3 from, along;
    double volume_scale; /* takes a score from this space to the world */
} local_line;

/* The same in floats, for testing four boxes at once. The boxes are in effect widened by more than
 * the rounding, so the line never misses one that it meets. */
typedef struct {
    float4 enter_from[3], leave_from[3], inverse[3];
    int entered_side[3];
    float4 start, end, score_per_size;
} lane_line;

/* A blocker's score is how large it looks: its size across the line, over t squared if the lines of
 * sight spread. No blocker below a child can score more than the child's blocker size allows. */
typedef struct {
    const fcull_occlusion *world;
    const sight *from;
    const sight_line *line;
    float spread; /* 1 if the lines of sight spread, else 0 */
    int nodes_left;
    local_line plain; /* in the world, which is the space of every object without a transform */
    lane_line plain_lanes;

    double score;                 /* of the best so far, or 0 */
    uint32_t object, face_number; /* a triangle's number, or a box's axis */
    bool is_turned;               /* the line meets a triangle's back, or a box's high side */
    double at;
} search;

static ALWAYS_INLINE lane_line lanes_of(const search *state, const local_line *line)
{
    const double length = sqrt(vec3_dot(line->along, line->along));
    const double widening = 0x1p-21 * (vec3_max_abs(line->from) + length);
    lane_line lanes = {.start = float4_all((float)state->line->start),
                       .end = float4_all((float)state->line->end),
                       .score_per_size = float4_all((float)(length * line->volume_scale))};
    for (int axis = 0; axis < 3; axis++) {
        const double along = line->along.v[axis], outward = copysign(widening, along);
        lanes.entered_side[axis] = signbit(along) != 0;
        lanes.enter_from[axis] = float4_all((float)(line->from.v[axis] + outward));
        lanes.leave_from[axis] = float4_all((float)(line->from.v[axis] - outward));
        lanes.inverse[axis] = float4_all(1 / (float)along);
    }
    return lanes;
}

/* The children that the line meets, and that may hold a better blocker than the best so far. */
static ALWAYS_INLINE unsigned promising_children(const search *state, const lane_line *line,
                                                 const box_node *node)
{
    float4 enter = line->start, leave = line->end;
    for (int axis = 0; axis < 3; axis++) {
        const int side = line->entered_side[axis];
        const float4 first = node->bounds[side][axis] - line->enter_from[axis];
        const float4 last = node->bounds[1 - side][axis] - line->leave_from[axis];
        enter = float4_max(first * line->inverse[axis], enter);
        leave = float4_min(last * line->inverse[axis], leave);
    }
    const float4 distance = float4_max(enter, float4_all(1 - state->spread));
    const float4 needed = float4_all((float)state->score) * distance * distance;
    return true_lanes((enter <= leave) & (node->blocker_size * line->score_per_size > needed));
}

/* Takes a blocker that the line meets at `t`, if it is the best so far. `across` is the dot product
 * of its normal and the line. */
static ALWAYS_INLINE bool offer(search *state, const local_line *line, double t, double across)
{
    if (!(t >= state->line->start && t < state->line->end))
        return false;
    const double distance = greater(t, (double)(1 - state->spread));
    const double score = fabs(across) * line->volume_scale / (distance * distance);
    if (!(score > state->score))
        return false;
    state->score = score;
    state->at = t;
    return true;
}

/* Two triangles that share an edge get the same number for it, with opposite signs. So no line
 * slips between them. */
static ALWAYS_INLINE bool try_triangle(search *state, const local_line *line,
                                       const mesh_triangle *triangle)
{
    const vec3 a = vec3_sub(triangle_corner(triangle, 0), line->from);
    const vec3 b = vec3_sub(triangle_corner(triangle, 1), line->from);
    const vec3 c = vec3_sub(triangle_corner(triangle, 2), line->from);
    const vec3 b_cross_c = quick_cross(b, c);
    const double u = vec3_dot(b_cross_c, line->along);
    const double v = vec3_dot(quick_cross(c, a), line->along);
    const double w = vec3_dot(quick_cross(a, b), line->along);
    const bool meets_front = greater(greater(u, v), w) <= 0;
    const bool meets_back = lesser(lesser(u, v), w) >= 0;
    if (!meets_front && !(meets_back && triangle->surface & SURFACE_BACK_BLOCKS))
        return false;
    const vec3 normal = quick_cross(vec3_sub(b, a), vec3_sub(c, a));
    const double across = vec3_dot(normal, line->along);
    if (!offer(state, line, vec3_dot(normal, a) / across, across))
        return false;
    state->is_turned = !meets_front;
    return true;
}

/* Only the face by which the line enters a box blocks, so an eye inside sees out. */
static bool try_box(search *state, const local_line *line, const aabb *box)
{
    double enter = -HUGE_VAL, leave = HUGE_VAL;
    int entered = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (box->min.v[axis] - line->from.v[axis]) / line->along.v[axis];
        const double high = (box->max.v[axis] - line->from.v[axis]) / line->along.v[axis];
        if (lesser(low, high) > enter) {
            enter = lesser(low, high);
            entered = axis;
        }
        leave = lesser(greater(low, high), leave);
    }
    const vec3 sides = vec3_sub(box->max, box->min);
    const double area = sides.v[(entered + 1) % 3] * sides.v[(entered + 2) % 3];
    if (enter > leave || !offer(state, line, enter, area * line->along.v[entered]))
        return false;
    state->face_number = (uint32_t)entered;
    state->is_turned = line->along.v[entered] < 0;
    return true;
}

/* Walks a tree, largest blockers first. */
typedef struct {
    uint32_t waiting[(TREE_WIDTH - 1) * MAX_TREE_DEPTH + TREE_WIDTH];
    size_t count;
} tree_walk;

static ALWAYS_INLINE void walk_start(tree_walk *walk)
{
    walk->waiting[0] = 0;
    walk->count = 1;
}

/* Finds the next item whose box is promising. False if there is none. */
static ALWAYS_INLINE bool walk_next(tree_walk *walk, search *state, const lane_line *line,
                                    const box_tree *tree, uint32_t *item)
{
    while (walk->count) {
        const uint32_t next = walk->waiting[--walk->count];
        if (next & TREE_LEAF) {
            *item = next & ~TREE_LEAF;
            return true;
        }
        if (--state->nodes_left < 0)
            return false;
        const box_node *node = &tree->nodes[next];
        const unsigned lanes = promising_children(state, line, node);
        UNROLLED
        for (int lane = TREE_WIDTH - 1; lanes && lane >= 0; lane--) {
            walk->waiting[walk->count] = node->child[lane];
            walk->count += lanes >> lane & 1;
        }
    }
    return false;
}

static bool try_mesh(search *state, const local_line *line, const lane_line *lanes, uint32_t mesh)
{
    const mesh_triangle *triangles = state->world->scene->meshes.items[mesh].triangles;
    const box_tree *tree = &state->world->mesh_trees[mesh];
    bool improved = false;
    tree_walk walk;
    walk_start(&walk);
    uint32_t triangle;
    while (walk_next(&walk, state, lanes, tree, &triangle)) {
        if (try_triangle(state, line, &triangles[triangle])) {
            state->face_number = triangle;
            improved = true;
        }
    }
    return improved;
}

/* Whether the view draws the object for certain. A moving eye's max_distance has been raised by its
 * radius, and the eye may be that much farther from the object than the frustum's is. */
static bool is_surely_drawn(const object_table *objects, size_t object,
                            const fcull_frustum *frustum)
{
    if (!(object_layers(objects, object) & frustum->layers))
        return false;
    if (!frustum->has_eye || frustum->max_distance == HUGE_VAL)
        return true;
    const aabb box = object_world_box(objects, object);
    return aabb_distance(&box, vec3_from(frustum->eye)) + 2 * frustum->eye_radius <
           frustum->max_distance;
}

static void try_shape(search *state, uint32_t object, const local_line *line,
                      const lane_line *lanes)
{
    const fcull_occlusion *world = state->world;
    const bool improved = world->objects[object].blocking == SHAPE_MESH
                              ? try_mesh(state, line, lanes, mesh_number(world, object))
                              : try_box(state, line, &world->scene->objects.box[object]);
    if (improved)
        state->object = object;
}

static void try_object(search *state, uint32_t object)
{
    const fcull_occlusion *world = state->world;
    const object_table *objects = &world->scene->objects;
    if (object == state->line->ignored || !is_surely_drawn(objects, object, state->from->frustum))
        return;
    if (world->objects[object].inverse == NO_INVERSE) {
        try_shape(state, object, &state->plain, &state->plain_lanes);
        return;
    }
    const local_frame frame = frame_of_object(world, state->from, object);
    const local_line line = {.from = local_point(&frame, state->line->from),
                             .along = local_direction(&frame, state->line->along),
                             .volume_scale = fabs(frame.determinant)};
    const lane_line lanes = lanes_of(state, &line);
    try_shape(state, object, &line, &lanes);
}

static void try_all_objects(search *state, uint32_t tried)
{
    local_line in_top = state->plain;
    in_top.from = vec3_add(state->line->from, vec3_sub(state->from->origin, state->world->origin));
    const lane_line lanes = lanes_of(state, &in_top);
    tree_walk walk;
    walk_start(&walk);
    uint32_t object;
    while (walk_next(&walk, state, &lanes, &state->world->top, &object)) {
        if (object != tried)
            try_object(state, object);
    }
}

static face best_face(const search *state)
{
    const fcull_occlusion *world = state->world;
    const local_frame frame = frame_of_object(world, state->from, state->object);
    if (world->objects[state->object].blocking == SHAPE_BOX)
        return face_of_box(&frame, &world->scene->objects.box[state->object],
                           (int)state->face_number, state->is_turned);
    const scene_mesh *mesh = &world->scene->meshes.items[mesh_number(world, state->object)];
    return face_of_triangle(&frame, &mesh->triangles[state->face_number], state->is_turned);
}

line_state find_blocker(const fcull_occlusion *world, const sight *from, const sight_line *line,
                        search_hint *hint, blocker *found)
{
    search state = {.world = world,
                    .from = from,
                    .line = line,
                    .spread = from->kind == SIGHT_PARALLEL ? 0 : 1,
                    .nodes_left = NODES_PER_LINE};
    state.plain = (local_line){vec3_add(line->from, from->origin), line->along, 1};
    state.plain_lanes = lanes_of(&state, &state.plain);
    const uint32_t hinted = hint->score > 0 ? hint->object : NO_OBJECT;
    if (hinted != NO_OBJECT)
        try_object(&state, hinted);
    if (state.score <= GOOD_ENOUGH * hint->score) {
        try_all_objects(&state, hinted);
        if (state.score > 0)
            *hint = (search_hint){state.object, state.score};
    }
    if (state.score == 0)
        return state.nodes_left < 0 ? LINE_UNDECIDED : LINE_CLEAR;
    *found = (blocker){.shape = best_face(&state), .object = state.object, .at = state.at};
    return LINE_BLOCKED;
}
