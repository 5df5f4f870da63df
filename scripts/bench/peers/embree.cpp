// A plug-in that builds with Embree's rtcBuildBVH, 8 wide and at low (Morton) quality, on one
// thread. Only its build is Embree's. Embree has no frustum query, so the cull is a plain walk that
// shows the tree to be sound.
#include <embree3/rtcore.h>
#include <fcull/plugin.h>

#include <algorithm>
#include <new>
#include <vector>

namespace
{

constexpr unsigned kWidth = 8;

// A child is a Node, or a leaf with this added to its address. A leaf is a count and then as many
// object numbers.
constexpr uintptr_t kLeafTag = 1;

struct Node {
    float bounds[6][kWidth];
    void *child[kWidth];
};

// These outlast a build, as in a renderer, so that the next one finds its memory ready.
struct Builder {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCBVH bvh = device ? rtcNewBVH(device) : nullptr;
    std::vector<RTCBuildPrimitive> primitives;
    const fcull_plugin_scene *scene = nullptr;
    void *root = nullptr;

    ~Builder()
    {
        if (bvh)
            rtcReleaseBVH(bvh);
        if (device)
            rtcReleaseDevice(device);
    }
};

RTCBuildArguments build_arguments()
{
    RTCBuildArguments args = rtcDefaultBuildArguments();
    args.buildQuality = RTC_BUILD_QUALITY_LOW;
    args.maxBranchingFactor = kWidth;
    args.maxDepth = 64;
    args.minLeafSize = args.maxLeafSize = 16;
    args.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void *) -> void * {
        return new (rtcThreadLocalAlloc(allocator, sizeof(Node), 32)) Node{};
    };
    args.setNodeChildren = [](void *node, void **children, unsigned count, void *) {
        std::copy_n(children, count, static_cast<Node *>(node)->child);
    };
    args.setNodeBounds = [](void *node, const RTCBounds **bounds, unsigned count, void *) {
        for (unsigned i = 0; i < count; i++) {
            const RTCBounds &b = *bounds[i];
            const float values[6] = {b.lower_x, b.lower_y, b.lower_z,
                                     b.upper_x, b.upper_y, b.upper_z};
            for (int k = 0; k < 6; k++)
                static_cast<Node *>(node)->bounds[k][i] = values[k];
        }
    };
    args.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive *leaf,
                         size_t count, void *) -> void * {
        auto *ids = static_cast<uint32_t *>(rtcThreadLocalAlloc(allocator, 4 * (count + 1), 4));
        ids[0] = uint32_t(count);
        for (size_t i = 0; i < count; i++)
            ids[i + 1] = leaf[i].primID;
        return reinterpret_cast<char *>(ids) + kLeafTag;
    };
    return args;
}

// Includes filling the array of primitives, which rtcBuildBVH may reorder.
void *create(const fcull_plugin_scene *scene)
{
    static Builder own;
    if (!own.bvh)
        return nullptr;
    own.scene = scene;
    own.primitives.resize(scene->count);
    for (size_t i = 0; i < scene->count; i++) {
        const float *min = scene->boxes[i].min, *max = scene->boxes[i].max;
        own.primitives[i] = {min[0], min[1], min[2], 0, max[0], max[1], max[2], unsigned(i)};
    }
    RTCBuildArguments args = build_arguments();
    args.bvh = own.bvh;
    args.primitives = own.primitives.data();
    args.primitiveCount = args.primitiveArrayCapacity = scene->count;
    own.root = rtcBuildBVH(&args);
    return own.root ? &own : nullptr;
}

bool is_outside(const fcull_plugin_box &box, const fcull_plugin_view &view)
{
    for (size_t p = 0; p < view.plane_count; p++) {
        const float *plane = view.planes[p];
        float farthest = plane[3];
        for (int k = 0; k < 3; k++)
            farthest += plane[k] * (plane[k] > 0 ? box.max[k] : box.min[k]);
        if (farthest < 0)
            return true;
    }
    return false;
}

// Returns the new end of the list.
uint32_t *walk(const Builder &own, const void *at, const fcull_plugin_view &view, uint32_t *end)
{
    if (uintptr_t(at) & kLeafTag) {
        const auto *leaf = reinterpret_cast<const uint32_t *>(uintptr_t(at) - kLeafTag);
        return std::copy_if(leaf + 1, leaf + 1 + leaf[0], end, [&](uint32_t object) {
            return !is_outside(own.scene->boxes[object], view);
        });
    }
    const Node &node = *static_cast<const Node *>(at);
    for (unsigned i = 0; i < kWidth && node.child[i]; i++) {
        const auto &b = node.bounds;
        if (!is_outside({{b[0][i], b[1][i], b[2][i]}, {b[3][i], b[4][i], b[5][i]}}, view))
            end = walk(own, node.child[i], view, end);
    }
    return end;
}

size_t cull(void *state, const fcull_plugin_view *view, uint32_t *visible)
{
    const Builder &own = *static_cast<Builder *>(state);
    return size_t(walk(own, own.root, *view, visible) - visible);
}

} // namespace

const fcull_plugin fcull_plugin_entry = {
    .version = FCULL_PLUGIN_VERSION,
    .name = "embree",
    .create = create,
    .cull = cull,
};
