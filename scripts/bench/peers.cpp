// Times the frustum cullers that Debian packages (libcglm-dev, libbullet-dev,
// libembree-dev) on one workload, on one thread, through their public headers.
//
// usage: peers SCENE   (plain boxes and six-plane cameras; libfcull reads it)
//
// Prints one JSON object. Times are medians in nanoseconds. A cull produces an
// index list (cglm: ascending; Bullet: tree order); "visible" is the sum of the
// list lengths over all cameras. Plane extraction is not timed.
//   cglm    glm_aabb_frustum on every box.
//   float32 the usual engine kernel (Filament's kind): centre and extent columns, six planes,
//           no branches, vectorised at full width, then the mask compacted to a list.
//   bullet  btDbvt, built by insert() then clone(), queried by collideKDOP. The clone
//           lays the nodes out depth-first; at 1M boxes it culls faster than either
//           the inserted tree or an optimizeTopDown() one.
//   embree  rtcBuildBVH at low quality (Morton), 8-wide. Embree has no frustum query.

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <cglm/cglm.h>
#include <embree3/rtcore.h>
#include <fcull.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <new>
#include <string>
#include <vector>

namespace
{

struct Box {
    vec3 corner[2];
};
struct Planes {
    vec4 plane[6];
}; // unit normals pointing inwards
struct CullResult {
    double ns_per_camera;
    uint64_t visible;
};

[[noreturn]] void die(const std::string &message)
{
    std::fprintf(stderr, "peers: %s\n", message.c_str());
    std::exit(1);
}

void read_scene(const char *path, std::vector<Box> &boxes, std::vector<Planes> &cameras)
{
    fcull_error error;
    fcull_scene *scene = fcull_scene_load(&path, 1, nullptr, &error);
    if (!scene)
        die(error.message);
    boxes.resize(fcull_object_count(scene));
    for (size_t i = 0; i < boxes.size(); i++) {
        fcull_bounds bounds;
        fcull_scene_get_bounds(scene, i, &bounds);
        if (bounds.parts != FCULL_BOX)
            die("the peers take plain boxes only");
        std::copy_n(bounds.min, 3, boxes[i].corner[0]);
        std::copy_n(bounds.max, 3, boxes[i].corner[1]);
    }
    cameras.resize(fcull_camera_count(scene));
    for (size_t i = 0; i < cameras.size(); i++) {
        fcull_frustum frustum;
        if (!fcull_camera_frustum(scene, i, &frustum, &error))
            die(error.message);
        if (frustum.plane_count != 6)
            die("the peers take six planes only");
        for (int p = 0; p < 6; p++) {
            std::copy_n(frustum.planes[p].normal, 3, cameras[i].plane[p]);
            cameras[i].plane[p][3] = float(frustum.planes[p].offset);
        }
    }
    fcull_scene_free(scene);
}

template <class F> double time_ns(F &&work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
}

// Median of 7 samples, or of 3 or 5 when the samples have already taken 5 s.
template <class F> double median_ns(F &&sample)
{
    std::vector<double> samples;
    double spent = 0;
    while (samples.size() < 7) {
        samples.push_back(sample());
        spent += samples.back();
        if (spent > 5e9 && samples.size() >= 3 && samples.size() % 2 == 1)
            break;
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

// cull(planes, list) fills list and returns its length.
template <class F> CullResult time_cull(std::vector<Planes> &cameras, size_t box_count, F &&cull)
{
    std::vector<uint32_t> list(box_count);
    uint64_t visible = 0;
    const double ns = median_ns([&] {
        return time_ns([&] {
            visible = 0;
            for (Planes &camera : cameras) {
                visible += cull(camera, list.data());
                asm volatile("" : : "r"(list.data()) : "memory"); // the list must really be written
            }
        });
    });
    return {ns / cameras.size(), visible};
}

CullResult run_cglm(std::vector<Box> &boxes, std::vector<Planes> &cameras)
{
    return time_cull(cameras, boxes.size(), [&](Planes camera, uint32_t *list) {
        size_t count = 0;
        for (size_t i = 0, n = boxes.size(); i < n; i++)
            if (glm_aabb_frustum(boxes[i].corner, camera.plane))
                list[count++] = uint32_t(i);
        return count;
    });
}

size_t compact(const uint8_t *keep, size_t n, uint32_t *list)
{
    size_t count = 0, i = 0;
#if defined(__AVX512BW__) && defined(__AVX512VL__)
    __m512i index = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (; i + 16 <= n; i += 16, index = _mm512_add_epi32(index, _mm512_set1_epi32(16))) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(keep + i));
        const __mmask16 mask = _mm_test_epi8_mask(bytes, bytes);
        _mm512_storeu_si512(list + count, _mm512_maskz_compress_epi32(mask, index));
        count += __builtin_popcount(mask);
    }
#endif
    for (; i < n; i++) {
        list[count] = uint32_t(i);
        count += keep[i];
    }
    return count;
}

CullResult run_float32(const std::vector<Box> &boxes, std::vector<Planes> &cameras)
{
    const size_t n = boxes.size(), stride = (n + 1023) / 1024 * 1024 + 80; // aligned, not aliased
    float *c = static_cast<float *>(std::aligned_alloc(64, 6 * stride * sizeof(float)));
    float *e = c + 3 * stride;
    for (size_t i = 0; i < n; i++)
        for (int k = 0; k < 3; k++) {
            c[k * stride + i] = (boxes[i].corner[1][k] + boxes[i].corner[0][k]) / 2;
            e[k * stride + i] = (boxes[i].corner[1][k] - boxes[i].corner[0][k]) / 2;
        }
    std::vector<uint8_t> mask(n);
    const CullResult result = time_cull(cameras, n, [=, &mask](Planes camera, uint32_t *list) {
        uint8_t *__restrict keep = mask.data();
        for (size_t i = 0; i < n; i++) {
            int inside = 1;
            for (const float *p : camera.plane) {
                float d = p[3];
                for (int k = 0; k < 3; k++) {
                    d += p[k] * c[k * stride + i];
                    d += std::fabs(p[k]) * e[k * stride + i];
                }
                inside &= d >= 0;
            }
            keep[i] = uint8_t(inside);
        }
        return compact(keep, n, list);
    });
    std::free(c);
    return result;
}

struct BulletCollector final : btDbvt::ICollide {
    uint32_t *next;
    explicit BulletCollector(uint32_t *list) : next(list)
    {
    }
    using btDbvt::ICollide::Process;
    void Process(const btDbvtNode *leaf) override
    {
        *next++ = uint32_t(uintptr_t(leaf->data));
    }
};

CullResult run_bullet(const std::vector<Box> &boxes, std::vector<Planes> &cameras, double &build_ns)
{
    // Every tree stays alive: freeing one would scatter the next over recycled heap blocks.
    std::deque<btDbvt> trees;
    build_ns = median_ns([&] {
        btDbvt &tree = trees.emplace_back();
        btDbvt &packed = trees.emplace_back();
        return time_ns([&] {
            for (size_t i = 0; i < boxes.size(); i++) {
                const float *lo = boxes[i].corner[0], *hi = boxes[i].corner[1];
                tree.insert(btDbvtVolume::FromMM({lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}),
                            reinterpret_cast<void *>(i));
            }
            btDbvt::IClone ignore_leaves;
            tree.clone(packed, &ignore_leaves);
        });
    });
    return time_cull(cameras, boxes.size(), [&](const Planes &camera, uint32_t *list) {
        btVector3 normals[6];
        btScalar offsets[6];
        for (int i = 0; i < 6; i++) {
            normals[i].setValue(camera.plane[i][0], camera.plane[i][1], camera.plane[i][2]);
            offsets[i] = camera.plane[i][3];
        }
        BulletCollector collector(list);
        btDbvt::collideKDOP(trees.back().m_root, normals, offsets, 6, collector);
        return size_t(collector.next - list);
    });
}

constexpr unsigned kEmbreeWidth = 8;
struct EmbreeNode {
    float bounds[6][kEmbreeWidth];
    void *child[kEmbreeWidth];
};

// Includes filling the primitive array, which rtcBuildBVH may reorder.
double run_embree(const std::vector<Box> &boxes)
{
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device)
        die("cannot create an Embree device");
    std::vector<RTCBuildPrimitive> primitives(boxes.size());

    RTCBuildArguments args = rtcDefaultBuildArguments();
    args.bvh = rtcNewBVH(device);
    args.buildQuality = RTC_BUILD_QUALITY_LOW;
    args.maxBranchingFactor = kEmbreeWidth;
    args.maxDepth = 64;
    args.minLeafSize = args.maxLeafSize = 16;
    args.primitives = primitives.data();
    args.primitiveCount = args.primitiveArrayCapacity = primitives.size();
    args.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void *) -> void * {
        return new (rtcThreadLocalAlloc(allocator, sizeof(EmbreeNode), 32)) EmbreeNode{};
    };
    args.setNodeChildren = [](void *node, void **children, unsigned count, void *) {
        std::copy_n(children, count, static_cast<EmbreeNode *>(node)->child);
    };
    args.setNodeBounds = [](void *node, const RTCBounds **bounds, unsigned count, void *) {
        for (unsigned i = 0; i < count; i++) {
            const RTCBounds &b = *bounds[i];
            const float values[6] = {b.lower_x, b.lower_y, b.lower_z,
                                     b.upper_x, b.upper_y, b.upper_z};
            for (int k = 0; k < 6; k++)
                static_cast<EmbreeNode *>(node)->bounds[k][i] = values[k];
        }
    };
    args.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive *leaf,
                         size_t count, void *) -> void * {
        auto *ids = static_cast<uint32_t *>(rtcThreadLocalAlloc(allocator, 4 * (count + 1), 4));
        ids[0] = uint32_t(count);
        for (size_t i = 0; i < count; i++)
            ids[i + 1] = leaf[i].primID;
        return ids;
    };

    const double ns = median_ns([&] {
        return time_ns([&] {
            for (size_t i = 0; i < boxes.size(); i++) {
                const float *lo = boxes[i].corner[0], *hi = boxes[i].corner[1];
                primitives[i] = {lo[0], lo[1], lo[2], 0, hi[0], hi[1], hi[2], unsigned(i)};
            }
            if (!rtcBuildBVH(&args))
                die("rtcBuildBVH failed");
        });
    });
    rtcReleaseBVH(args.bvh);
    rtcReleaseDevice(device);
    return ns;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 2)
        die("usage: peers SCENE");
    std::vector<Box> boxes;
    std::vector<Planes> cameras;
    read_scene(argv[1], boxes, cameras);

    double bullet_build_ns = 0;
    const CullResult cglm = run_cglm(boxes, cameras);
    const CullResult bullet = run_bullet(boxes, cameras, bullet_build_ns);
    const double embree_build_ns = run_embree(boxes);
    const CullResult float32 = run_float32(boxes, cameras);

    std::printf("{\"cglm\":{\"cull_ns_per_camera\":%.0f,\"visible\":%llu},"
                "\"bullet\":{\"build_ns\":%.0f,\"cull_ns_per_camera\":%.0f,\"visible\":%llu},"
                "\"float32\":{\"cull_ns_per_camera\":%.0f,\"visible\":%llu},"
                "\"embree\":{\"build_ns\":%.0f}}\n",
                cglm.ns_per_camera, (unsigned long long)cglm.visible, bullet_build_ns,
                bullet.ns_per_camera, (unsigned long long)bullet.visible, float32.ns_per_camera,
                (unsigned long long)float32.visible, embree_build_ns);
    return 0;
}
