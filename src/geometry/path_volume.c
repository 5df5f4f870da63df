/* Why nothing that is seen is lost. Any normal N will do for a plane, as long as its offset is
 * right. At any moment the frustum is P + R F, where F is the frustum in camera space, the position
 * P lies between two neighbouring samples, and the rotation R is within `angle_error` of the
 * rotation S of one of them (see path_sampling.h). Turning by that angle moves a vector v by at
 * most angle_error |v|, so
 *
 *     N . (P + R v) >= (the lesser N . P of the two samples) + N . S v - angle_error |v|.
 *
 * Each point v of F is a mean of its corners plus a sum of its rays, and the left side is linear in
 * v. So if N . S r >= angle_error for every ray r, then the least right side over all corners and
 * samples bounds every point that is ever seen, and the plane is put there. Otherwise the plane is
 * dropped. Corners and rays come from the lens's planes alone, so this holds alike for perspective,
 * orthographic, off-centre, oblique and endless lenses.
 *
 * Objects beside a corner. A still camera keeps an object that no single plane excludes, even if it
 * misses the frustum. Take such an object of width W, and its innermost point by one plane. That
 * point is inside that plane, and within W of being inside each of the others. So each plane of a
 * step is modelled on one plane of the lens, and its F has the other planes moved out by W. That
 * moves the plane by only about W times the angle turned. No plane could do this for every width,
 * since a half-space never holds another that is turned against it.
 *
 * Rounding. The angle error is raised by CORNER_ERROR, which covers the corners, the rays, the
 * lens's own tolerances and the products with S. The planes' tolerance covers the positions. */
#include "geometry/path_volume.h"

#include "base/memory.h"
#include "geometry/region.h"

/* The width W, as a share of how far the frustum reaches. */
#define WIDTH_PER_REACH (1.0 / 20)

/* A step that turns less than SLIGHT_TURN radians takes its normals from one pose. Up to WIDE_TURN
 * it takes them from three, and beyond that from five, which is all that a frustum has room for. */
#define SLIGHT_TURN 0.002
#define WIDE_TURN 0.3

/* Finds the corners of the lens with every plane but the one numbered `fixed` moved out. */
static void find_widened(corner_set *found, const path_lens *lens, double width, size_t fixed)
{
    fcull_plane moved[MAX_LENS_PLANES];
    for (size_t i = 0; i < lens->plane_count; i++) {
        moved[i] = lens->planes[i];
        if (i != fixed)
            moved[i].offset += width;
    }
    polytope_find_corners(found, moved, lens->plane_count);
}

void path_lens_make(path_lens *lens, const fcull_frustum *local, double extent)
{
    size_t count = 0;
    for (size_t i = 0; i < local->plane_count; i++) {
        if (fabs(local->planes[i].offset) < MAX_PATH_COORDINATE)
            lens->planes[count++] = local->planes[i];
    }
    lens->plane_count = count;
    const bool has_far = count && lens->planes[count - 1].role == FCULL_PLANE_FAR;
    polytope_find_corners(&lens->without_far, lens->planes, has_far ? count - 1 : count);

    corner_set whole;
    polytope_find_corners(&whole, lens->planes, count);
    /* The lens's reach suggests how wide objects are, unless its far plane is very remote. */
    const double width = lesser(WIDTH_PER_REACH * corners_reach(&whole), extent / 4);
    for (size_t i = 0; i < count; i++)
        find_widened(&lens->widened[i], lens, width, i);
    const size_t no_plane = count;
    find_widened(&whole, lens, width, no_plane);
    lens->reach = corners_reach(&whole);
}

/* Tilts a normal toward `axis` until every ray of `shape` stays inside the plane at every sample.
 * An endless frustum needs that, and a long one would otherwise push the plane far from the eye.
 * Returns the normal unchanged if no tilt is enough. */
static vec3 tilted(vec3 normal, vec3 axis, const corner_set *shape, const pose_samples *samples)
{
    const double angle_error = samples->angle_error + 2 * CORNER_ERROR;
    double tilt = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const vec3 local_normal = affine_pull_back(&samples->poses[i], normal);
        const vec3 local_axis = affine_pull_back(&samples->poses[i], axis);
        for (size_t r = 0; r < shape->ray_count; r++) {
            const double shortfall = angle_error - vec3_dot(local_normal, shape->rays[r]);
            const double gain = vec3_dot(local_axis, shape->rays[r]) - angle_error;
            if (shortfall <= 0)
                continue;
            if (!(gain > 0))
                return normal;
            tilt = greater(tilt, shortfall / gain);
        }
    }
    const vec3 sum = vec3_add(normal, vec3_scale(axis, tilt));
    if (vec3_max_abs(sum) > 0 && tilt < MAX_PATH_COORDINATE)
        return vec3_unit(sum);
    return normal;
}

/* The least N . P of any position between sample `i` and its neighbours. */
static double lowest_position(vec3 normal, const pose_samples *samples, size_t i)
{
    const size_t first = i > 0 ? i - 1 : 0, last = min_size(i + 1, samples->count - 1);
    double lowest = HUGE_VAL;
    for (size_t k = first; k <= last; k++)
        lowest = lesser(lowest, vec3_dot(normal, samples->poses[k].origin));
    return lowest - vec3_dot(vec3_abs(normal), samples->position_error);
}

/* The least N . x of any point x that is ever seen, by the bound at the top of this file. Infinite
 * if there is no bound. */
static double lowest_seen(vec3 normal, const corner_set *shape, const pose_samples *samples)
{
    const double angle_error = samples->angle_error + CORNER_ERROR;
    double corner_errors[MAX_LENS_CORNERS];
    for (size_t c = 0; c < shape->corner_count; c++)
        corner_errors[c] = angle_error * vec3_length(shape->corners[c]);
    double lowest = HUGE_VAL;
    for (size_t i = 0; i < samples->count; i++) {
        const vec3 local = affine_pull_back(&samples->poses[i], normal);
        for (size_t r = 0; r < shape->ray_count; r++) {
            if (vec3_dot(local, shape->rays[r]) < angle_error)
                return -HUGE_VAL;
        }
        const double position = lowest_position(normal, samples, i);
        for (size_t c = 0; c < shape->corner_count; c++)
            lowest =
                lesser(lowest, position + vec3_dot(local, shape->corners[c]) - corner_errors[c]);
    }
    return lowest;
}

/* The direction of the middle of the view, halfway through the samples. Zero if it has none. */
static vec3 middle_axis(const corner_set *shape, const pose_samples *samples)
{
    vec3 sum = {{0, 0, 0}};
    for (size_t r = 0; r < shape->ray_count; r++)
        sum = vec3_add(sum, shape->rays[r]);
    if (vec3_max_abs(sum) == 0)
        return sum;
    return affine_direction(&samples->poses[samples->count / 2], vec3_unit(sum));
}

/* Adds a plane for each plane of the lens, with the normal that it has at `pose`. */
static void add_planes_of_pose(fcull_frustum *frustum, const path_lens *lens, const affine *pose,
                               const pose_samples *samples)
{
    const vec3 axis = middle_axis(&lens->without_far, samples);
    for (size_t i = 0; i < lens->plane_count; i++) {
        const fcull_plane *model = &lens->planes[i];
        /* The far plane cuts off the rays of the others. It is tilted only for its own rays, which
         * it has if it is oblique enough to leave the frustum endless. */
        const corner_set *rays =
            model->role == FCULL_PLANE_FAR ? &lens->widened[i] : &lens->without_far;
        const vec3 normal =
            tilted(affine_direction(pose, vec3_from(model->normal)), axis, rays, samples);
        const double lowest = lowest_seen(normal, &lens->widened[i], samples);
        if (!isfinite(lowest))
            continue;
        fcull_plane *plane = frustum_add_plane(frustum, normal, -lowest, model->role);
        plane->tolerance += ROUNDING_ALLOWANCE * samples->max_coordinate;
    }
}

static void add_planes(fcull_frustum *frustum, const path_lens *lens, const pose_samples *samples)
{
    add_planes_of_pose(frustum, lens, &samples->poses[0], samples);
    if (samples->turn < SLIGHT_TURN)
        return;
    const size_t poses = min_size(samples->turn < WIDE_TURN ? 3 : 5, samples->count);
    for (size_t k = 1; k < poses; k++) {
        const size_t evenly_spaced = k * (samples->count - 1) / (poses - 1);
        add_planes_of_pose(frustum, lens, &samples->poses[evenly_spaced], samples);
    }
    /* Several planes now share each role, so they are told apart by number. */
    for (size_t i = 0; i < frustum->plane_count; i++)
        frustum->planes[i].name = NULL;
}

void frustum_from_samples(fcull_frustum *frustum, const path_lens *lens,
                          const pose_samples *samples)
{
    const double rounding = ROUNDING_ALLOWANCE * samples->max_coordinate;
    const bool faces_anywhere = samples->angle_error == HUGE_VAL;
    const aabb track = samples_box(samples);
    if (faces_anywhere) {
        frustum_from_region(frustum, &track, lens->reach + rounding);
    } else {
        frustum_init(frustum);
        add_planes(frustum, lens, samples);
    }
    const vec3 eye = aabb_center(&track);
    double radius = 0;
    for (size_t i = 0; i < samples->count; i++)
        radius = greater(radius, vec3_length(vec3_sub(samples->poses[i].origin, eye)));
    frustum_set_eye(frustum, eye);
    frustum->eye_radius = radius + vec3_length(samples->position_error) + rounding;
    /* A wide turn covers something round, which a ball fits better than planes do. */
    if (samples->turn >= WIDE_TURN || faces_anywhere)
        frustum->max_distance = lens->reach + frustum->eye_radius;
}
