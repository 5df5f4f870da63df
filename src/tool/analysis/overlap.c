/* The depth is the answer to a linear program: find the point of the bounds whose least distance
 * inside a plane is greatest. The simplex method solves it. Its columns are points of the bounds,
 * made as they are needed (column generation), so all that it asks of a shape is the farthest point
 * in a direction.
 *
 * Each step of the method gives the planes weights that add up to 1. The weighted mean of the
 * planes is a plane with the whole frustum inside it, so the bounds' margin there is at least the
 * depth. Only such margins are ever reported. A fault or early end in the search for good weights
 * can therefore make the depth too great, but never too small. */
#include "tool/analysis/overlap.h"

#include <float.h>
#include <string.h>

#include "geometry/polytope.h"

/* A box needs about 5 steps and a sphere up to 50. The limit only ends a search that cycles. */
enum { MAX_STEPS = 200 };

/* Below this the method takes a number for zero. Its numbers are scaled to be about 1. */
#define NEGLIGIBLE 0x1p-44
/* A smaller pivot would magnify rounding errors too much. */
#define LEAST_PIVOT 0x1p-36

/* ---- The shape: a box or a sphere, but not both */

/* From the centre to the point that is farthest along `direction`. */
static vec3 farthest_offset(const world_bounds *shape, vec3 direction)
{
    const affine *transform = shape->transform;
    const vec3 local = transform ? affine_pull_back(transform, direction) : direction;
    vec3 offset = {{0, 0, 0}};
    if (shape->box) {
        const vec3 half = aabb_half(shape->box);
        for (int axis = 0; axis < 3; axis++)
            offset.v[axis] = copysign(half.v[axis], local.v[axis]);
    } else if (vec3_max_abs(local) > 0) {
        offset = vec3_scale(vec3_unit(local), shape->sphere->radius);
    }
    if (transform)
        offset = affine_direction(transform, offset);
    if (shape->padding > 0 && vec3_max_abs(direction) > 0)
        offset = vec3_add(offset, vec3_scale(vec3_unit(direction), shape->padding));
    return offset;
}

/* ---- The linear program, in the revised simplex method's form.
 *
 * The point is the centre plus a weighted sum of offsets. Its depth is the centre's plus a gain,
 * which is to be as great as it can. Lengths are in units of the shape's size.
 *   row p, for each plane:  gain - normal . (sum of weight * offset) + slack = room at the plane
 *   row `planes`:           sum of weights + slack = 1
 * The room at a plane is how much deeper the centre lies there than at its worst plane. */

enum { MAX_ROWS = FCULL_MAX_PLANES + 1 };

typedef struct {
    size_t rows;
    size_t gain_row; /* where the gain is basic. That row of the inverse holds the dual prices. */
    double inverse[MAX_ROWS][MAX_ROWS]; /* of the basis */
    double values[MAX_ROWS];            /* of the basic variables */
} simplex;

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Starts at the centre, with the gain basic at its worst plane and slacks in every other row. */
static void simplex_start(simplex *program, const double *room, size_t planes, size_t worst)
{
    program->rows = planes + 1;
    program->gain_row = worst;
    for (size_t row = 0; row <= planes; row++) {
        memset(program->inverse[row], 0, program->rows * sizeof(double));
        program->inverse[row][worst] = row < planes ? -1 : 0;
        program->inverse[row][row] = 1;
        program->values[row] = row < planes ? room[row] : 1;
    }
}

/* Brings a column into the basis. Returns false if it would not raise the gain. */
static bool simplex_enter(simplex *program, const double *column)
{
    const size_t rows = program->rows;
    if (!(dot(program->inverse[program->gain_row], column, rows) < -NEGLIGIBLE))
        return false;
    double rate[MAX_ROWS], step = HUGE_VAL;
    size_t leaving = rows;
    for (size_t row = 0; row < rows; row++) {
        rate[row] = dot(program->inverse[row], column, rows);
        if (rate[row] > LEAST_PIVOT && program->values[row] < step * rate[row]) {
            step = program->values[row] / rate[row];
            leaving = row;
        }
    }
    if (leaving == rows)
        return false;
    for (size_t i = 0; i < rows; i++)
        program->inverse[leaving][i] /= rate[leaving];
    for (size_t row = 0; row < rows; row++) {
        if (row == leaving)
            continue;
        for (size_t i = 0; i < rows; i++)
            program->inverse[row][i] -= rate[row] * program->inverse[leaving][i];
        program->values[row] = greater(program->values[row] - rate[row] * step, 0);
    }
    program->values[leaving] = step;
    return true;
}

/* The row with the lowest price. If that is negative, its slack should enter the basis. */
static size_t cheapest_row(const simplex *program)
{
    const double *prices = program->inverse[program->gain_row];
    size_t cheapest = 0;
    for (size_t row = 1; row < program->rows; row++) {
        if (prices[row] < prices[cheapest])
            cheapest = row;
    }
    return cheapest;
}

/* The planes' prices, as weights that are not negative and add up to 1. */
static void plane_weights(const simplex *program, double *weights)
{
    const size_t planes = program->rows - 1;
    double sum = 0;
    for (size_t p = 0; p < planes; p++) {
        weights[p] = greater(program->inverse[program->gain_row][p], 0);
        sum += weights[p];
    }
    for (size_t p = 0; p < planes; p++)
        weights[p] /= sum;
}

/* ---- The search */

static fcull_plane mean_plane(const fcull_frustum *frustum, const double *weights)
{
    fcull_plane mean = {0};
    for (size_t p = 0; p < frustum->plane_count; p++) {
        for (int axis = 0; axis < 3; axis++)
            mean.normal[axis] += weights[p] * frustum->planes[p].normal[axis];
        mean.offset += weights[p] * frustum->planes[p].offset;
        mean.tolerance += weights[p] * frustum->planes[p].tolerance;
    }
    return mean;
}

static double least_distance(const fcull_frustum *frustum, vec3 point)
{
    double least = HUGE_VAL;
    for (size_t p = 0; p < frustum->plane_count; p++)
        least = lesser(least, plane_distance(&frustum->planes[p], point));
    return least;
}

static void name_planes(overlap *found, const double *weights, size_t planes)
{
    found->plane = 0;
    found->planes = 0;
    for (size_t p = 0; p < planes; p++) {
        if (weights[p] > weights[found->plane])
            found->plane = p;
        if (weights[p] > LEAST_PIVOT)
            found->planes |= UINT32_C(1) << p;
    }
}

static void start_at_center(simplex *program, const fcull_frustum *frustum, vec3 center,
                            double size)
{
    double room[FCULL_MAX_PLANES];
    size_t worst = 0;
    for (size_t p = 0; p < frustum->plane_count; p++) {
        room[p] = plane_distance(&frustum->planes[p], center);
        if (room[p] < room[worst])
            worst = p;
    }
    const double least = plane_distance(&frustum->planes[worst], center);
    for (size_t p = 0; p < frustum->plane_count; p++)
        room[p] = (room[p] - least) / size;
    simplex_start(program, room, frustum->plane_count, worst);
}

/* Lowers `found` to the shape's depth, wherever that is lower by more than rounding explains. */
static void search(overlap *found, const world_bounds *shape, const fcull_frustum *frustum)
{
    const size_t planes = frustum->plane_count;
    const aabb world = bounds_world_box(shape);
    const vec3 center = bounds_center(shape);
    const double size = vec3_length(aabb_half(&world)) + DBL_MIN;
    const double allowance = ROUNDING_ALLOWANCE * bounds_rounding_scale(shape) + DBL_MIN;
    double to_beat = found->depth - allowance;

    simplex program;
    start_at_center(&program, frustum, center, size);
    for (int step = 0; step < MAX_STEPS; step++) {
        double weights[FCULL_MAX_PLANES] = {0}, column[MAX_ROWS] = {0};
        plane_weights(&program, weights);
        const fcull_plane mean = mean_plane(frustum, weights);
        const vec3 offset = farthest_offset(shape, vec3_from(mean.normal));
        const double margin = plane_distance(&mean, vec3_add(center, offset));
        if (margin < to_beat) {
            found->depth = to_beat = margin;
            name_planes(found, weights, planes);
        }
        if (margin < -(allowance + mean.tolerance))
            found->is_apart = true;

        /* Most searches end at once: the farthest point is no nearer to any other plane. */
        if (step == 0 && least_distance(frustum, vec3_add(center, offset)) >= margin)
            return;

        const size_t cheapest = cheapest_row(&program);
        if (program.inverse[program.gain_row][cheapest] < -NEGLIGIBLE) {
            column[cheapest] = 1;
        } else {
            for (size_t p = 0; p < planes; p++)
                column[p] = -vec3_dot(vec3_from(frustum->planes[p].normal), offset) / size;
            column[planes] = 1;
        }
        if (!simplex_enter(&program, column))
            return;
    }
}

/* An endless box, such as a floor or a pillar, would drown the search in rounding errors. Only its
 * part near the frustum matters, so this cuts off the rest, if the frustum has an end. */
static aabb box_near_frustum(const world_bounds *bounds, const fcull_frustum *frustum)
{
    const double worth_cutting = 0x1p24; /* the allowance for a smaller box is harmless */
    aabb box = *bounds->box;
    if (bounds_rounding_scale(bounds) < worth_cutting || frustum->plane_count > MAX_LENS_PLANES)
        return box;
    corner_set corners;
    polytope_find_corners(&corners, frustum->planes, frustum->plane_count);
    const double reach = 2 * (corners_reach(&corners) + bounds->padding);
    aabb near = aabb_around((vec3){{0, 0, 0}}, (vec3){{reach, reach, reach}});
    if (bounds->transform) {
        affine inverse;
        if (!affine_invert(bounds->transform, &inverse))
            return box;
        near = affine_box(&inverse, &near);
    }
    for (int axis = 0; axis < 3; axis++) {
        const double low = near.min.v[axis], high = near.max.v[axis];
        if (isfinite(low) && isfinite(high)) {
            box.min.v[axis] = clamp(low, box.min.v[axis], box.max.v[axis]);
            box.max.v[axis] = clamp(high, box.min.v[axis], box.max.v[axis]);
        }
    }
    return box;
}

overlap overlap_of(const world_bounds *bounds, const fcull_frustum *frustum)
{
    overlap found = {.depth = HUGE_VAL};
    for (size_t p = 0; p < frustum->plane_count; p++) {
        const double margin = bounds_margin(bounds, &frustum->planes[p]);
        if (margin < found.depth)
            found = (overlap){.depth = margin, .plane = p, .planes = UINT32_C(1) << p};
    }
    if (!frustum->plane_count)
        return found;
    world_bounds shape = {.transform = bounds->transform, .padding = bounds->padding};
    if (bounds->sphere) {
        shape.sphere = bounds->sphere;
        search(&found, &shape, frustum);
    }
    if (bounds->box) {
        const aabb box = box_near_frustum(bounds, frustum);
        shape.sphere = NULL;
        shape.box = &box;
        search(&found, &shape, frustum);
    }
    return found;
}

bool bounds_are_apart(const world_bounds *bounds, const fcull_frustum *frustum)
{
    bool centers_inside = least_distance(frustum, bounds_center(bounds)) >= 0;
    if (bounds->box && bounds->sphere)
        centers_inside &=
            least_distance(frustum, bounds_point(bounds, bounds->sphere->center)) >= 0;
    return !centers_inside && overlap_of(bounds, frustum).is_apart;
}
