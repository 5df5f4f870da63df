/* What an engine pays each frame to keep an index in step with moving objects. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "scene/object_bounds.h"
#include "tool/commands/bench/measure.h"

/* By up to the object's own size along each axis. */
static bool move_object(fcull_scene *scene, size_t object, random_source *random,
                        fcull_error *error)
{
    fcull_bounds bounds;
    fcull_scene_get_bounds(scene, object, &bounds);
    if (!(bounds.parts & OBJECT_VOLUMES))
        return true;
    const world_bounds body = object_bounds(&scene->objects, object);
    const aabb world = bounds_world_box(&body);
    const double size = 2 * vec3_max_abs(aabb_half(&world));
    for (int axis = 0; axis < 3 && bounds_rounding_scale(&body) < 1e100; axis++) {
        const double step = random_between(random, -size, size);
        if (bounds.parts & FCULL_TRANSFORM) {
            bounds.transform[12 + axis] += step;
        } else {
            bounds.min[axis] += step;
            bounds.max[axis] += step;
            bounds.center[axis] += step;
        }
    }
    return fcull_scene_set_bounds(scene, object, &bounds, error);
}

bool bench_moving(fcull_scene *scene, fcull_index *const *indexes, const bench_options *options,
                  bench_run *run, fcull_error *error)
{
    const size_t count = run->objects_moving =
        (size_t)clamp(rint(options->moving_share * (double)run->objects), 1, (double)run->objects);
    uint32_t *moved = allocate(count, sizeof *moved);
    bool ok = moved || fail_memory(error);
    random_source random = {1};
    const double deadline = clock_ns() + options->budget_ns / 2;
    /* Frame 0 is not counted: an index's first refit also works out where its objects are. */
    for (size_t frame = 0;
         ok && frame <= MOST_SAMPLES && (frame <= LEAST_SAMPLES || clock_ns() < deadline);
         frame++) {
        for (size_t i = 0; ok && i < count; i++) {
            moved[i] = (uint32_t)spread_sample(i, count, run->objects, frame);
            ok = move_object(scene, moved[i], &random, error);
        }
        for (size_t turn = 0; ok && turn < run->count; turn++) {
            const size_t i = (turn + frame) % run->count;
            samples *taken = &run->results[i].refit;
            const double begun = bench_clock_ns(options);
            ok = fcull_index_refit(indexes[i], moved, count, error);
            if (frame && indexes[i]->strategy->build)
                taken->values[taken->count++] = bench_clock_ns(options) - begun;
        }
    }
    release(moved);
    return ok;
}
