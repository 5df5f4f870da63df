#include "tool/commands/plot/figure.h"

#include <stdlib.h>

#include "tool/analysis/containment.h"

/* Keeps the part where normal . p <= limit. */
static void cut_polygon(polygon *shape, point normal, double limit)
{
    enum { ROOM = 128 };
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

/* Cuts at the world_bounds's two tangents that are parallel to `edge`. */
static void cut_along(polygon *shape, const stage *view, int panel, const world_bounds *body,
                      vec3 edge)
{
    const double least_width = 2e-4; /* so that rounding cannot cut a flat world_bounds away */
    const vec3 sideways = vec3_cross(vec3_unit(edge), view->frame.axis[depth_axis(panel)]);
    if (!(vec3_length(sideways) > 1e-6))
        return;
    for (int sign = -1; sign <= 1; sign += 2) {
        const vec3 direction = vec3_scale(vec3_unit(sideways), sign);
        const double limit = reach_along(body, view->frame.origin, direction) / view->half;
        cut_polygon(shape, seen_in(panel, affine_pull_back(&view->frame, direction)),
                    clamp(limit + least_width, -2, 2));
    }
}

/* Whittles the panel down with the margins that the verdict uses. Unlike projecting corners,
 * that needs no special case for padding, ellipsoids or endless boxes. */
void bounds_silhouette(polygon *shape, const stage *view, int panel, const world_bounds *body,
                       int facets)
{
    shape->count = 4;
    for (int i = 0; i < 4; i++)
        shape->corners[i] = (point){i % 3 ? PAST_THE_PANEL : -PAST_THE_PANEL,
                                    i / 2 ? PAST_THE_PANEL : -PAST_THE_PANEL};
    const affine axes = body->transform ? *body->transform : affine_identity();
    for (int axis = 0; body->box && axis < 3; axis++)
        cut_along(shape, view, panel, body, axes.axis[axis]);
    const vec3 right = view->frame.axis[AXIS_AHEAD], up = view->frame.axis[upward_axis(panel)];
    /* A flat box seen edge-on, or a needle, has no edge that closes its ends. */
    const int directions = body->sphere || body->padding > 0 ? (facets + 3) / 4 * 2 : 2;
    for (int i = 0; i < directions; i++) {
        const double angle = 180 * RADIANS_PER_DEGREE * i / directions;
        cut_along(shape, view, panel, body,
                  2 * i == directions
                      ? up
                      : vec3_add(vec3_scale(right, cos(angle)), vec3_scale(up, sin(angle))));
    }
    /* Of a planet, only the tangent that faces the stage shows. */
    if (body->sphere) {
        const point center =
            seen_in(panel, stage_point(view, bounds_point(body, body->sphere->center)));
        if (hypot(center.x, center.y) > 2)
            cut_along(shape, view, panel, body,
                      vec3_sub(vec3_scale(up, center.x), vec3_scale(right, center.y)));
    }
}

/* Clips the line where faces `a` and `b` meet by the others. False if nothing is left. */
static bool find_edge(const local_plane *faces, size_t count, size_t a, size_t b, vec3 ends[2])
{
    const double slack = 1e-13;
    const vec3 line = vec3_cross(faces[a].normal, faces[b].normal);
    const double sine = vec3_length(line);
    if (sine < 1e-9)
        return false;
    const vec3 along = vec3_unit(line);
    const vec3 start =
        vec3_add(vec3_scale(vec3_cross(faces[b].normal, along), -faces[a].offset / sine),
                 vec3_scale(vec3_cross(along, faces[a].normal), -faces[b].offset / sine));
    double low = -HUGE_VAL, high = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        if (i == a || i == b)
            continue;
        const double inside = vec3_dot(faces[i].normal, start) + faces[i].offset + slack;
        const double rate = vec3_dot(faces[i].normal, along);
        if (rate > slack)
            low = greater(low, -inside / rate);
        else if (rate < -slack)
            high = lesser(high, -inside / rate);
        else if (inside < 0)
            return false;
    }
    ends[0] = vec3_add(start, vec3_scale(along, low));
    ends[1] = vec3_add(start, vec3_scale(along, high));
    return low <= high;
}

void wireframe_of(wireframe *wires, const stage *view, const fcull_frustum *frustum, vec3 box_half)
{
    const double beyond = 2 * vec3_length(box_half);
    local_plane faces[MOST_FACES];
    size_t count = 0;
    for (; count < frustum->plane_count; count++) {
        const fcull_plane *plane = &frustum->planes[count];
        faces[count] = (local_plane){
            affine_pull_back(&view->frame, vec3_from(plane->normal)),
            clamp(plane_distance(plane, view->frame.origin) / view->half, -beyond, beyond)};
    }
    for (int side = 0; side < 6; side++, count++) {
        faces[count] = (local_plane){{{0, 0, 0}}, box_half.v[side / 2]};
        faces[count].normal.v[side / 2] = side % 2 ? 1 : -1;
    }
    wires->count = 0;
    for (size_t b = 0; b < count; b++) {
        for (size_t a = 0; a < b; a++) {
            if (find_edge(faces, count, a, b, wires->edges[wires->count].ends))
                wires->edges[wires->count++].real = b < frustum->plane_count;
        }
    }
}

static int left_to_right(const void *first, const void *second)
{
    const point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool turns_left(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

/* Andrew's monotone chain. On a grid of 2^-16 its products are exact. */
void wireframe_silhouette(polygon *shape, const wireframe *wires, int panel)
{
    point points[2 * MOST_EDGES], *hull = shape->corners;
    const size_t count = 2 * wires->count;
    for (size_t i = 0; i < count; i++) {
        const point seen = seen_in(panel, wires->edges[i / 2].ends[i % 2]);
        points[i] = (point){rint(clamp(seen.x, -2, 2) * 0x1p16) * 0x1p-16,
                            rint(clamp(seen.y, -2, 2) * 0x1p16) * 0x1p-16};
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
        length--; /* it starts the other chain */
    }
    shape->count = length;
}
