/* Guesses the depth range that a projection matrix was made for. The matrix does not say, but the
 * wrong range leaves traces: depth runs backward, or the near distance is not a round number. For
 * example, reading a [0,1] matrix as [-1,1] turns a near distance of 0.1 into just over 0.05. */
#include "base/memory.h"
#include "tool/commands/info/summary.h"

/* A near distance is round if it is within the first share of a number of two digits, which is what
 * single precision can do to one. It is plainly not round beyond the second. */
#define SURELY_ROUND 2e-6
#define PLAINLY_NOT_ROUND 1e-5

/* Finds the lens that the matrix has under a depth range. False unless that is perspective. */
static bool read_with(const fcull_camera_info *info, const double range[2], implied_lens *lens)
{
    fcull_frustum frustum;
    if (!fcull_frustum_from_matrices(&frustum, info->matrix, NULL, range[0], range[1], NULL))
        return false;
    *lens = lens_from_planes(&frustum);
    return lens->kind == LENS_PERSPECTIVE;
}

/* How far a distance is from the nearest number of two digits, as a share of itself. */
static double unroundness(double distance)
{
    const double scaled = distance / pow(10, floor(log10(distance)) - 1);
    return lesser(fabs(scaled - rint(scaled)) / scaled, 1);
}

const double *likelier_depth_range(const fcull_camera_info *info)
{
    static const double ranges[][2] = {{1, 0}, {0, 1}, {-1, 1}};
    implied_lens stated;
    if (!info->matrix || !read_with(info, info->depth_range, &stated))
        return NULL;
    if (!stated.depth_is_backward && unroundness(stated.near) < PLAINLY_NOT_ROUND)
        return NULL;
    /* Any range that runs forward beats one that runs backward. Otherwise it must be round. */
    double least = stated.depth_is_backward ? HUGE_VAL : SURELY_ROUND;
    const double *best = NULL;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        implied_lens other;
        if (!read_with(info, ranges[i], &other) || other.depth_is_backward)
            continue;
        if (unroundness(other.near) < least) {
            least = unroundness(other.near);
            best = ranges[i];
        }
    }
    return best;
}
