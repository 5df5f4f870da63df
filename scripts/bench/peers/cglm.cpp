// A plug-in that calls cglm's glm_aabb_frustum on every box, with a view's first six planes.
#include <cglm/cglm.h>
#include <fcull/plugin.h>

#include <cstring>
#include <vector>

namespace
{

struct Box {
    vec3 corners[2];
};
using Boxes = std::vector<Box>;

void copy_box(const fcull_plugin_box &from, Box &to)
{
    std::memcpy(to.corners[0], from.min, sizeof from.min);
    std::memcpy(to.corners[1], from.max, sizeof from.max);
}

struct Culler {
    const fcull_plugin_scene *scene;
    Boxes boxes;
};

void *create(const fcull_plugin_scene *scene)
{
    auto *own = new Culler{scene, Boxes(scene->count)};
    for (size_t i = 0; i < scene->count; i++)
        copy_box(scene->boxes[i], own->boxes[i]);
    return own;
}

bool refit(void *state, const uint32_t *changed, size_t count)
{
    auto *own = static_cast<Culler *>(state);
    for (size_t i = 0; i < count; i++)
        copy_box(own->scene->boxes[changed[i]], own->boxes[changed[i]]);
    return true;
}

size_t cull(void *state, const fcull_plugin_view *view, uint32_t *visible)
{
    Boxes &boxes = static_cast<Culler *>(state)->boxes;
    vec4 planes[6];
    std::memcpy(planes, view->planes, sizeof planes);
    size_t count = 0;
    for (size_t i = 0, n = boxes.size(); i < n; i++) {
        if (glm_aabb_frustum(boxes[i].corners, planes))
            visible[count++] = uint32_t(i);
    }
    return count;
}

} // namespace

const fcull_plugin fcull_plugin_entry = {
    .version = FCULL_PLUGIN_VERSION,
    .name = "cglm",
    .create = create,
    .cull = cull,
    .destroy = [](void *state) { delete static_cast<Culler *>(state); },
    .refit = refit,
    .thread_safe = true,
};
