#include "cull/gpu/plan.h"

#include <assert.h>

#include "base/counting_sort.h"
#include "base/error.h"
#include "cull/gpu/pack.h"
#include "cull/strategies/builders.h"
#include "scene/scene.h"

_Static_assert(GPU_MAX_VIEWS == FCULL_GPU_MAX_VIEWS && PASS_EMIT + 1 == FCULL_GPU_PASS_COUNT &&
                   sizeof(gpu_constants) <= sizeof((fcull_gpu_step){0}.constants),
               "the public header describes the shader");

enum {
    /* Limits on a batch of several views. The first keeps its masks to 32 MB, and the second keeps
     * a thread for every lane of every queued node within one dispatch. */
    MAX_BATCH_BITS = 1 << 28,
    MAX_BATCH_NODES = 1 << 22,
    MAX_BATCH_DRAWS = 1 << 22,

    /* The host's lists, in entries, unless one view could need more. */
    HOST_UNSURE_ROOM = 1 << 20,
    HOST_INSTANCE_ROOM = 1 << 22,
};

/* Vulkan has no empty buffers. */
static void set_buffer(fcull_gpu_plan *plan, size_t binding, const void *data, size_t size)
{
    plan->info.buffers[binding] =
        size ? (fcull_gpu_buffer){.size = size, .data = data} : (fcull_gpu_buffer){.size = 4};
}

/* ---- The scene's buffers. The functions that return false have run out of memory. */

/* The device tests all nodes at once, so it needs no tree above those that have leaves. */
static bool pack_nodes(fcull_gpu_plan *plan)
{
    const segment *bvh = &plan->bvh;
    plan->nodes = allocate(bvh->node_count, sizeof *plan->nodes);
    if (!plan->nodes)
        return false;
    uint32_t count = 0;
    for (size_t i = 0; i < bvh->node_count; i++) {
        if (bvh->nodes[i].leaves)
            pack_node(&bvh->nodes[i], &plan->nodes[count++]);
    }
    plan->constants.node_count = count;
    plan->constants.filtered = (uint32_t)bvh->filtered;
    plan->constants.unfiltered = (uint32_t)bvh->unfiltered;
    plan->constants.flags |= bvh->gaps ? SCENE_HAS_GAPS : 0;
    set_buffer(plan, FCULL_GPU_NODES, plan->nodes, count * sizeof *plan->nodes);
    set_buffer(plan, FCULL_GPU_BLOCKS, bvh->blocks, bvh->block_count * sizeof *bvh->blocks);
    set_buffer(plan, FCULL_GPU_GAPS, bvh->gaps,
               bvh->gaps ? bvh->block_count * sizeof *bvh->gaps : 0);
    return true;
}

static bool pack_rules(fcull_gpu_plan *plan)
{
    const segment *bvh = &plan->bvh;
    const bool has_rules = bvh->rules.layers || bvh->rules.max_distance;
    const size_t count = has_rules ? bvh->filtered + bvh->unfiltered : 0;
    plan->rules = allocate(count, sizeof *plan->rules);
    if (!plan->rules)
        return false;
    for (size_t position = 0; position < count; position++)
        plan->rules[position] = pack_rule(bvh, position);
    plan->constants.flags |= bvh->rules.layers ? SCENE_HAS_LAYERS : 0;
    set_buffer(plan, FCULL_GPU_RULES, plan->rules, count * sizeof *plan->rules);
    return true;
}

/* Sorts the objects by draw, and replaces each object in the BVH's order by its slot. */
static bool sort_by_draw(fcull_gpu_plan *plan, const uint32_t *draw_of, size_t objects)
{
    const size_t draw_count = plan->constants.draw_count;
    plan->object_in = allocate(objects, sizeof *plan->object_in);
    uint32_t *slot_of = allocate(objects, sizeof *slot_of);
    size_t *starts = allocate_zeroed(draw_count + 1, sizeof *starts);
    const bool ok = plan->object_in && slot_of && starts;
    if (ok) {
        counting_sort(draw_of, NULL, objects, draw_count, plan->object_in, starts);
        for (size_t draw = 0; draw <= draw_count; draw++)
            plan->draw_starts[draw] = (uint32_t)starts[draw];
        for (size_t slot = 0; slot < objects; slot++)
            slot_of[plan->object_in[slot]] = (uint32_t)slot;
        for (size_t position = 0; position < plan->bvh.filtered + plan->bvh.unfiltered; position++)
            plan->bvh.order[position] = slot_of[plan->bvh.order[position]];
        plan->constants.flags |= SCENE_HAS_DRAWS;
    }
    release(slot_of);
    release(starts);
    return ok;
}

static bool pack_slots(fcull_gpu_plan *plan, const uint32_t *draw_of, size_t objects)
{
    const size_t starts = plan->constants.draw_count + 1;
    plan->draw_starts = allocate_zeroed(starts, sizeof *plan->draw_starts);
    if (!plan->draw_starts)
        return false;
    plan->draw_starts[starts - 1] = (uint32_t)objects;
    if (draw_of && !sort_by_draw(plan, draw_of, objects))
        return false;
    const size_t positions = plan->bvh.filtered + plan->bvh.unfiltered;
    set_buffer(plan, FCULL_GPU_SLOTS, plan->bvh.order, positions * sizeof(uint32_t));
    set_buffer(plan, FCULL_GPU_OBJECTS, plan->object_in, draw_of ? objects * sizeof(uint32_t) : 0);
    set_buffer(plan, FCULL_GPU_DRAW_STARTS, plan->draw_starts, starts * sizeof(uint32_t));
    return true;
}

/* ---- The buffers of a batch */

static size_t tile_count(const fcull_gpu_plan *plan, size_t views)
{
    return views * plan->constants.mask_words / TILE_WORDS;
}

/* Each level has whole runs. The last is one run, whose total goes to one more entry. */
static size_t lay_out_sums(gpu_constants *constants, size_t tiles)
{
    size_t runs = tiles, end = 0;
    do {
        assert(constants->level_count < MAX_LEVELS);
        runs = divide_up(runs, SCAN_WIDTH);
        end += runs * SCAN_WIDTH;
        constants->level_start[++constants->level_count] = (uint32_t)end;
    } while (runs > 1);
    return end + 1;
}

static void size_batch(fcull_gpu_plan *plan, size_t objects, size_t wanted_views)
{
    gpu_constants *constants = &plan->constants;
    const size_t words = divide_up(objects + 1, 32 * TILE_WORDS) * TILE_WORDS;
    size_t views = min_size(wanted_views, GPU_MAX_VIEWS);
    views = min_size(views, MAX_BATCH_BITS / (32 * words));
    views = min_size(views, MAX_BATCH_NODES / max_size(constants->node_count, 1));
    views = max_size(min_size(views, MAX_BATCH_DRAWS / constants->draw_count), 1);
    constants->mask_words = (uint32_t)words;
    plan->info.views = views;
    plan->info.view_size = sizeof(gpu_view);
    plan->instance_room = views * objects;

    const size_t word = sizeof(uint32_t), sums = lay_out_sums(constants, tile_count(plan, views));
    set_buffer(plan, FCULL_GPU_VIEWS, NULL, views * sizeof(gpu_view));
    set_buffer(plan, FCULL_GPU_QUEUE, NULL,
               sizeof(gpu_tallies) + views * constants->node_count * 2 * word);
    set_buffer(plan, FCULL_GPU_UNSURE, NULL, 0);
    set_buffer(plan, FCULL_GPU_MASKS, NULL, views * words * word);
    set_buffer(plan, FCULL_GPU_SUMS, NULL, sums * word);
    set_buffer(plan, FCULL_GPU_INSTANCES, NULL, plan->instance_room * word);
    set_buffer(plan, FCULL_GPU_DRAWS, NULL, views * constants->draw_count * sizeof(gpu_draw));
}

void plan_for_host(fcull_gpu_plan *plan, size_t objects)
{
    const size_t most = plan->instance_room, least = max_size(objects, 1);
    const size_t unsure_room = max_size(min_size(most, HOST_UNSURE_ROOM), least);
    plan->constants.unsure_room = (uint32_t)unsure_room;
    plan->instance_room = max_size(min_size(most, HOST_INSTANCE_ROOM), least);
    set_buffer(plan, FCULL_GPU_UNSURE, NULL, unsure_room * sizeof(uint32_t));
    set_buffer(plan, FCULL_GPU_INSTANCES, NULL, plan->instance_room * sizeof(uint32_t));
}

/* ---- The whole plan */

static bool check_draws(const fcull_gpu_plan_options *options, size_t objects, fcull_error *error)
{
    if (!options->draw_of)
        return true;
    if (options->draw_count < 1 || options->draw_count > FCULL_MAX_OBJECTS)
        return fail(error, "draw_count must be from 1 to %d", FCULL_MAX_OBJECTS);
    for (size_t i = 0; i < objects; i++) {
        if (options->draw_of[i] >= options->draw_count)
            return fail(error, "object %zu has draw %u, but draw_count is %zu", i,
                        (unsigned)options->draw_of[i], options->draw_count);
    }
    return true;
}

static bool fill_plan(fcull_gpu_plan *plan, const object_table *objects,
                      const fcull_gpu_plan_options *options)
{
    const segment_source all = {.count = objects->count, .threads = options->threads};
    plan->bvh.objects = objects;
    plan->constants.draw_count = options->draw_of ? (uint32_t)options->draw_count : 1;
    if (all.count && !build_bvh(&plan->bvh, &all))
        return false;
    segment_drop_packed(&plan->bvh);
    if (!pack_nodes(plan) || !pack_rules(plan) || !pack_slots(plan, options->draw_of, all.count))
        return false;
    size_batch(plan, all.count, options->views);
    return true;
}

fcull_gpu_plan *fcull_gpu_plan_create(const fcull_scene *scene,
                                      const fcull_gpu_plan_options *options, fcull_error *error)
{
    static const fcull_gpu_plan_options defaults;
    if (!options)
        options = &defaults;
    if (!check_draws(options, scene->objects.count, error))
        return NULL;
    fcull_gpu_plan *plan = allocate_zeroed(1, sizeof *plan);
    if (plan && fill_plan(plan, &scene->objects, options))
        return plan;
    fcull_gpu_plan_free(plan);
    (void)fail_memory(error);
    return NULL;
}

void fcull_gpu_plan_free(fcull_gpu_plan *plan)
{
    if (!plan)
        return;
    segment_clear(&plan->bvh);
    release(plan->nodes);
    release(plan->rules);
    release(plan->object_in);
    release(plan->draw_starts);
    release(plan);
}

fcull_gpu_plan_info fcull_gpu_plan_describe(const fcull_gpu_plan *plan)
{
    return plan->info;
}

void fcull_gpu_pack_view(const fcull_gpu_plan *plan, const fcull_frustum *frustum, void *packed)
{
    assert(frustum->plane_count <= FCULL_MAX_PLANES);
    pack_view(&plan->bvh.rules, frustum, packed);
}

/* ---- Steps */

/* Leaves out a step that has no threads. */
static void add_step(fcull_gpu_steps *steps, uint32_t pass, gpu_constants constants, size_t threads)
{
    if (!threads)
        return;
    assert(steps->count < FCULL_GPU_MAX_STEPS);
    const size_t groups = divide_up(threads, GROUP_THREADS);
    fcull_gpu_step *step = &steps->steps[steps->count++];
    *step = (fcull_gpu_step){.pass = pass,
                             .indirect = pass == PASS_LEAVES,
                             .groups = {(uint32_t)min_size(groups, ROW_GROUPS),
                                        (uint32_t)divide_up(groups, ROW_GROUPS), 1}};
    constants.threads = (uint32_t)threads;
    memcpy(step->constants, &constants, sizeof constants);
}

void plan_add_filtering(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps)
{
    const gpu_constants constants = plan->constants;
    add_step(steps, PASS_CLEAR, constants, tile_count(plan, views));
    add_step(steps, PASS_NODES, constants, views * constants.node_count);
    add_step(steps, PASS_LEAVES, constants, views * constants.node_count * LANES); /* at most */
    add_step(steps, PASS_UNFILTERED, constants, views * constants.unfiltered);
}

void plan_add_accepting(const fcull_gpu_plan *plan, size_t count, fcull_gpu_steps *steps)
{
    add_step(steps, PASS_ACCEPT, plan->constants, count);
}

void plan_add_counting(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps)
{
    gpu_constants constants = plan->constants;
    size_t sums = tile_count(plan, views);
    add_step(steps, PASS_COUNT, constants, sums);
    for (constants.level = 0; constants.level < constants.level_count; constants.level++) {
        sums = divide_up(sums, SCAN_WIDTH);
        add_step(steps, PASS_SCAN, constants, sums);
    }
    add_step(steps, PASS_DRAWS, constants, views * constants.draw_count);
}

void plan_add_emitting(const fcull_gpu_plan *plan, size_t begin, size_t end, uint32_t first_rank,
                       fcull_gpu_steps *steps)
{
    gpu_constants constants = plan->constants;
    constants.first_word = (uint32_t)begin * constants.mask_words;
    constants.first_rank = first_rank;
    add_step(steps, PASS_EMIT, constants, (end - begin) * constants.mask_words);
}

void fcull_gpu_plan_steps(const fcull_gpu_plan *plan, size_t views, fcull_gpu_steps *steps)
{
    assert(views >= 1 && views <= plan->info.views);
    steps->count = 0;
    plan_add_filtering(plan, views, steps);
    plan_add_counting(plan, views, steps);
    plan_add_emitting(plan, 0, views, 0, steps);
}
