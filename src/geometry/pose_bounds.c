#include "geometry/pose_bounds.h"

#include <float.h>

pose_bounds pose_bounds_of(const affine *transform)
{
    return (pose_bounds){.center = *transform, .max_stretch = affine_max_stretch(transform)};
}

/* How far from its central image a point can land, on each axis, if it is at most `distance` from
 * the origin. */
static vec3 max_shift_at(const pose_bounds *poses, double distance)
{
    const double deviation = poses->max_deviation * distance;
    return vec3_add(poses->max_shift, (vec3){{deviation, deviation, deviation}});
}

/* The distance from the origin to the farthest corner of a box. */
static double farthest_corner(vec3 center, vec3 half)
{
    return vec3_length(vec3_add(vec3_abs(center), half));
}

/* `a + factor * b`, number by number. */
static affine affine_add(const affine *a, double factor, const affine *b)
{
    affine sum = {.origin = vec3_add(a->origin, vec3_scale(b->origin, factor))};
    for (int k = 0; k < 3; k++)
        sum.axis[k] = vec3_add(a->axis[k], vec3_scale(b->axis[k], factor));
    return sum;
}

affine pose_bounds_at(const pose_bounds *poses, double s)
{
    return affine_add(&poses->center, s, &poses->drift);
}

/* Applies `outer` to a drift, whose origin is a direction like its axes. */
static affine turn_drift(const affine *outer, const affine *drift)
{
    affine turned = affine_compose(outer, drift);
    turned.origin = affine_direction(outer, drift->origin);
    return turned;
}

/* Adds the terms that the drifts bring to a product. With C for a centre and D for a drift,
 *
 *     (Co + s Do) (Ci + s Di) = Co Ci + s (Co Di + Do Ci) + s^2 Do Di,
 *
 * and s^2 is within 1/2 of 1/2. The outer drift also carries the inner errors. */
static void compose_drifts(pose_bounds *both, const pose_bounds *outer, const pose_bounds *inner)
{
    both->drifts = true;
    if (inner->drifts)
        both->drift = turn_drift(&outer->center, &inner->drift);
    if (!outer->drifts)
        return;
    const affine carried = affine_compose(&outer->drift, &inner->center);
    both->drift = affine_add(&both->drift, 1, &carried);
    both->max_shift = vec3_add(both->max_shift, affine_reach(&outer->drift, inner->max_shift));
    if (inner->max_deviation != 0)
        both->max_deviation += affine_max_stretch(&outer->drift) * inner->max_deviation;
    if (!inner->drifts)
        return;
    const affine bend = turn_drift(&outer->drift, &inner->drift);
    both->center = affine_add(&both->center, 0.5, &bend);
    both->max_shift = vec3_add(both->max_shift, vec3_scale(vec3_abs(bend.origin), 0.5));
    both->max_deviation += affine_max_stretch(&bend) / 2;
}

pose_bounds pose_bounds_compose(const pose_bounds *outer, const pose_bounds *inner)
{
    /* With C for a set's central matrix and M for any other in it, the deviation follows from
     * Mo Mi - Co Ci = (Mo - Co) Mi + Co (Mi - Ci). */
    const double inner_distance = farthest_corner(
        inner->center.origin, vec3_add(inner->max_shift, vec3_abs(inner->drift.origin)));
    pose_bounds both = {
        .center = affine_compose(&outer->center, &inner->center),
        .max_shift = vec3_add(affine_reach(&outer->center, inner->max_shift),
                              max_shift_at(outer, inner_distance)),
        .max_deviation = outer->max_deviation * inner->max_stretch,
    };
    if (inner->max_deviation != 0)
        both.max_deviation += affine_max_stretch(&outer->center) * inner->max_deviation;
    double beyond_center = 0;
    if (outer->drifts || inner->drifts) {
        compose_drifts(&both, outer, inner);
        beyond_center = affine_max_stretch(&both.drift);
    }
    both.max_stretch =
        lesser(outer->max_stretch * inner->max_stretch,
               affine_max_stretch(&both.center) + beyond_center + both.max_deviation);
    /* Once a vector may point anywhere, a ball about the origin is the tighter bound. Using it also
     * stops the deviation from growing down a long chain. */
    if (both.max_deviation >= both.max_stretch) {
        both.center = (affine){.origin = both.center.origin};
        both.drift = (affine){.origin = both.drift.origin};
        both.max_deviation = both.max_stretch;
    }
    return both;
}

pose_bounds pose_bounds_union(const pose_bounds *a, const pose_bounds *b)
{
    aabb origins = aabb_around(a->center.origin, a->max_shift);
    const aabb other_origins = aabb_around(b->center.origin, b->max_shift);
    aabb_include(&origins, &other_origins);
    const affine difference = affine_add(&b->center, -1, &a->center);
    pose_bounds both = {
        .center = a->center,
        .max_shift = aabb_half(&origins),
        .max_deviation =
            greater(a->max_deviation, affine_max_stretch(&difference) + b->max_deviation),
        .max_stretch = greater(a->max_stretch, b->max_stretch),
    };
    both.center.origin = aabb_center(&origins);
    return both;
}

aabb pose_bounds_box(const pose_bounds *poses, const affine *first, const aabb *box)
{
    const vec3 center = affine_point(first, aabb_center(box)), half = aabb_half(box);
    /* Two bounds on how far `first` takes the box from the origin: as a ball, and as a box. */
    const double distance =
        lesser(vec3_length(center) + affine_max_stretch(first) * vec3_length(half),
               farthest_corner(center, affine_reach(first, half)));
    /* A point's image is linear in s, so the two ends hold all that lies between. */
    aabb image = aabb_empty();
    for (int s = poses->drifts ? -1 : 1; s <= 1; s += 2) {
        const affine end = pose_bounds_at(poses, s), whole = affine_compose(&end, first);
        const aabb there =
            aabb_around(affine_point(&end, center),
                        vec3_add(affine_reach(&whole, half), max_shift_at(poses, distance)));
        if (!all_finite(there.min.v, 3) || !all_finite(there.max.v, 3))
            return aabb_around((vec3){{0}}, (vec3){{DBL_MAX, DBL_MAX, DBL_MAX}});
        aabb_include(&image, &there);
    }
    return image;
}

/* A point p goes to C p + s D p + e, which is where C takes p + s C^-1 D p + C^-1 e. */
bool pose_bounds_grow_box(const pose_bounds *poses, aabb *box)
{
    /* An inverse magnifies rounding by the ratio of the two stretches. */
    const double max_ratio = 256;
    const double least_stretch = affine_min_stretch(&poses->center);
    affine inverse;
    if (!(least_stretch * max_ratio > poses->max_stretch) ||
        !affine_invert(&poses->center, &inverse))
        return false;
    const vec3 center = aabb_center(box), half = aabb_half(box);
    const affine drift = turn_drift(&inverse, &poses->drift);
    const vec3 drifted =
        vec3_add(vec3_abs(affine_point(&drift, center)), affine_reach(&drift, half));
    const vec3 error = affine_reach(&inverse, max_shift_at(poses, farthest_corner(center, half)));
    const vec3 growth = vec3_add(drifted, error);
    *box = (aabb){vec3_sub(box->min, growth), vec3_add(box->max, growth)};
    return all_finite(box->min.v, 3) && all_finite(box->max.v, 3);
}
