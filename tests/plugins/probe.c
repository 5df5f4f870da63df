/* A plug-in for the tests. It uses all that it is given, and macros make it misbehave:
 *   NAME, VERSION   replace those members
 *   MARGIN       moves every plane inward by that much
 *   BY_MATRIX    takes its planes from the matrix, whose depths it expects to be 1 and 0
 *   AFTER_CULL   a statement that may change `count` and `visible`
 *   NO_MEMORY    makes `create` fail
 * It aborts if two states are alive, or two threads cull, at once. */
#include <fcull/plugin.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#ifndef NAME
#define NAME "probe"
#endif
#ifndef VERSION
#define VERSION FCULL_PLUGIN_VERSION
#endif
#ifndef MARGIN
#define MARGIN 0
#endif
#ifndef AFTER_CULL
#define AFTER_CULL
#endif

static const fcull_plugin_scene *given;
static atomic_bool culling;

static void *create(const fcull_plugin_scene *scene)
{
#ifdef NO_MEMORY
    return NULL;
#endif
    if (given)
        abort();
    given = scene;
    fcull_plugin_object *objects = calloc(scene->count, sizeof *objects);
    for (size_t i = 0; objects && i < scene->count; i++)
        scene->get_object(scene, i, &objects[i]);
    return objects;
}

static bool refit(void *state, const uint32_t *changed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        given->get_object(given, changed[i], (fcull_plugin_object *)state + changed[i]);
    return true;
}

static void destroy(void *state)
{
    given = NULL;
    free(state);
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static bool is_outside(const fcull_plugin_object *object, const double plane[4])
{
    double reach = object->padding;
    for (int k = 0; k < 3; k++)
        reach += fabs(dot(plane, object->half_axes[k]));
    return dot(plane, object->center) + plane[3] + reach < MARGIN ||
           dot(plane, object->sphere_center) + plane[3] + object->radius < MARGIN;
}

static bool passes_rules(const fcull_plugin_object *object, const fcull_plugin_view *view)
{
    if (!(object->layers & view->layers))
        return false;
    double apart[3];
    for (int k = 0; k < 3; k++)
        apart[k] = object->center[k] - view->eye[k];
    const double distance = sqrt(dot(apart, apart));
    return !view->has_eye || (distance + view->eye_radius >= object->min_distance &&
                              distance - view->eye_radius <= object->max_distance);
}

#ifdef BY_MATRIX
static void planes_from_matrix(fcull_plugin_view *view)
{
    /* Each plane is a sum of the matrix's rows, with these weights. */
    static const double weights[6][4] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                         {0, -1, 0, 1}, {0, 0, -1, 1}, {0, 0, 1, 0}};
    for (int p = 0; p < 6; p++) {
        double plane[4];
        for (int k = 0; k < 4; k++) {
            const double *column = &view->view_projection64[4 * k];
            plane[k] = dot(weights[p], column) + weights[p][3] * column[3];
        }
        for (int k = 0; k < 4; k++)
            view->planes64[p][k] = plane[k] / sqrt(dot(plane, plane));
    }
}
#endif

static size_t cull(void *state, const fcull_plugin_view *offered, uint32_t *visible)
{
    fcull_plugin_view view = *offered;
#ifdef BY_MATRIX
    if (!view.has_matrix)
        return FCULL_PLUGIN_FAILED;
    planes_from_matrix(&view);
#endif
    if (atomic_exchange(&culling, true))
        abort();
    const fcull_plugin_object *objects = state;
    size_t count = 0;
    for (uint32_t i = 0; i < given->count; i++) {
        bool kept = passes_rules(&objects[i], &view);
        for (size_t p = 0; kept && p < view.plane_count; p++)
            kept = !is_outside(&objects[i], view.planes64[p]);
        if (kept)
            visible[count++] = i;
    }
    AFTER_CULL;
    culling = false;
    return count;
}

const fcull_plugin fcull_plugin_entry = {.version = VERSION,
                                         .name = NAME,
                                         .create = create,
                                         .cull = cull,
                                         .destroy = destroy,
                                         .refit = refit,
                                         .depth_range = {1, 0}};
