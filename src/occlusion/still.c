#include "occlusion/still.h"

#include "base/memory.h"

/* ---- Shadows */

/* The direction of the line of sight through a point. */
static vec3 sight_through(const sight *from, vec3 point)
{
    return from->kind == SIGHT_PARALLEL ? from->direction : point;
}

static void add_plane(shadow *made, half_space plane, double slack)
{
    made->planes[made->count] = plane;
    made->slack[made->count++] = slack;
}

/* The points whose line of sight meets the blocker's plane beyond the near plane. `behind` is the
 * blocker's plane, and `facing` is D in proof.h. */
static half_space beyond_near(const sight *from, const half_space *behind, double facing)
{
    const double share = from->kind == SIGHT_PARALLEL ? vec3_dot(from->near.normal, from->direction)
                                                      : -from->near.offset;
    return (half_space){
        vec3_sub(vec3_scale(from->near.normal, facing), vec3_scale(behind->normal, share)),
        from->near.offset * facing - behind->offset * share};
}

/* False if the blocker faces away, or is so nearly edge-on that rounding could spoil the shadow. */
static bool make_shadow(const sight *from, const face *shape, shadow *made)
{
    const vec3 inward = vec3_scale(face_normal(shape), -1);
    const half_space behind = {inward, -vec3_dot(inward, shape->corners[0])};
    const double facing = vec3_dot(inward, sight_through(from, shape->corners[0]));
    const double longest = longest_edge(shape);
    double reach_squared = 0, least_depth = HUGE_VAL;
    made->count = 0;
    for (int k = 0, before = shape->count - 1; k < shape->count; before = k++) {
        const vec3 corner = shape->corners[k], toward = sight_through(from, corner);
        const vec3 normal = quick_cross(toward, vec3_sub(shape->corners[before], corner));
        const double offset = from->kind == SIGHT_PARALLEL ? -vec3_dot(normal, corner) : 0;
        add_plane(made, (half_space){normal, offset}, GAP * facing / (2 * longest));
        reach_squared = greater(reach_squared, vec3_dot(toward, toward));
        least_depth = lesser(least_depth, depth_in(&from->near, corner));
    }
    if (least_depth < 0)
        add_plane(made, beyond_near(from, &behind, facing), 0);
    add_plane(made, behind, GAP * vec3_max_abs(inward));
    return facing > MIN_FACING * longest * longest * sqrt(reach_squared);
}

/* Whether a line of sight that ends at this point is blocked by the shadow's blocker. */
static bool shadow_holds(const shadow *cast, vec3 point)
{
    for (int i = 0; i < cast->count; i++) {
        if (depth_in(&cast->planes[i], point) <= 0)
            return false;
    }
    return true;
}

/* ---- The shadows that a proof keeps. Its pieces and boxes lie in the same ones again and again,
 * and looking one up costs far less than casting a line. */

/* Where a point beyond the near plane is in the picture, along one axis, in no special unit. */
static float picture_position(const sight *from, vec3 point, int axis)
{
    const double depth = vec3_dot(from->near.normal, point);
    if (from->kind == SIGHT_POINT)
        return (float)(vec3_dot(from->across[axis], point) / depth);
    const double slide = depth / vec3_dot(from->near.normal, from->direction);
    return (float)vec3_dot(from->across[axis], vec3_sub(point, vec3_scale(from->direction, slide)));
}

static const shadow *keep_shadow(const sight *from, still_memory *memory, const face *shape,
                                 const shadow *made)
{
    const size_t place = memory->shadow_count++ % KEPT_SHADOWS, lane = place % 4;
    const bool reaches_near = made->count > shape->count + 1;
    for (int axis = 0; axis < 2; axis++) {
        float4 *low = &memory->rectangles[place / 4][0][axis];
        float4 *high = &memory->rectangles[place / 4][1][axis];
        if (lane == 0) {
            *low = float4_all(HUGE_VALF);
            *high = float4_all(-HUGE_VALF);
        }
        double least = reaches_near ? -HUGE_VAL : HUGE_VAL, most = -least;
        for (int k = 0; k < shape->count; k++) {
            const double position = (double)picture_position(from, shape->corners[k], axis);
            least = lesser(position, least);
            most = greater(position, most);
        }
        (*low)[lane] = (float)least;
        (*high)[lane] = (float)most;
    }
    memory->kept[place] = *made;
    return &memory->kept[place];
}

/* Searches from the newest to the oldest. */
static const shadow *kept_shadow_on(const sight *from, const still_memory *memory, vec3 point)
{
    enum { GROUPS = KEPT_SHADOWS / 4 };
    const float4 x = float4_all(picture_position(from, point, 0));
    const float4 y = float4_all(picture_position(from, point, 1));
    const size_t groups = divide_up(memory->shadow_count, 4);
    for (size_t age = 1; age <= min_size(groups, GROUPS); age++) {
        const size_t group = (groups - age) % GROUPS;
        const float4 *low = memory->rectangles[group][0], *high = memory->rectangles[group][1];
        unsigned lanes =
            true_lanes((low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]));
        for (; lanes; lanes &= lanes - 1) {
            const shadow *kept = &memory->kept[4 * group + (size_t)__builtin_ctz(lanes)];
            if (shadow_holds(kept, point))
                return kept;
        }
    }
    return NULL;
}

/* Finds a shadow that falls on a point, or returns NULL. */
static const shadow *shadow_on(proof *attempt, still_memory *memory, vec3 point)
{
    const sight *from = attempt->from;
    vec3 eye = {{0, 0, 0}};
    double start = 0;
    if (from->kind == SIGHT_PARALLEL) {
        const double depth = depth_in(&from->near, point);
        const double rate = vec3_dot(from->near.normal, from->direction);
        eye = vec3_sub(point, vec3_scale(from->direction, greater(depth, 0) / rate));
        start = depth > 0 ? 0 : 1;
    } else {
        start = -from->near.offset / vec3_dot(from->near.normal, point);
    }
    const vec3 end = vec3_add(eye, vec3_scale(vec3_sub(point, eye), 1 - DEPTH_MARGIN));
    const shadow *kept = kept_shadow_on(from, memory, end);
    if (kept)
        return kept;
    blocker found;
    shadow made;
    if (!proof_cast(attempt, eye, point, start, &found) || !make_shadow(from, &found.shape, &made))
        return NULL;
    return keep_shadow(from, memory, &found.shape, &made);
}

bool still_point_seen(proof *attempt, still_memory *memory, vec3 point)
{
    const plane_set *drawn = &attempt->from->drawn;
    for (size_t i = 0; i < drawn->count; i++) {
        if (depth_in(&drawn->planes[i], point) < 0)
            return false;
    }
    attempt->has_clear_line = false;
    return !shadow_on(attempt, memory, point) && attempt->has_clear_line;
}

/* ---- Cutting */

/* Finds how deep each corner is inside a plane, and returns the least. */
static ALWAYS_INLINE double measure(const polygon *piece, const half_space *plane, double *depths)
{
    double least = HUGE_VAL;
    for (int i = 0; i < piece->count; i++) {
        depths[i] = depth_in(plane, piece->corners[i]);
        least = lesser(least, depths[i]);
    }
    return least;
}

/* Cuts a piece where its depths are zero. Both parts get the same new corners, so nothing is lost
 * between them. False if a part has too many corners. */
static bool split(const polygon *piece, const double *depths, polygon *inside, polygon *outside)
{
    int in = 0, out = 0;
    for (int i = 0, before = piece->count - 1; i < piece->count; before = i++) {
        if (in > MAX_CORNERS - 2 || out > MAX_CORNERS - 2)
            return false;
        const vec3 corner = piece->corners[i];
        if ((depths[i] < 0) != (depths[before] < 0)) {
            const vec3 edge = vec3_sub(piece->corners[before], corner);
            const double share = depths[i] / (depths[i] - depths[before]);
            inside->corners[in++] = outside->corners[out++] =
                vec3_add(corner, vec3_scale(edge, share));
        }
        if (depths[i] < 0)
            outside->corners[out++] = corner;
        else
            inside->corners[in++] = corner;
    }
    inside->count = in;
    outside->count = out;
    return true;
}

static void copy_polygon(polygon *to, const polygon *from)
{
    to->count = from->count;
    memcpy(to->corners, from->corners, (size_t)from->count * sizeof *from->corners);
}

static polygon *other_half(still_memory *memory, const polygon *piece)
{
    return &memory->halves[piece == &memory->halves[0]];
}

/* Starts the stack with the part of a face that is inside `bounds`, if any is. */
static bool push_face(still_memory *memory, const face *target, const plane_set *bounds)
{
    polygon *piece = &memory->halves[0];
    piece->count = target->count;
    memcpy(piece->corners, target->corners, sizeof target->corners);
    for (size_t i = 0; i < bounds->count && piece->count; i++) {
        double depths[MAX_CORNERS];
        if (measure(piece, &bounds->planes[i], depths) >= 0)
            continue;
        if (!split(piece, depths, other_half(memory, piece), &memory->pieces[0]))
            return false;
        piece = other_half(memory, piece);
    }
    copy_polygon(&memory->pieces[0], piece);
    memory->piece_count = piece->count > 0;
    return true;
}

/* Replaces the top piece with its parts that are outside a shadow. */
static bool cut_away(still_memory *memory, const shadow *cast, double distance)
{
    const polygon *piece = &memory->halves[0];
    copy_polygon(&memory->halves[0], &memory->pieces[--memory->piece_count]);
    for (int i = 0; i < cast->count; i++) {
        double depths[MAX_CORNERS];
        if (measure(piece, &cast->planes[i], depths) >= -cast->slack[i] * distance)
            continue;
        polygon *inside = other_half(memory, piece);
        if (memory->piece_count == MAX_PIECES ||
            !split(piece, depths, inside, &memory->pieces[memory->piece_count++]))
            return false;
        piece = inside;
    }
    return true;
}

/* A lower bound on |p| in proof.h, for every point of a piece. */
static double least_distance(const sight *from, const polygon *piece)
{
    double depths[MAX_CORNERS];
    const half_space ahead = {.normal = from->near.normal};
    return greater(measure(piece, &ahead, depths), 0) + from->picture_size;
}

bool still_face_hidden(proof *attempt, still_memory *memory, const face *target,
                       const plane_set *bounds)
{
    if (!push_face(memory, target, bounds))
        return false;
    const double distance = least_distance(attempt->from, &memory->pieces[0]);
    while (memory->piece_count) {
        if (--attempt->steps_left < 0)
            return false;
        const polygon *piece = &memory->pieces[memory->piece_count - 1];
        const shadow *cast = shadow_on(attempt, memory, middle_of(piece->corners, piece->count));
        if (!cast || !cut_away(memory, cast, distance))
            return false;
    }
    return true;
}
