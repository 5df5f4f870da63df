#include "tool/analysis/outliers.h"

#include "base/memory.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/statistics.h"

/* Engines spell "endless" as FLT_MAX, DBL_MAX or 1e30. */
#define ENDLESS_SIZE 1e29

/* Exporters round to a few decimals, or to single precision. An overhang is ignored up to these
 * shares of the sphere's radius and of its centre's coordinates. */
#define RADIUS_ROUNDING 1e-3
#define CENTER_ROUNDING 0x1p-22

/* An outlier is this many times as far out as the nearest three quarters of the objects reach. Two
 * or three objects say little about what is usual, so they get a far wider limit. */
enum { OUTLIER_FACTOR = 100, TINY_SAMPLE_FACTOR = 10000, MAX_TINY_SAMPLE = 3 };

/* Enough to place a quartile within a few percent. */
enum { SAMPLE_SIZE = 512 };

overhang overhang_of(const world_bounds *bounds)
{
    if (!bounds->box || !bounds->sphere)
        return (overhang){0};
    const aabb *box = bounds->box;
    const vec3 center = bounds->sphere->center;
    vec3 to_corner;     /* from the centre to the farthest corner */
    double to_face = 0; /* from the centre to the nearest point of the farthest face */
    for (int axis = 0; axis < 3; axis++) {
        aabb low_face = *box, high_face = *box;
        low_face.max.v[axis] = box->min.v[axis];
        high_face.min.v[axis] = box->max.v[axis];
        to_face = greater(aabb_distance(&low_face, center), to_face);
        to_face = greater(aabb_distance(&high_face, center), to_face);
        to_corner.v[axis] =
            greater(center.v[axis] - box->min.v[axis], box->max.v[axis] - center.v[axis]);
    }
    const double radius = bounds->sphere->radius;
    const double noise = RADIUS_ROUNDING * radius + CENTER_ROUNDING * vec3_max_abs(center);
    const double corner = vec3_length(to_corner) - radius, face = to_face - radius;
    return (overhang){.corner = corner > noise ? corner : 0, .face = face > noise ? face : 0};
}

static double longest_side(const aabb *box)
{
    return vec3_max_abs(vec3_sub(box->max, box->min));
}

static bool is_endless(const aabb *box)
{
    for (int axis = 0; axis < 3; axis++) {
        /* An infinite or NaN coordinate fails this test too. */
        if (!(fabs(box->max.v[axis] - box->min.v[axis]) < ENDLESS_SIZE))
            return true;
    }
    return false;
}

/* Gives the world box of a random object in one of `runs` runs. An object without finite bounds is
 * passed over for the next. Returns false if the whole run is like that. */
static bool sample_run(const fcull_scene *scene, size_t run, size_t runs, aabb *box)
{
    const size_t total = fcull_object_count(scene);
    const size_t begin = stratum_start(run, runs, total), end = stratum_start(run + 1, runs, total);
    size_t object = stratified_sample(run, runs, total, 1);
    for (size_t tried = 0; tried < end - begin; tried++) {
        placed_object placed;
        place_object(&placed, scene, object);
        if (has_bounds(&placed)) {
            *box = bounds_world_box(&placed.bounds);
            if (!is_endless(box))
                return true;
        }
        object = object + 1 < end ? object + 1 : begin;
    }
    return false;
}

/* Of two middle values it takes the one nearer to zero, since their mean may be near neither. */
static double median_center(const aabb *boxes, size_t count, int axis)
{
    double values[SAMPLE_SIZE];
    for (size_t i = 0; i < count; i++)
        values[i] = aabb_center(&boxes[i]).v[axis];
    sort_doubles(values, count);
    const double low = values[(count - 1) / 2], high = values[count / 2];
    return fabs(low) < fabs(high) ? low : high;
}

/* How far from `middle` the nearest three quarters of the boxes reach. */
static double upper_quartile_reach(const aabb *boxes, size_t count, vec3 middle)
{
    double values[SAMPLE_SIZE];
    for (size_t i = 0; i < count; i++)
        values[i] = aabb_distance(&boxes[i], middle) + longest_side(&boxes[i]);
    sort_doubles(values, count);
    return values[(count - 1) * 3 / 4];
}

usual_range usual_range_of(const fcull_scene *scene)
{
    aabb sample[SAMPLE_SIZE];
    const size_t runs = min_size(fcull_object_count(scene), SAMPLE_SIZE);
    size_t count = 0;
    for (size_t run = 0; run < runs; run++) {
        if (sample_run(scene, run, runs, &sample[count]))
            count++;
    }
    usual_range usual = {.limit = HUGE_VAL};
    if (!count)
        return usual;
    for (int axis = 0; axis < 3; axis++)
        usual.middle.v[axis] = median_center(sample, count, axis);
    const double reach = upper_quartile_reach(sample, count, usual.middle);
    const double factor = count <= MAX_TINY_SAMPLE ? TINY_SAMPLE_FACTOR : OUTLIER_FACTOR;
    usual.limit = factor * (reach > 0 ? reach : 1);
    return usual;
}

outlier_kind outlier_kind_of(const usual_range *usual, const aabb *world_box)
{
    if (is_endless(world_box))
        return OUTLIER_ENDLESS;
    /* Most objects lie well within the limit, which takes no square root to tell. */
    const double inner = usual->limit / 4;
    const aabb well_within = aabb_around(usual->middle, (vec3){{inner, inner, inner}});
    if (aabb_holds(&well_within, world_box))
        return NOT_AN_OUTLIER;
    if (aabb_distance(world_box, usual->middle) > usual->limit)
        return OUTLIER_STRAY;
    return longest_side(world_box) > usual->limit ? OUTLIER_GIANT : NOT_AN_OUTLIER;
}
