/* A matrix does not say which depth range it was made for, but the wrong one leaves traces. */
#include "base/memory.h"
#include "tool/commands/info/survey.h"

static bool read_with(const written_camera *written, const double range[2], implied_optics *optics)
{
    fcull_frustum frustum;
    fcull_error ignored;
    if (!fcull_frustum_from_matrices(&frustum, written->projection, NULL, range[0], range[1],
                                     &ignored))
        return false;
    *optics = optics_of(&frustum);
    return optics->kind == OPTICS_PERSPECTIVE;
}

/* How far a distance is from the nearest number of two digits, as a share of itself. */
static double unroundness(double distance)
{
    const double scaled = distance / pow(10, floor(log10(distance)) - 1);
    return lesser(fabs(scaled - rint(scaled)) / scaled, 1);
}

/* People type round near distances. Taking [-1,1] for [0,1] turns a near of 0.1 into 0.19998. */
const double *likelier_depth_range(const written_camera *written)
{
    static const double ranges[][2] = {{1, 0}, {0, 1}, {-1, 1}};
    const double round_in_floats = 2e-6, plainly_not_round = 1e-5;
    implied_optics stated, other;
    if (!camera_has_matrix(written) || !read_with(written, written->depth_range, &stated) ||
        (!stated.depth_is_backward && unroundness(stated.near) < plainly_not_round))
        return NULL;
    const double *best = NULL;
    double least = stated.depth_is_backward ? HUGE_VAL : round_in_floats;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (read_with(written, ranges[i], &other) && !other.depth_is_backward &&
            unroundness(other.near) < least) {
            least = unroundness(other.near);
            best = ranges[i];
        }
    }
    return best;
}
