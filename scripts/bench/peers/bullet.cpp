// A plug-in with Bullet's btDbvt, built by insert() and queried by collideKDOP. The tree is copied
// into depth-first order first: at a million boxes that culls faster than either the inserted tree
// or one from optimizeTopDown().
#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <fcull/plugin.h>

#include <algorithm>
#include <vector>

namespace
{

using Nodes = std::vector<btDbvtNode>; // the root first

// collideKDOP keeps a bit for each plane in an int.
constexpr size_t kMaxPlanes = 30;

// Bullet's own clone() gives this order only on a fresh heap, which a rebuild does not have.
void copy_depth_first(const btDbvt &tree, Nodes &nodes)
{
    nodes.reserve(2 * size_t(tree.m_leaves)); // so that no node moves
    std::vector<btDbvtNode **> links;
    btDbvtNode *root = tree.m_root;
    links.push_back(&root);
    while (!links.empty()) {
        btDbvtNode **link = links.back();
        links.pop_back();
        btDbvtNode &copy = nodes.emplace_back(**link);
        *link = &copy;
        if (copy.isinternal()) {
            links.push_back(&copy.childs[0]);
            links.push_back(&copy.childs[1]);
        }
    }
}

void *create(const fcull_plugin_scene *scene)
{
    btDbvt tree;
    for (size_t i = 0; i < scene->count; i++) {
        const float *min = scene->boxes[i].min, *max = scene->boxes[i].max;
        tree.insert(btDbvtVolume::FromMM({min[0], min[1], min[2]}, {max[0], max[1], max[2]}),
                    reinterpret_cast<void *>(i));
    }
    auto *nodes = new Nodes;
    copy_depth_first(tree, *nodes);
    return nodes;
}

struct Collector final : btDbvt::ICollide {
    uint32_t *next;
    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode *leaf) override
    {
        *next++ = uint32_t(uintptr_t(leaf->data));
    }
};

size_t cull(void *state, const fcull_plugin_view *view, uint32_t *visible)
{
    const size_t count = std::min(view->plane_count, kMaxPlanes);
    btVector3 normals[kMaxPlanes];
    btScalar offsets[kMaxPlanes];
    for (size_t p = 0; p < count; p++) {
        normals[p].setValue(view->planes[p][0], view->planes[p][1], view->planes[p][2]);
        offsets[p] = view->planes[p][3];
    }
    Collector collector;
    collector.next = visible;
    const btDbvtNode *root = static_cast<Nodes *>(state)->data();
    if (count == 6) // as a constant, which lets the compiler unroll the loop over the planes
        btDbvt::collideKDOP(root, normals, offsets, 6, collector);
    else
        btDbvt::collideKDOP(root, normals, offsets, int(count), collector);
    return size_t(collector.next - visible);
}

} // namespace

const fcull_plugin fcull_plugin_entry = {
    .version = FCULL_PLUGIN_VERSION,
    .name = "bullet",
    .create = create,
    .cull = cull,
    .destroy = [](void *state) { delete static_cast<Nodes *>(state); },
};
