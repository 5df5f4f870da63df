// A plug-in with the kernel that engines such as Filament ship: centres and extents in columns, a
// view's first six planes, no branches, and the CPU's full width. The mask is then made a list.
#include <fcull/plugin.h>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace
{

struct Culler {
    const fcull_plugin_scene *scene;
    size_t stride; // from one column to the next
    float *centers, *extents;
    std::vector<uint8_t> mask;
};

void store(Culler &own, size_t i)
{
    const fcull_plugin_box &box = own.scene->boxes[i];
    for (int k = 0; k < 3; k++) {
        own.centers[k * own.stride + i] = (box.max[k] + box.min[k]) / 2;
        own.extents[k * own.stride + i] = (box.max[k] - box.min[k]) / 2;
    }
}

void *create(const fcull_plugin_scene *scene)
{
    // Each column starts on a cache line, and no two compete for the same sets of the cache.
    const size_t stride = (scene->count + 1023) / 1024 * 1024 + 80;
    auto *columns = static_cast<float *>(std::aligned_alloc(64, 6 * stride * sizeof(float)));
    if (!columns)
        return nullptr;
    auto *own = new Culler{scene, stride, columns, columns + 3 * stride,
                           std::vector<uint8_t>(scene->count)};
    for (size_t i = 0; i < scene->count; i++)
        store(*own, i);
    return own;
}

bool refit(void *state, const uint32_t *changed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store(*static_cast<Culler *>(state), changed[i]);
    return true;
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

void test_boxes(const float *centers, const float *extents, size_t stride, size_t n,
                const fcull_plugin_view *view, uint8_t *__restrict keep)
{
    float planes[6][4];
    std::memcpy(planes, view->planes, sizeof planes);
    for (size_t i = 0; i < n; i++) {
        int inside = 1;
        for (const float *plane : planes) {
            float distance = plane[3];
            for (int k = 0; k < 3; k++) {
                distance += plane[k] * centers[k * stride + i];
                distance += std::fabs(plane[k]) * extents[k * stride + i];
            }
            inside &= distance >= 0;
        }
        keep[i] = uint8_t(inside);
    }
}

size_t cull(void *state, const fcull_plugin_view *view, uint32_t *visible)
{
    Culler &own = *static_cast<Culler *>(state);
    test_boxes(own.centers, own.extents, own.stride, own.mask.size(), view, own.mask.data());
    return compact(own.mask.data(), own.mask.size(), visible);
}

void destroy(void *state)
{
    auto *own = static_cast<Culler *>(state);
    std::free(own->centers);
    delete own;
}

} // namespace

const fcull_plugin fcull_plugin_entry = {
    .version = FCULL_PLUGIN_VERSION,
    .name = "float32",
    .create = create,
    .cull = cull,
    .destroy = destroy,
    .refit = refit,
};
