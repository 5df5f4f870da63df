#include "io/gltf/pose_bounds.h"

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

pose_bounds pose_bounds_compose(const pose_bounds *outer, const pose_bounds *inner)
{
    /* With C for a set's central matrix and M for any other in it, the deviation follows from
     * Mo Mi - Co Ci = (Mo - Co) Mi + Co (Mi - Ci). */
    const double inner_distance = farthest_corner(inner->center.origin, inner->max_shift);
    pose_bounds both = {
        .center = affine_compose(&outer->center, &inner->center),
        .max_shift = vec3_add(affine_reach(&outer->center, inner->max_shift),
                              max_shift_at(outer, inner_distance)),
        .max_deviation = outer->max_deviation * inner->max_stretch +
                         affine_max_stretch(&outer->center) * inner->max_deviation,
    };
    both.max_stretch = lesser(outer->max_stretch * inner->max_stretch,
                              affine_max_stretch(&both.center) + both.max_deviation);
    /* Once a vector may point anywhere, a ball about the origin is the tighter bound. Using it also
     * stops the deviation from growing down a long chain. */
    if (both.max_deviation >= both.max_stretch) {
        both.center = (affine){.origin = both.center.origin};
        both.max_deviation = both.max_stretch;
    }
    return both;
}

pose_bounds pose_bounds_union(const pose_bounds *a, const pose_bounds *b)
{
    aabb origins = aabb_around(a->center.origin, a->max_shift);
    const aabb other_origins = aabb_around(b->center.origin, b->max_shift);
    aabb_include(&origins, &other_origins);
    affine difference = {0};
    for (int k = 0; k < 3; k++)
        difference.axis[k] = vec3_sub(b->center.axis[k], a->center.axis[k]);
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
    const affine whole = affine_compose(&poses->center, first);
    /* Two bounds on how far `first` takes the box from the origin: as a ball, and as a box. */
    const double distance =
        lesser(vec3_length(center) + affine_max_stretch(first) * vec3_length(half),
               farthest_corner(center, affine_reach(first, half)));
    const aabb image =
        aabb_around(affine_point(&poses->center, center),
                    vec3_add(affine_reach(&whole, half), max_shift_at(poses, distance)));
    if (all_finite(image.min.v, 3) && all_finite(image.max.v, 3))
        return image;
    return aabb_around((vec3){{0}}, (vec3){{DBL_MAX, DBL_MAX, DBL_MAX}});
}
