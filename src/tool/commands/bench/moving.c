/* What an engine pays each frame to keep a culler in step with moving objects. */
#include "base/memory.h"
#include "base/random.h"
#include "tool/analysis/containment.h"
#include "tool/analysis/statistics.h"
#include "tool/commands/bench/measure.h"
#include "tool/commands/bench/stopwatch.h"

/* Objects with coordinates beyond this stay put, as moving them could overflow. */
static const double MAX_MOVABLE = 1e100;

/* Moves the object by up to its own size along each axis. */
static bool move_object(fcull_scene *scene, size_t object, random_source *random,
                        fcull_error *error)
{
    placed_object placed;
    place_object(&placed, scene, object);
    if (!has_bounds(&placed) || bounds_rounding_scale(&placed.bounds) >= MAX_MOVABLE)
        return true;
    fcull_bounds *bounds = &placed.fields.bounds;
    const aabb world = bounds_world_box(&placed.bounds);
    const double size = 2 * vec3_max_abs(aabb_half(&world));
    for (int axis = 0; axis < 3; axis++) {
        const double step = random_between(random, -size, size);
        if (bounds->parts & FCULL_TRANSFORM) {
            bounds->transform[12 + axis] += step;
        } else {
            bounds->min[axis] += step;
            bounds->max[axis] += step;
            bounds->center[axis] += step;
        }
    }
    return fcull_scene_set_bounds(scene, object, bounds, error);
}

static bool time_refit(session *s, size_t i, const uint32_t *moved, double *ns)
{
    const bench_result *result = &s->run->results[i];
    const size_t count = s->run->objects_moving;
    if (result->is_plugin && !fcull_plugin_convert_objects(s->cullers[i], moved, count, s->error))
        return false;
    const stopwatch watch = stopwatch_start(result->threads);
    const bool ok = result->is_plugin ? fcull_plugin_refit(s->cullers[i], s->error)
                                      : fcull_culler_refit(s->cullers[i], moved, count, s->error);
    *ns = stopwatch_ns(&watch);
    return ok;
}

/* `moved` has room for the frame's objects. */
static bool run_frame(session *s, size_t frame, uint32_t *moved, random_source *random)
{
    bench_run *run = s->run;
    for (size_t i = 0; i < run->objects_moving; i++) {
        moved[i] = (uint32_t)stratified_sample(i, run->objects_moving, run->objects, frame);
        if (!move_object(s->scene, moved[i], random, s->error))
            return false;
    }
    /* The cullers take turns to go first, since the first finds the objects in the cache. */
    for (size_t turn = 0; turn < run->count; turn++) {
        const size_t i = (turn + frame) % run->count;
        double ns;
        if (!time_refit(s, i, moved, &ns))
            return false;
        /* Frame 0 is not counted: an index's first refit also works out where its objects are. */
        samples *taken = &run->results[i].refit;
        if (frame > 0 && s->options->types[i].builds)
            taken->values[taken->count++] = ns;
    }
    return true;
}

bool session_time_refits(session *s, double share)
{
    const double objects = (double)s->run->objects;
    s->run->objects_moving = (size_t)clamp(rint(share * objects), 1, objects);
    uint32_t *moved = allocate(s->run->objects_moving, sizeof *moved);
    if (!moved)
        return fail_memory(s->error);
    random_source random = {1};
    const double deadline = clock_ns() + s->options->round_ns;
    bool ok = true;
    for (size_t frame = 0; ok && frame <= MAX_ROUND_SAMPLES; frame++) {
        if (frame > MIN_ROUND_SAMPLES && clock_ns() > deadline)
            break;
        ok = run_frame(s, frame, moved, &random);
    }
    release(moved);
    return ok;
}
