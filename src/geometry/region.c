/* Why nothing in reach is lost. For a unit u, no point within D of the box lies farther along u
 * than the box's farthest corner plus D, and that is where each plane stands. The offset takes a
 * few roundings of the box's coordinates and of D, which the tolerance covers.
 *
 * A camera's max_distance is measured to an object's world box, which may be in reach when the
 * object is not. The object touches the side of that box that most nearly faces the plane, at a
 * point that is within its own width W of the box's corner on the other two axes. So moving the
 * plane out by W times the two lesser components of u keeps such an object too. */
#include "geometry/region.h"

#include "base/memory.h"

#define WIDTH_PER_DISTANCE (1.0 / 20)

/* Each stands for all its mirror images: 30 in all. The last component lies along the box's
 * thinnest axis. Levels are mostly flat, so the ring around that axis is the finest. */
static const double DIRECTIONS[][3] = {
    {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {7, 4, 0}, {4, 7, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1},
};

static void add_side(fcull_frustum *frustum, const aabb *box, double distance, vec3 outward)
{
    const vec3 size = vec3_abs(outward);
    const double lesser_components = size.v[0] + size.v[1] + size.v[2] - vec3_max_abs(size);
    const double offset = vec3_dot(outward, aabb_center(box)) + vec3_dot(size, aabb_half(box)) +
                          distance * (1 + WIDTH_PER_DISTANCE * lesser_components);
    /* frustum_add_plane would clamp a vast offset, and so move the plane inward. */
    if (!(fabs(offset) < 0x1p1000))
        return;
    frustum_add_plane(frustum, vec3_scale(outward, -1), offset, NULL);
    frustum->planes[frustum->plane_count - 1].tolerance +=
        ROUNDING_ALLOWANCE * aabb_max_abs(box) + ROUNDING_ALLOWANCE * distance;
}

void frustum_from_region(fcull_frustum *frustum, const aabb *box, double distance)
{
    const vec3 half = aabb_half(box);
    int thinnest = 1;
    for (int axis = 0; axis < 3; axis++)
        thinnest = half.v[axis] < half.v[thinnest] ? axis : thinnest;
    frustum_init(frustum);
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++) {
        for (int mirrors = 0; mirrors < 8; mirrors++) {
            vec3 outward;
            bool repeated = false;
            for (int k = 0; k < 3; k++) {
                const bool mirrored = mirrors >> k & 1;
                outward.v[(thinnest + 1 + k) % 3] = mirrored ? -DIRECTIONS[i][k] : DIRECTIONS[i][k];
                repeated |= mirrored && DIRECTIONS[i][k] == 0;
            }
            if (!repeated)
                add_side(frustum, box, distance, vec3_unit(outward));
        }
    }
    frustum_set_eye(frustum, aabb_center(box));
    frustum->eye_radius = vec3_length(half) * (1 + ROUNDING_ALLOWANCE);
    frustum->max_distance = distance + frustum->eye_radius;
}
