/* The method of proof.h, with time as a third dimension. On the face, each side of a shadow is a
 * line whose coefficients change linearly with time. A piece is a list of such lines, and a span of
 * time. Where the piece exists at some moment, a blocker found at that moment cuts it for the whole
 * span. Where it seems never to exist, that is proved for the whole span, or the span is halved.
 *
 * The promise is that of a still eye at every moment, with one addition. While the eye is nearer to
 * a blocker's plane than `near_reach`, the slack of the blocker's edges does not shrink with D. The
 * blocker is then seen nearly edge-on, and may close a strip beyond its ends that is no wider than
 * the promised gap. */
#include "occlusion/moving.h"

/* A span is not halved below this share of the move. */
#define SHORTEST_SPAN 0x1p-50

/* A blocker is used only where it is this many times `near_reach` away, so that it stays far enough
 * for some time either way. */
#define NEAR_MARGIN 1.01

typedef struct {
    double start, end;
} time_span;

typedef struct {
    proof *attempt;
    moving_memory *memory;
    vec3 corner, u_edge, v_edge; /* the face's point (u, v) is corner + u u_edge + v v_edge */
    const vec3 *outline;         /* its corners, as (u, v, 1) */
    int side_count;
    double distance; /* a lower bound on |p| in proof.h */
} sweep;

/* PIECE_SEEN stands for anything that is not proved. */
typedef enum { PIECE_SEEN, PIECE_HIDDEN, PIECE_EMPTY } piece_outcome;

static vec3 line_at(const moving_line *line, double time)
{
    return vec3_lerp(line->first, line->last, time);
}

/* Where a plane through a point, moved outward by `slack`, meets the face. */
static vec3 line_on_face(const sweep *state, vec3 normal, vec3 through, double slack)
{
    return (vec3){{vec3_dot(normal, state->u_edge), vec3_dot(normal, state->v_edge),
                   vec3_dot(normal, vec3_sub(state->corner, through)) + slack}};
}

/* ---- A piece at one moment */

enum { MAX_OUTLINE = 32 };

typedef struct {
    vec3 corners[2 * MAX_OUTLINE];
    int lines[2 * MAX_OUTLINE]; /* the line from each corner to the next */
    int count;
} outline;

/* Keeps the part of an outline where `depths` are not negative, which is inside line `number`. */
static void clip_outline(const outline *whole, const double *depths, int number, outline *kept)
{
    kept->count = 0;
    for (int i = 0; i < whole->count; i++) {
        const int next = i + 1 < whole->count ? i + 1 : 0;
        if (depths[i] >= 0) {
            kept->corners[kept->count] = whole->corners[i];
            kept->lines[kept->count++] = whole->lines[i];
        }
        if ((depths[i] < 0) != (depths[next] < 0)) {
            const vec3 edge = vec3_sub(whole->corners[next], whole->corners[i]);
            const double share = depths[i] / (depths[i] - depths[next]);
            kept->corners[kept->count] = vec3_add(whole->corners[i], vec3_scale(edge, share));
            kept->lines[kept->count++] = depths[i] < 0 ? whole->lines[i] : number;
        }
    }
}

static double cross_2d(vec3 a, vec3 b)
{
    return a.v[0] * b.v[1] - a.v[1] * b.v[0];
}

/* For a line that excludes a whole outline, gives the two lines at the corner that is nearest to
 * it. That corner is found from the lines' directions, which stay exact however small the outline
 * is. */
static void find_nearest_corner(const sweep *state, const outline *piece, vec3 line, double time,
                                int lines[2])
{
    for (int i = 0, before = piece->count - 1; i < piece->count; before = i++) {
        lines[0] = piece->lines[before];
        lines[1] = piece->lines[i];
        if (cross_2d(line, line_at(&state->memory->lines[lines[0]], time)) >= 0 &&
            cross_2d(line_at(&state->memory->lines[lines[1]], time), line) >= 0)
            return;
    }
}

/* Finds the middle of the piece that the first `count` lines leave at one time. If they leave none,
 * returns false and gives three lines that already exclude one another. The latest lines come
 * first, because they cut the most. */
static bool find_middle(const sweep *state, int count, double time, vec3 *middle, int excluding[3])
{
    outline both[2], *piece = &both[0];
    piece->count = state->side_count;
    for (int i = 0; i < piece->count; i++) {
        piece->corners[i] = state->outline[i];
        piece->lines[i] = i;
    }
    for (int k = count - 1; k >= state->side_count && piece->count < MAX_OUTLINE; k--) {
        const vec3 line = line_at(&state->memory->lines[k], time);
        double depths[MAX_OUTLINE];
        int outside = 0;
        for (int i = 0; i < piece->count; i++) {
            depths[i] = vec3_dot(line, piece->corners[i]);
            outside += depths[i] < 0;
        }
        if (outside == piece->count) {
            find_nearest_corner(state, piece, line, time, excluding);
            excluding[2] = k;
            return false;
        }
        if (outside) {
            outline *kept = &both[piece == &both[0]];
            clip_outline(piece, depths, k, kept);
            piece = kept;
        }
    }
    const vec3 on_face = middle_of(piece->corners, piece->count);
    *middle = vec3_add(state->corner, vec3_add(vec3_scale(state->u_edge, on_face.v[0]),
                                               vec3_scale(state->v_edge, on_face.v[1])));
    return true;
}

/* ---- Proving that a piece never exists */

static bool excludes_face(const sweep *state, vec3 line, double rounding)
{
    for (int i = 0; i < state->side_count; i++) {
        if (!(vec3_dot(line, state->outline[i]) < -rounding))
            return false;
    }
    return true;
}

static double sum_of_sizes(vec3 a)
{
    return fabs(a.v[0]) + fabs(a.v[1]) + fabs(a.v[2]);
}

/* No point is inside all three lines if a sum of them, with weights that are not negative, is
 * negative all over the face (Farkas's lemma). Each line's weight is the cross product of the other
 * two, which cancels u and v, and is quadratic in time. So the sum is cubic, and is negative
 * throughout the span if its four Bernstein coefficients are. */
static bool never_exists(const sweep *state, const int excluding[3], time_span span)
{
    vec3 first[3], last[3];
    for (int i = 0; i < 3; i++) {
        first[i] = line_at(&state->memory->lines[excluding[i]], span.start);
        last[i] = line_at(&state->memory->lines[excluding[i]], span.end);
    }
    if (excludes_face(state, first[2], 0) && excludes_face(state, last[2], 0))
        return true;
    vec3 sums[4] = {{{0}}};
    double sizes[4] = {0};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double weights[3] = {cross_2d(first[j], first[k]),
                                   cross_2d(first[j], last[k]) + cross_2d(last[j], first[k]),
                                   cross_2d(last[j], last[k])};
        const double size = sum_of_sizes(first[i]) + sum_of_sizes(last[i]);
        for (int c = 0; c < 3; c++) {
            const double weight = greater(weights[c], 0);
            sums[c] = vec3_add(sums[c], vec3_scale(first[i], weight));
            sums[c + 1] = vec3_add(sums[c + 1], vec3_scale(last[i], weight));
            sizes[c] += weight * size;
            sizes[c + 1] += weight * size;
        }
    }
    for (int c = 0; c < 4; c++) {
        if (!excludes_face(state, sums[c], 0x1p-50 * sizes[c]))
            return false;
    }
    return true;
}

typedef enum { EXISTS, NEVER_EXISTS, EXISTENCE_UNKNOWN } existence;

/* A point of a piece, and a time when it is one. */
typedef struct {
    double time;
    vec3 point;
} sample;

/* Looks for the piece in the middle of its span and at both ends. It is not inlined, to keep its
 * memory out of the recursion. */
static __attribute__((noinline)) existence locate(const sweep *state, int count, time_span span,
                                                  sample *at)
{
    const double times[] = {(span.start + span.end) / 2, span.start, span.end};
    for (int i = 0; i < 3; i++) {
        int excluding[3];
        at->time = times[i];
        if (find_middle(state, count, at->time, &at->point, excluding))
            return EXISTS;
        if (never_exists(state, excluding, span))
            return NEVER_EXISTS;
    }
    return EXISTENCE_UNKNOWN;
}

/* ---- Shadows */

/* Narrows a span to the times when the eye is at least `least` inside a plane. */
static void keep_inside(time_span *span, const half_space *plane, vec3 move, double least)
{
    const double rate = vec3_dot(plane->normal, move), crossing = (least - plane->offset) / rate;
    if (rate > 0)
        span->start = greater(span->start, crossing);
    else if (rate < 0)
        span->end = lesser(span->end, crossing);
}

/* Of the blocker's own plane and those that stand on its edges, the one that the eye is farthest
 * from. The whole blocker is outside it. */
static half_space separating_plane(const face *shape, const half_space *front, vec3 eye)
{
    half_space best = *front;
    for (int k = 0, before = shape->count - 1; k < shape->count; before = k++) {
        const vec3 edge = vec3_sub(shape->corners[k], shape->corners[before]);
        const vec3 outward = vec3_unit(quick_cross(edge, front->normal));
        const half_space beside = {outward, -vec3_dot(outward, shape->corners[k])};
        if (depth_in(&beside, eye) > depth_in(&best, eye))
            best = beside;
    }
    return best;
}

/* Later shadows get a little more slack. Otherwise two with an edge on the same line would leave a
 * piece of no width between them, which can be neither found nor ruled out. */
static double gap_at(int depth)
{
    return GAP * (MAX_SWEEP_DEPTH + depth) / (2 * MAX_SWEEP_DEPTH);
}

/* Finds a blocker between the eye and a point at one time. Narrows the span to the times when the
 * eye is in front of it and too far away for the near plane to cut it. Writes the lines of its
 * shadow, and returns how many, or 0 if there is no blocker to use. */
static __attribute__((noinline)) int find_shadow(const sweep *state, const sample *at, int depth,
                                                 time_span *span, moving_line *lines)
{
    const sight *from = state->attempt->from;
    const vec3 eye = vec3_scale(from->move, at->time), point = at->point;
    const double start = NEAR_MARGIN * from->near_reach / vec3_length(vec3_sub(point, eye));
    blocker found;
    if (!proof_cast(state->attempt, eye, point, start, &found))
        return 0;
    const face *shape = &found.shape;
    const vec3 normal = face_normal(shape), unit = vec3_unit(normal);
    const half_space front = {unit, -vec3_dot(unit, shape->corners[0])};
    const half_space apart = separating_plane(shape, &front, eye);
    if (!(depth_in(&front, eye) > 0 && depth_in(&apart, eye) >= NEAR_MARGIN * from->near_reach))
        return 0;
    keep_inside(span, &front, from->move, 0);
    keep_inside(span, &apart, from->move, from->near_reach);

    const double least_height = lesser(depth_in(&front, vec3_scale(from->move, span->start)),
                                       depth_in(&front, vec3_scale(from->move, span->end)));
    const double facing = vec3_length(normal) * greater(least_height, from->near_reach);
    const double longest = longest_edge(shape), gap = gap_at(depth) * state->distance;
    const double reach = vec3_length(shape->corners[0]) + longest + vec3_length(from->move);
    if (!(facing > MIN_FACING * longest * longest * reach))
        return 0;
    const double slack = gap * facing / (2 * longest);
    for (int k = 0, before = shape->count - 1; k < shape->count; before = k++) {
        const vec3 corner = shape->corners[k], edge = vec3_sub(shape->corners[before], corner);
        const vec3 last_normal = quick_cross(vec3_sub(corner, from->move), edge);
        lines[k] = (moving_line){line_on_face(state, quick_cross(corner, edge), corner, slack),
                                 line_on_face(state, last_normal, corner, slack)};
    }
    const vec3 behind = line_on_face(state, vec3_scale(unit, -1), shape->corners[0], gap);
    lines[shape->count] = (moving_line){behind, behind};
    return shape->count + 1;
}

/* ---- The proof */

static piece_outcome decide(const sweep *state, int count, time_span span, int depth);

/* Cuts a shadow from a piece that exists, and decides what is left of it. */
static bool is_hidden(const sweep *state, int count, time_span span, const sample *at, int depth)
{
    time_span blocked = span;
    moving_line *shadow = state->memory->shadows[depth], *lines = state->memory->lines;
    const int shadow_lines = find_shadow(state, at, depth, &blocked, shadow);
    if (!shadow_lines)
        return false;
    const time_span before = {span.start, blocked.start}, after = {blocked.end, span.end};
    if (before.start < before.end && decide(state, count, before, depth + 1) == PIECE_SEEN)
        return false;
    if (after.start < after.end && decide(state, count, after, depth + 1) == PIECE_SEEN)
        return false;
    for (int i = 0; i < shadow_lines; i++) {
        lines[count] =
            (moving_line){vec3_scale(shadow[i].first, -1), vec3_scale(shadow[i].last, -1)};
        const piece_outcome outside = decide(state, count + 1, blocked, depth + 1);
        if (outside == PIECE_SEEN)
            return false;
        if (outside == PIECE_HIDDEN) /* a line that cuts nothing off need not be kept */
            lines[count++] = shadow[i];
    }
    return true;
}

/* Decides the piece that the first `count` lines leave during a span. It works from the start of
 * the span to its end, in parts that are halved where nothing is known. MAX_SWEEP_DEPTH bounds the
 * recursion. */
static piece_outcome decide(const sweep *state, int count, time_span span, int depth)
{
    piece_outcome outcome = PIECE_EMPTY;
    time_span part = span;
    for (;;) {
        if (--state->attempt->steps_left < 0 || depth > MAX_SWEEP_DEPTH)
            return PIECE_SEEN;
        sample at;
        const existence exists = locate(state, count, part, &at);
        const double length = part.end - part.start;
        if (exists == EXISTENCE_UNKNOWN) {
            if (length < SHORTEST_SPAN)
                return PIECE_SEEN;
            part.end = part.start + length / 2;
            continue;
        }
        if (exists == EXISTS) {
            if (!is_hidden(state, count, part, &at, depth))
                return PIECE_SEEN;
            outcome = PIECE_HIDDEN;
        }
        if (part.end >= span.end)
            return outcome;
        part = (time_span){part.end, lesser(part.end + 2 * length, span.end)};
    }
}

/* The distance between the box around a face and the box around the eye's move. */
static double least_distance(const face *target, vec3 move)
{
    aabb apart = aabb_empty();
    for (int k = 0; k < target->count; k++) {
        const vec3 first = target->corners[k], last = vec3_sub(first, move);
        aabb_include(&apart, &(aabb){first, first});
        aabb_include(&apart, &(aabb){last, last});
    }
    return aabb_distance(&apart, (vec3){{0, 0, 0}});
}

/* The planes of a step that turns stand well off the eye, to keep objects beside a corner. But a
 * line of sight is still inside a plane at `far_distance`. So where it has gone only a share of
 * that way, it has lost at most that share of the depth that the eye has in the plane. */
static double tightened_offset(const sight *from, const half_space *plane, double share)
{
    const double eye_depth = lesser(plane->offset, depth_in(plane, from->move));
    return plane->offset - (1 - share) * greater(eye_depth - from->rounding, 0);
}

/* The share of `far_distance` that a line of sight may take to reach a face, up to 1. */
static double share_of_far(const sight *from, const face *target)
{
    double farthest = 0;
    for (int k = 0; k < target->count; k++)
        farthest = greater(farthest, vec3_length(target->corners[k]));
    return lesser((farthest + vec3_length(from->move)) / from->far_distance, 1);
}

bool moving_face_hidden(proof *attempt, moving_memory *memory, const face *target,
                        const plane_set *bounds, double start, double end)
{
    static const struct {
        vec3 corners[4], sides[4];
    } shapes[] = {
        {{{{0, 0, 1}}, {{1, 0, 1}}, {{0, 1, 1}}}, {{{0, 1, 0}}, {{-1, -1, 1}}, {{1, 0, 0}}}},
        {{{{0, 0, 1}}, {{1, 0, 1}}, {{1, 1, 1}}, {{0, 1, 1}}},
         {{{0, 1, 0}}, {{-1, 0, 1}}, {{0, -1, 1}}, {{1, 0, 0}}}},
    };
    const sight *from = attempt->from;
    /* A point that is behind a blocker is farther away than `near_reach`. */
    const sweep state = {
        .attempt = attempt,
        .memory = memory,
        .corner = target->corners[0],
        .u_edge = vec3_sub(target->corners[1], target->corners[0]),
        .v_edge = vec3_sub(target->corners[target->count - 1], target->corners[0]),
        .outline = shapes[target->count - 3].corners,
        .side_count = target->count,
        .distance = greater(least_distance(target, from->move), from->near_reach),
    };
    int count = 0;
    for (; count < target->count; count++) {
        const vec3 side = shapes[target->count - 3].sides[count];
        memory->lines[count] = (moving_line){side, side};
    }
    const double share = share_of_far(from, target);
    for (size_t i = 0; i < bounds->count; i++) {
        const half_space *plane = &bounds->planes[i];
        const vec3 line = line_on_face(&state, plane->normal, (vec3){{0, 0, 0}},
                                       tightened_offset(from, plane, share));
        if (!excludes_face(&state, vec3_scale(line, -1), 0))
            memory->lines[count++] = (moving_line){line, line};
    }
    return decide(&state, count, (time_span){start, end}, 0) != PIECE_SEEN;
}
