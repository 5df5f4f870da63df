#include "tool/commands/plot/figure.h"

#include <string.h>

#include "base/memory.h"
#include "geometry/polytope.h"
#include "tool/analysis/statistics.h"

/* Coordinates are clamped to this, well outside the panel, so that endless ones do no harm. */
#define FAR_OUTSIDE 2
/* Outlines grow by this, a 25th of a pixel, so that rounding cannot cut flat bounds away. */
#define MIN_HALF_WIDTH 2e-4
/* An edge within this sine of the line of sight is seen as a point. */
#define END_ON_SINE 1e-6
/* Planes move out by this while an edge is clipped, so that rounding loses none at a corner. */
#define EDGE_MARGIN 1e-13
/* Points are rounded to this many steps a unit, which makes the products in turns_left exact. */
#define HULL_GRID 0x1p16

/* Keeps the part where normal . p <= limit. */
static void cut_polygon(polygon *shape, point normal, double limit)
{
    enum { ROOM = 2 * MAX_FACETS }; /* a corner for each facet, with room for the other cuts */
    point kept[ROOM];
    size_t count = 0;
    for (size_t i = 0; i < shape->count && count + 2 <= ROOM; i++) {
        const point a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        const double past_a = normal.x * a.x + normal.y * a.y - limit;
        const double past_b = normal.x * b.x + normal.y * b.y - limit;
        if (past_a <= 0)
            kept[count++] = a;
        if ((past_a <= 0) != (past_b <= 0)) {
            const double share = past_a / (past_a - past_b);
            kept[count++] = (point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        }
    }
    memcpy(shape->corners, kept, count * sizeof *kept);
    shape->count = count;
}

/* Cuts the shape at the two tangents of the bounds that are parallel to `edge`. */
static void cut_along(polygon *shape, const framing *cube, int panel, const world_bounds *bounds,
                      vec3 edge)
{
    const vec3 sideways = vec3_cross(vec3_unit(edge), cube->axes.axis[depth_axis(panel)]);
    if (!(vec3_length(sideways) > END_ON_SINE))
        return;
    for (int sign = -1; sign <= 1; sign += 2) {
        const vec3 direction = vec3_scale(vec3_unit(sideways), sign);
        const double limit = reach_along(bounds, cube->axes.origin, direction) / cube->half;
        cut_polygon(shape, seen_in(panel, affine_pull_back(&cube->axes, direction)),
                    clamp(limit + MIN_HALF_WIDTH, -FAR_OUTSIDE, FAR_OUTSIDE));
    }
}

/* Starts with the whole panel and cuts away what lies beyond each tangent. The tangents come from
 * the verdict's margins, so padding, ellipsoids and endless boxes need no special case. */
void bounds_silhouette(polygon *shape, const framing *cube, int panel, const world_bounds *bounds,
                       int facets)
{
    const double side = PAST_THE_PANEL;
    const point whole_panel[] = {{-side, -side}, {side, -side}, {side, side}, {-side, side}};
    memcpy(shape->corners, whole_panel, sizeof whole_panel);
    shape->count = COUNT_OF(whole_panel);
    const affine axes = bounds->transform ? *bounds->transform : affine_identity();
    for (int axis = 0; bounds->box && axis < 3; axis++)
        cut_along(shape, cube, panel, bounds, axes.axis[axis]);
    const vec3 right = cube->axes.axis[AXIS_AHEAD], up = cube->axes.axis[upward_axis(panel)];
    /* Round bounds are cut in evenly spaced directions, always with the level and the upright. A
     * box needs those two as well: if it is seen as a line, none of its edges closes the ends. */
    const bool is_round = bounds->sphere || bounds->padding > 0;
    const int directions = is_round ? (facets + 3) / 4 * 2 : 2;
    for (int i = 0; i < directions; i++) {
        const double angle = 180 * RADIANS_PER_DEGREE * i / directions;
        vec3 edge = vec3_add(vec3_scale(right, cos(angle)), vec3_scale(up, sin(angle)));
        if (2 * i == directions)
            edge = up; /* exactly, where the cosine is only nearly 0 */
        cut_along(shape, cube, panel, bounds, edge);
    }
    /* A huge sphere with its centre far outside shows as one nearly straight edge, which the even
     * directions would miss. Add the tangent that faces the middle of the picture. */
    if (bounds->sphere) {
        const point center =
            seen_in(panel, framed_point(cube, bounds_point(bounds, bounds->sphere->center)));
        if (hypot(center.x, center.y) > FAR_OUTSIDE)
            cut_along(shape, cube, panel, bounds,
                      vec3_sub(vec3_scale(up, center.x), vec3_scale(right, center.y)));
    }
}

void wireframe_of(wireframe *wires, const framing *cube, const fcull_frustum *frustum,
                  vec3 box_half)
{
    const double beyond_box = 2 * vec3_length(box_half);
    fcull_plane faces[MAX_FACES] = {0};
    size_t count = 0;
    for (; count < frustum->plane_count; count++) {
        const fcull_plane *plane = &frustum->planes[count];
        const vec3 normal = affine_pull_back(&cube->axes, vec3_from(plane->normal));
        const double offset = plane_distance(plane, cube->axes.origin) / cube->half;
        memcpy(faces[count].normal, normal.v, sizeof normal.v);
        faces[count].offset = clamp(offset, -beyond_box, beyond_box);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            faces[count].normal[axis] = sign;
            faces[count].offset = box_half.v[axis];
            count++;
        }
    }
    wires->count = 0;
    for (size_t b = 0; b < count; b++) {
        for (size_t a = 0; a < b; a++) {
            polytope_edge edge;
            if (!polytope_find_edge(&edge, faces, count, a, b, EDGE_MARGIN))
                continue;
            vec3 *ends = wires->edges[wires->count].ends;
            ends[0] = vec3_add(edge.point, vec3_scale(edge.direction, edge.begin));
            ends[1] = vec3_add(edge.point, vec3_scale(edge.direction, edge.end));
            wires->edges[wires->count].of_frustum = b < frustum->plane_count;
            wires->count++;
        }
    }
}

static int left_to_right(const void *first, const void *second)
{
    const point *a = first, *b = second;
    const int by_x = compare_doubles(a->x, b->x);
    return by_x ? by_x : compare_doubles(a->y, b->y);
}

static double on_hull_grid(double coordinate)
{
    return rint(clamp(coordinate, -FAR_OUTSIDE, FAR_OUTSIDE) * HULL_GRID) / HULL_GRID;
}

static bool turns_left(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

/* The convex hull of the edges' ends, by Andrew's monotone chain: the lower chain from left to
 * right, and then the upper one back. */
void wireframe_silhouette(polygon *shape, const wireframe *wires, int panel)
{
    point points[2 * MAX_EDGES], *hull = shape->corners;
    const size_t count = 2 * wires->count;
    for (size_t i = 0; i < count; i++) {
        const point seen = seen_in(panel, wires->edges[i / 2].ends[i % 2]);
        points[i] = (point){on_hull_grid(seen.x), on_hull_grid(seen.y)};
    }
    qsort(points, count, sizeof *points, left_to_right);
    size_t length = 0;
    for (int chain = 0; count && chain < 2; chain++) {
        const size_t first = length;
        for (size_t i = 0; i < count; i++) {
            const point next = points[chain ? count - 1 - i : i];
            while (length >= first + 2 && !turns_left(hull[length - 2], hull[length - 1], next))
                length--;
            hull[length++] = next;
        }
        length--; /* a chain's last point is the other's first */
    }
    shape->count = length;
}
