/* A plug-in for `fcull verify` and `fcull bench`, to start your own from. It tests every box.
 *     cc -O2 -shared -fPIC -Iinclude scripts/example_plugin.c -o example.so */
#include <fcull/plugin.h>
#include <stdlib.h>

typedef struct {
    size_t count;
    fcull_plugin_box64 boxes[]; /* a tree would go here */
} culler;

static void *create(const fcull_plugin_scene *scene)
{
    culler *own = malloc(sizeof *own + scene->count * sizeof *own->boxes);
    if (!own)
        return NULL;
    own->count = scene->count;
    for (size_t i = 0; i < scene->count; i++)
        own->boxes[i] = scene->boxes64[i];
    return own;
}

static bool is_outside(const fcull_plugin_box64 *box, const double plane[4])
{
    double farthest = plane[3];
    for (int k = 0; k < 3; k++)
        farthest += plane[k] * (plane[k] > 0 ? box->max[k] : box->min[k]);
    return farthest < 0;
}

static size_t cull(void *state, const fcull_plugin_view *view, uint32_t *visible)
{
    const culler *own = state;
    size_t count = 0;
    for (uint32_t i = 0; i < own->count; i++) {
        size_t p = 0;
        while (p < view->plane_count && !is_outside(&own->boxes[i], view->planes64[p]))
            p++;
        if (p == view->plane_count)
            visible[count++] = i;
    }
    return count;
}

const fcull_plugin fcull_plugin_entry = {.version = FCULL_PLUGIN_VERSION,
                                         .name = "example",
                                         .create = create,
                                         .cull = cull,
                                         .destroy = free};
