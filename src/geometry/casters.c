/* Why no caster is lost. Write the light as a homogeneous point L: its position, or the point at
 * infinity that it shines from. A caster is a positive mix of L and a point of the view, so a
 * plane that holds both the view and L holds every caster. Three kinds do:
 *
 *   - a plane P of the viewer with P(L) >= 0;
 *   - for one with P(L) > 0 and another with Q(L) < 0, the silhouette P(L) Q - Q(L) P, which is a
 *     positive mix of the two and is zero at L;
 *   - Q moved outward until it reaches L, if L is a position.
 *
 * That needs nothing of the view's shape, so it is true of endless, oblique and empty ones, and of
 * any choice among these planes. Edges serve only to choose the useful silhouettes.
 *
 * Rounding. The viewer's planes are first moved out by their tolerance. P(L) and Q(L) are rounded
 * down, which leaves the exact mix with those weights no less than zero at L. The computed mix is
 * a few roundings from it, magnified by at most 1 / SHORTEST_MIX when it is normalised. The
 * verdict's allowance covers that in the normal, and the tolerance covers it in the offset. */
#include "geometry/casters.h"

#include <float.h>

#define SHORTEST_MIX 0x1p-8

typedef struct {
    fcull_plane planes[FCULL_MAX_PLANES];
    double at_light[FCULL_MAX_PLANES]; /* rounded down */
    size_t count;
} lit_view;

/* When there are too many planes, those of least worth go. */
typedef struct {
    fcull_frustum *frustum;
    double worth[FCULL_MAX_PLANES];
} plane_choice;

static void offer(plane_choice *choice, fcull_plane plane, double worth)
{
    fcull_frustum *frustum = choice->frustum;
    if (!(fabs(plane.offset) <= DBL_MAX / 2))
        return;
    size_t slot = frustum->plane_count;
    if (slot < FCULL_MAX_PLANES) {
        frustum->plane_count++;
    } else {
        slot = 0;
        for (size_t i = 1; i < FCULL_MAX_PLANES; i++)
            slot = choice->worth[i] < choice->worth[slot] ? i : slot;
        if (worth <= choice->worth[slot])
            return;
    }
    frustum->planes[slot] = plane;
    choice->worth[slot] = worth;
}

static double value_at_light(const fcull_plane *plane, light_source light)
{
    const vec3 normal = vec3_from(plane->normal);
    const vec3 point = light.directional ? vec3_scale(light.vector, -1) : light.vector;
    const double offset = light.directional ? 0 : plane->offset;
    return vec3_dot(normal, point) + offset -
           ROUNDING_ALLOWANCE * (vec3_dot(vec3_abs(normal), vec3_abs(point)) + fabs(offset));
}

/* The length of the edge where two planes meet; not positive if the others leave none. */
static double edge_length(const lit_view *view, size_t a, size_t b)
{
    const fcull_plane *first = &view->planes[a], *second = &view->planes[b];
    const vec3 line = vec3_cross(vec3_from(first->normal), vec3_from(second->normal));
    if (vec3_max_abs(line) == 0)
        return 0;
    const vec3 along = vec3_unit(line);
    const fcull_plane across = {.normal = {along.v[0], along.v[1], along.v[2]}};
    vec3 point;
    if (!planes_meet(first, second, &across, &point))
        return 0;
    double begin = -HUGE_VAL, end = HUGE_VAL;
    for (size_t i = 0; i < view->count && begin < end; i++) {
        if (i == a || i == b)
            continue;
        const double slope = vec3_dot(vec3_from(view->planes[i].normal), along);
        const double value = plane_distance(&view->planes[i], point);
        if (slope > 0)
            begin = greater(begin, -value / slope);
        else if (slope < 0)
            end = lesser(end, -value / slope);
        else if (value < 0)
            return 0;
    }
    return end - begin;
}

static void offer_silhouette(plane_choice *choice, const lit_view *view, size_t lit, size_t unlit)
{
    const double worth = edge_length(view, lit, unlit);
    const double span = view->at_light[lit] - view->at_light[unlit];
    if (!(worth > 0 && span > 0x1p-900 && span < 0x1p900))
        return;
    const fcull_plane *p = &view->planes[lit], *q = &view->planes[unlit];
    /* The first weight is raised by more than the divisions can lose. */
    const double of_p = -view->at_light[unlit] / span * (1 + ROUNDING_ALLOWANCE);
    const double of_q = view->at_light[lit] / span;
    const vec3 normal =
        vec3_add(vec3_scale(vec3_from(p->normal), of_p), vec3_scale(vec3_from(q->normal), of_q));
    const double length = vec3_length(normal);
    if (length < SHORTEST_MIX)
        return;
    const vec3 unit = vec3_unit(normal);
    const double size = of_p * fabs(p->offset) + of_q * fabs(q->offset);
    offer(choice,
          (fcull_plane){{unit.v[0], unit.v[1], unit.v[2]},
                        (of_p * p->offset + of_q * q->offset) / length,
                        ROUNDING_ALLOWANCE * size / length,
                        NULL},
          worth);
}

void frustum_of_casters(fcull_frustum *casters, const fcull_frustum *viewer, light_source light)
{
    /* Only a direction that is too long or short to multiply safely is scaled, and exactly. */
    const double size = vec3_max_abs(light.vector);
    if (light.directional && (size > 0x1p400 || size < 0x1p-400))
        light.vector = vec3_scale(light.vector, size > 1 ? 0x1p-700 : 0x1p700);
    frustum_init(casters);
    if (viewer->has_eye)
        frustum_set_eye(casters, vec3_from(viewer->eye));
    casters->eye_radius = viewer->eye_radius;

    lit_view view = {.count = viewer->plane_count};
    plane_choice choice = {.frustum = casters};
    for (size_t i = 0; i < view.count; i++) {
        fcull_plane *plane = &view.planes[i];
        *plane = viewer->planes[i];
        plane->offset += plane->tolerance;
        view.at_light[i] = value_at_light(plane, light);
        if (view.at_light[i] >= 0)
            offer(&choice, *plane, HUGE_VAL);
    }
    for (size_t unlit = 0; unlit < view.count; unlit++) {
        if (!(view.at_light[unlit] < 0))
            continue;
        for (size_t lit = 0; lit < view.count; lit++) {
            if (view.at_light[lit] > 0)
                offer_silhouette(&choice, &view, lit, unlit);
        }
        if (!light.directional) {
            fcull_plane moved = view.planes[unlit];
            moved.offset -= view.at_light[unlit];
            moved.tolerance += ROUNDING_ALLOWANCE * size;
            offer(&choice, moved, 0);
        }
    }
}
