#include "io/gltf/pose_bounds.h"

#include <float.h>

/* At least the most that `m` lengthens a vector, by Gershgorin's theorem on its Gram matrix.
 * Exact when the axes are perpendicular. */
static double stretch_of(const affine *m)
{
    double largest = 0;
    for (int k = 0; k < 3; k++) {
        const vec3 row = vec3_abs(affine_pull_back(m, m->axis[k]));
        const double sum = row.v[0] + row.v[1] + row.v[2];
        largest = isnan(sum) ? HUGE_VAL : greater(largest, sum);
    }
    return sqrt(largest);
}

sweep sweep_of(const affine *transform)
{
    return (sweep){.middle = *transform, .stretch = stretch_of(transform)};
}

/* The slack of a point that is up to `distance` from the origin. */
static vec3 slack_at(const sweep *transforms, double distance)
{
    const double stray = transforms->spread * distance;
    return vec3_add(transforms->slack, (vec3){{stray, stray, stray}});
}

static double farthest(vec3 center, vec3 half)
{
    return vec3_length(vec3_add(vec3_abs(center), half));
}

sweep sweep_compose(const sweep *outer, const sweep *inner)
{
    /* With M for a middle and L for any member: Lo Li - Mo Mi = (Lo - Mo) Li + Mo (Li - Mi). */
    sweep both = {
        .middle = affine_compose(&outer->middle, &inner->middle),
        .slack = vec3_add(affine_reach(&outer->middle, inner->slack),
                          slack_at(outer, farthest(inner->middle.origin, inner->slack))),
        .spread = outer->spread * inner->stretch + stretch_of(&outer->middle) * inner->spread,
    };
    both.stretch = lesser(outer->stretch * inner->stretch, stretch_of(&both.middle) + both.spread);
    /* A ball about the origin is then the smaller bound, and stops the spread from piling up. */
    if (both.spread >= both.stretch) {
        both.middle = (affine){.origin = both.middle.origin};
        both.spread = both.stretch;
    }
    return both;
}

aabb sweep_box(const sweep *transforms, const affine *placing, const aabb *box)
{
    const vec3 center = affine_point(placing, aabb_center(box)), half = aabb_half(box);
    const affine middle = affine_compose(&transforms->middle, placing);
    const double distance = lesser(vec3_length(center) + stretch_of(placing) * vec3_length(half),
                                   farthest(center, affine_reach(placing, half)));
    const aabb image =
        aabb_around(affine_point(&transforms->middle, center),
                    vec3_add(affine_reach(&middle, half), slack_at(transforms, distance)));
    if (all_finite(image.min.v, 3) && all_finite(image.max.v, 3))
        return image;
    return aabb_around((vec3){{0}}, (vec3){{DBL_MAX, DBL_MAX, DBL_MAX}});
}
