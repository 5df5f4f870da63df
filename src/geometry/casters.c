/* Why no caster is lost. Write the light as a homogeneous point L: its position, or the point at
 * infinity that it shines from. A caster lies between L and a point of the view, so a plane that
 * has both the view and L inside it has every caster inside it. Write P(L) for how far L is inside
 * a plane P. Three kinds of plane qualify:
 *
 *   - a plane P of the viewer that is lit, meaning P(L) >= 0;
 *   - for a lit plane P and an unlit plane Q, the silhouette P(L) Q - Q(L) P, which is a sum of the
 *     two with positive weights, and passes through L;
 *   - an unlit plane moved outward until it reaches L, if L is a position.
 *
 * This assumes nothing about the view's shape, so it holds for endless, oblique and empty views,
 * and for any choice among these planes. The view's edges only tell which silhouettes are useful.
 *
 * Rounding. The viewer's planes are first moved out by their tolerance. P(L) and Q(L) are rounded
 * down, so the exact sum with those weights still has L inside it. The computed sum is a few
 * roundings from the exact one, and normalising magnifies that by at most 1 / MIN_NORMAL_LENGTH.
 * The verdict's allowance covers this error in the normal, and the tolerance covers it in the
 * offset. */
#include "geometry/casters.h"

#include <float.h>

#include "geometry/polytope.h"

/* A silhouette whose two normals cancel to less than this is too inexact to use. */
#define MIN_NORMAL_LENGTH 0x1p-8

typedef struct {
    fcull_plane planes[FCULL_MAX_PLANES];
    double at_light[FCULL_MAX_PLANES]; /* P(L), rounded down */
    size_t count;
} lit_view;

/* The planes chosen so far, and how much each is worth keeping. */
typedef struct {
    fcull_frustum *frustum;
    double worth[FCULL_MAX_PLANES];
} plane_choice;

/* Adds a plane. Once the frustum is full, it replaces the plane of least worth if it has more. */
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
        for (size_t i = 1; i < FCULL_MAX_PLANES; i++) {
            if (choice->worth[i] < choice->worth[slot])
                slot = i;
        }
        if (worth <= choice->worth[slot])
            return;
    }
    frustum->planes[slot] = plane;
    choice->worth[slot] = worth;
}

/* P(L), rounded down. */
static double value_at_light(const fcull_plane *plane, light_source light)
{
    const vec3 normal = vec3_from(plane->normal);
    const vec3 point = light.directional ? vec3_scale(light.vector, -1) : light.vector;
    const double offset = light.directional ? 0 : plane->offset;
    return vec3_dot(normal, point) + offset -
           ROUNDING_ALLOWANCE * (vec3_dot(vec3_abs(normal), vec3_abs(point)) + fabs(offset));
}

/* Offers the plane through the light and the edge where a lit and an unlit plane meet. It is worth
 * the length of that edge. */
static void offer_silhouette(plane_choice *choice, const lit_view *view, size_t lit, size_t unlit)
{
    polytope_edge edge;
    if (!polytope_find_edge(&edge, view->planes, view->count, lit, unlit, 0))
        return;
    const double worth = edge.end - edge.begin;
    if (!(worth > 0))
        return;
    /* The weights are divided by their sum, which must be far from underflow and overflow. */
    const double span = view->at_light[lit] - view->at_light[unlit];
    if (!(span > 0x1p-900 && span < 0x1p900))
        return;
    const fcull_plane *p = &view->planes[lit], *q = &view->planes[unlit];
    /* Raising the lit plane's weight keeps the light inside, however the divisions round. */
    const double p_weight = -view->at_light[unlit] / span * (1 + ROUNDING_ALLOWANCE);
    const double q_weight = view->at_light[lit] / span;
    const vec3 normal = vec3_add(vec3_scale(vec3_from(p->normal), p_weight),
                                 vec3_scale(vec3_from(q->normal), q_weight));
    const double length = vec3_length(normal);
    if (length < MIN_NORMAL_LENGTH)
        return;
    const vec3 unit = vec3_unit(normal);
    const double size = p_weight * fabs(p->offset) + q_weight * fabs(q->offset);
    offer(choice,
          (fcull_plane){.normal = {unit.v[0], unit.v[1], unit.v[2]},
                        .offset = (p_weight * p->offset + q_weight * q->offset) / length,
                        .tolerance = ROUNDING_ALLOWANCE * size / length},
          worth);
}

void frustum_of_casters(fcull_frustum *casters, const fcull_frustum *viewer, light_source light)
{
    /* A direction that is too long or short to multiply safely is scaled by a power of two, which
     * does not turn it as normalising would. */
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
