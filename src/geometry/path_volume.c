/* Why nothing that is seen is lost. A plane's normal N is a free choice; all the proof is in its
 * offset. At any moment the frustum is P + R F, where F is the frustum in camera space, P lies
 * between two neighbouring sampled positions, and the rotation R is within `slack` of one of those
 * two samples, S (see motion.h). A turn by that angle moves a vector v by at most slack |v|, so
 *
 *     N . (P + R v) >= (the lesser N . P of the two) + N . S v - slack |v|.
 *
 * F consists of means of its corners plus sums of its rays, and the left side is linear in v. So
 * if N . S r >= slack for every ray r, the least right side over all corners and samples bounds
 * every point that is ever seen, and the plane is put there. Otherwise it is dropped. Corners and
 * rays come from the lens's planes alone, so this is the same for perspective, orthographic,
 * off-centre, oblique and endless lenses.
 *
 * Objects beside a corner. If no single plane excludes an object of width W, then its innermost
 * point by one plane is inside that plane and within W of being inside each of the others. Each
 * swept plane is modelled on one plane of the lens, and F above has the other planes moved out by
 * W. That costs only about W times the angle turned. No plane could do the same for every width,
 * since no half-space holds another that is turned against it.
 *
 * Rounding. The slack is raised by CORNER_ERROR, which covers the corners, the rays, the lens's
 * own tolerances and the products with S. The tolerance covers the positions. */
#include "geometry/path_volume.h"

#include <string.h>

#include "geometry/region.h"

#define WIDTH_PER_REACH (1.0 / 20)

/* In radians of turning: where more poses than one lend their normals, and where five do. */
#define SLIGHT_TURN 0.002
#define WIDE_TURN 0.3

static bool is_far(const fcull_plane *plane)
{
    return strcmp(plane->name, "far") == 0;
}

/* With every plane but `fixed` moved out. */
static void find_widened(corner_set *found, const swept_lens *optics, double width, size_t fixed)
{
    fcull_plane moved[LENS_PLANES];
    for (size_t i = 0; i < optics->plane_count; i++) {
        moved[i] = optics->planes[i];
        moved[i].offset += i == fixed ? 0 : width;
    }
    corners_find(found, moved, optics->plane_count);
}

void swept_lens_make(swept_lens *optics, const fcull_frustum *local, double widest)
{
    size_t count = 0;
    for (size_t i = 0; i < local->plane_count; i++) {
        if (fabs(local->planes[i].offset) < SWEEP_LIMIT)
            optics->planes[count++] = local->planes[i];
    }
    optics->plane_count = count;
    corners_find(&optics->unending, optics->planes,
                 count && is_far(&optics->planes[count - 1]) ? count - 1 : count);
    corner_set whole;
    corners_find(&whole, optics->planes, count);
    const double width = lesser(WIDTH_PER_REACH * corners_reach(&whole), widest);
    for (size_t i = 0; i < count; i++)
        find_widened(&optics->widened[i], optics, width, i);
    find_widened(&whole, optics, width, count);
    optics->reach = corners_reach(&whole);
}

/* Tilts a normal toward `axis` until it holds the frustum's edges throughout. An endless frustum
 * needs that, and a long one would otherwise push the plane far from the eye. */
static vec3 tilted(vec3 normal, vec3 axis, const corner_set *edges, const camera_motion *moves)
{
    const double slack = moves->slack + 2 * CORNER_ERROR;
    double tilt = 0;
    for (size_t i = 0; i < moves->count; i++) {
        const vec3 local_normal = affine_pull_back(&moves->poses[i], normal);
        const vec3 local_axis = affine_pull_back(&moves->poses[i], axis);
        for (size_t r = 0; r < edges->ray_count; r++) {
            const double shortfall = slack - vec3_dot(local_normal, edges->rays[r]);
            const double gain = vec3_dot(local_axis, edges->rays[r]) - slack;
            if (shortfall <= 0)
                continue;
            if (!(gain > 0))
                return normal;
            tilt = greater(tilt, shortfall / gain);
        }
    }
    const vec3 sum = vec3_add(normal, vec3_scale(axis, tilt));
    return vec3_max_abs(sum) > 0 && tilt < SWEEP_LIMIT ? vec3_unit(sum) : normal;
}

/* The bound that the comment at the top derives; infinite if there is none. */
static double lowest_along(vec3 normal, const corner_set *shape, const camera_motion *moves)
{
    const double slack = moves->slack + CORNER_ERROR;
    double leeway[MOST_CORNERS], lowest = HUGE_VAL;
    for (size_t c = 0; c < shape->corner_count; c++)
        leeway[c] = slack * vec3_length(shape->corners[c]);
    for (size_t i = 0; i < moves->count; i++) {
        const vec3 local = affine_pull_back(&moves->poses[i], normal);
        for (size_t r = 0; r < shape->ray_count; r++) {
            if (vec3_dot(local, shape->rays[r]) < slack)
                return -HUGE_VAL;
        }
        double position = HUGE_VAL;
        for (size_t near = i ? i - 1 : 0; near <= i + 1 && near < moves->count; near++)
            position = lesser(position, vec3_dot(normal, moves->poses[near].origin));
        for (size_t c = 0; c < shape->corner_count; c++)
            lowest = lesser(lowest, position + vec3_dot(local, shape->corners[c]) - leeway[c]);
    }
    return lowest;
}

/* The middle of the view, halfway through the turn; zero if it has none. */
static vec3 middle_axis(const corner_set *edges, const camera_motion *moves)
{
    vec3 sum = {{0, 0, 0}};
    for (size_t r = 0; r < edges->ray_count; r++)
        sum = vec3_add(sum, edges->rays[r]);
    return vec3_max_abs(sum) > 0 ? affine_direction(&moves->poses[moves->count / 2], vec3_unit(sum))
                                 : sum;
}

static void add_swept_planes(fcull_frustum *frustum, const swept_lens *optics,
                             const camera_motion *moves)
{
    const size_t lenders = moves->turn < SLIGHT_TURN ? 1 : moves->turn < WIDE_TURN ? 3 : 5;
    const vec3 axis = middle_axis(&optics->unending, moves);
    for (size_t k = 0; k < lenders && k < moves->count; k++) {
        const size_t spread = lenders < moves->count ? lenders : moves->count;
        const affine *pose = &moves->poses[k ? k * (moves->count - 1) / (spread - 1) : 0];
        for (size_t i = 0; i < optics->plane_count; i++) {
            const fcull_plane *model = &optics->planes[i];
            /* An oblique far plane may run to infinity too; any other has no ray to hold. */
            const corner_set *edges = is_far(model) ? &optics->widened[i] : &optics->unending;
            const vec3 normal =
                tilted(affine_direction(pose, vec3_from(model->normal)), axis, edges, moves);
            const double lowest = lowest_along(normal, &optics->widened[i], moves);
            if (!isfinite(lowest))
                continue;
            frustum_add_plane(frustum, normal, -lowest, lenders == 1 ? model->name : NULL);
            frustum->planes[frustum->plane_count - 1].tolerance +=
                ROUNDING_ALLOWANCE * moves->magnitude;
        }
    }
}

void frustum_from_sweep(fcull_frustum *frustum, const swept_lens *optics,
                        const camera_motion *moves)
{
    const double rounding = ROUNDING_ALLOWANCE * moves->magnitude;
    aabb track = aabb_empty();
    for (size_t i = 0; i < moves->count; i++)
        aabb_include(&track, &(aabb){moves->poses[i].origin, moves->poses[i].origin});
    if (moves->slack == HUGE_VAL) {
        frustum_from_region(frustum, &track, optics->reach + rounding);
    } else {
        frustum_init(frustum);
        add_swept_planes(frustum, optics, moves);
    }
    const vec3 eye = aabb_center(&track);
    double radius = 0;
    for (size_t i = 0; i < moves->count; i++)
        radius = greater(radius, vec3_length(vec3_sub(moves->poses[i].origin, eye)));
    frustum_set_eye(frustum, eye);
    frustum->eye_radius = radius + rounding;
    /* A wide turn sweeps out something round, which a ball fits better than planes do. */
    if (moves->turn >= WIDE_TURN || moves->slack == HUGE_VAL)
        frustum->max_distance = optics->reach + frustum->eye_radius;
}
