#include "tool/analysis/outliers.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "tool/analysis/containment.h"

/* Engines spell "endless" as FLT_MAX, DBL_MAX or 1e30. */
#define ENDLESS_SIZE 1e29

overhang overhang_of(const world_bounds *body)
{
    if (!body->box || !body->sphere)
        return (overhang){0, 0};
    const vec3 center = body->sphere->center;
    vec3 to_corner;
    double to_face = 0;
    for (int axis = 0; axis < 3; axis++) {
        aabb low = *body->box, high = *body->box;
        low.max.v[axis] = low.min.v[axis];
        high.min.v[axis] = high.max.v[axis];
        to_face =
            greater(greater(aabb_distance(&low, center), aabb_distance(&high, center)), to_face);
        to_corner.v[axis] =
            greater(center.v[axis] - low.min.v[axis], high.max.v[axis] - center.v[axis]);
    }
    /* Exporters round to single precision, or to a few decimals. */
    const double radius = body->sphere->radius;
    const double noise = 1e-3 * radius + 0x1p-22 * vec3_max_abs(center);
    const double corner = vec3_length(to_corner) - radius, face = to_face - radius;
    return (overhang){corner > noise ? corner : 0, face > noise ? face : 0};
}

static double size_of(const aabb *box)
{
    return vec3_max_abs(vec3_sub(box->max, box->min));
}

static bool is_endless(const aabb *box)
{
    return !all_finite(box->min.v, 3) || !all_finite(box->max.v, 3) || size_of(box) >= ENDLESS_SIZE;
}

static int by_value(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

enum { SAMPLE_SIZE = 512 };

/* One from each of equal runs of objects, so that no pattern in their order skews it. */
static size_t take_sample(const object_table *objects, aabb sample[SAMPLE_SIZE])
{
    const size_t run = divide_up(objects->count, SAMPLE_SIZE);
    random_source random = {1};
    size_t count = 0;
    for (size_t first = 0; first < objects->count; first += run) {
        const size_t length = min_size(run, objects->count - first);
        const size_t start = random_below(&random, length);
        for (size_t step = 0; step < length; step++) {
            const size_t i = first + (start + step) % length;
            if (!object_has_bounds(objects, i))
                continue;
            const world_bounds body = object_bounds(objects, i);
            sample[count] = bounds_world_box(&body);
            if (!is_endless(&sample[count])) {
                count++;
                break;
            }
        }
    }
    return count;
}

crowd crowd_of(const object_table *objects)
{
    aabb sample[SAMPLE_SIZE];
    double values[SAMPLE_SIZE];
    const size_t count = take_sample(objects, sample);
    crowd most = {.limit = HUGE_VAL};
    if (!count)
        return most;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++)
            values[i] = aabb_center(&sample[i]).v[axis];
        qsort(values, count, sizeof *values, by_value);
        const double low = values[(count - 1) / 2], high = values[count / 2];
        most.middle.v[axis] = fabs(low) < fabs(high) ? low : high;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = aabb_distance(&sample[i], most.middle) + size_of(&sample[i]);
    qsort(values, count, sizeof *values, by_value);
    /* Two or three objects say little about what is usual. */
    const double spread = values[(count - 1) * 3 / 4];
    most.limit = (count < 4 ? 1e4 : 100) * (spread > 0 ? spread : 1);
    return most;
}

placing placing_of(const crowd *most, const aabb *world_box)
{
    if (is_endless(world_box))
        return PLACE_ENDLESS;
    if (aabb_distance(world_box, most->middle) > most->limit)
        return PLACE_STRAY;
    return size_of(world_box) > most->limit ? PLACE_GIANT : PLACE_ORDINARY;
}
