/* Takes a view part by part and sight by sight. An object is hidden only if it is from every sight
 * of every part that keeps it. */
#include <assert.h>

#include "base/error.h"
#include "base/memory.h"
#include "occlusion/hiding.h"

/* A view without parts is its own only part. */
static size_t part_count(const fcull_view *view)
{
    return max_size(view->part_count, 1);
}

/* `room` may be used for the result. */
static const fcull_view *part_of(const fcull_view *view, size_t i, fcull_view *room)
{
    if (!view->part_count)
        return view;
    fcull_view_part(view, i, room);
    return room;
}

static sight_walk begin_part(fcull_occlusion_scratch *scratch, const fcull_view *view, size_t i)
{
    scratch->view = part_of(view, i, &scratch->part);
    return (sight_walk){.view = scratch->view};
}

/* For an object that the whole view keeps. */
static bool part_keeps(const fcull_occlusion_scratch *scratch, size_t object)
{
    if (scratch->view != &scratch->part)
        return true;
    return fcull_judge_view(scratch->world->scene, object, scratch->view, NULL).visible;
}

static sight_step next_sight(fcull_occlusion_scratch *scratch, sight_walk *walk)
{
    if (++scratch->sight_number == 0) { /* the numbers have wrapped round */
        memset(scratch->verdicts, 0, scratch->world->top.node_count * sizeof *scratch->verdicts);
        scratch->sight_number = 1;
    }
    return sight_next(walk, &scratch->from);
}

bool fcull_occlusion_applies(const fcull_view *view)
{
    for (size_t i = 0; i < part_count(view); i++) {
        fcull_view room;
        sight made;
        sight_walk walk = {.view = part_of(view, i, &room)};
        sight_step step = SIGHT_MADE;
        while (step == SIGHT_MADE)
            step = sight_next(&walk, &made);
        if (step == SIGHTS_DONE)
            return true;
    }
    return false;
}

static void mark_seen(fcull_occlusion_scratch *scratch, sight_walk *walk, const uint32_t *objects,
                      size_t count)
{
    sight_step step = SIGHT_MADE;
    while (step == SIGHT_MADE) {
        step = next_sight(scratch, walk);
        for (size_t i = 0; step != SIGHTS_DONE && i < count; i++) {
            if (!scratch->is_seen[i] && part_keeps(scratch, objects[i]))
                scratch->is_seen[i] = step == SIGHT_UNKNOWN || !object_hidden(scratch, objects[i]);
        }
    }
}

size_t fcull_occlusion_filter(fcull_occlusion_scratch *scratch, const fcull_view *view,
                              uint32_t *objects, size_t count)
{
    assert(count <= scratch->world->scene->objects.count);
    memset(scratch->is_seen, 0, count * sizeof *scratch->is_seen);
    for (size_t part = 0; part < part_count(view); part++) {
        sight_walk walk = begin_part(scratch, view, part);
        mark_seen(scratch, &walk, objects, count);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (scratch->is_seen[i])
            objects[kept++] = objects[i];
    }
    return kept;
}

fcull_sighting fcull_occlusion_judge(fcull_occlusion_scratch *scratch, const fcull_view *view,
                                     size_t object)
{
    assert(object < scratch->world->scene->objects.count);
    fcull_sighting kept = {.visible = true, .sight = FCULL_SIGHT_UNTESTED}, hidden = {0};
    for (size_t part = 0; part < part_count(view); part++) {
        sight_walk walk = begin_part(scratch, view, part);
        if (!part_keeps(scratch, object))
            continue;
        if (scratch->world->objects[object].drawn == SHAPE_NONE)
            return kept;
        sight_step step = next_sight(scratch, &walk);
        while (step == SIGHT_MADE && object_hidden(scratch, (uint32_t)object)) {
            report_blockers(scratch, (uint32_t)object, &hidden);
            step = next_sight(scratch, &walk);
        }
        if (step == SIGHT_MADE)
            report_seen(scratch, &kept);
        if (step != SIGHTS_DONE)
            return kept;
    }
    hidden.sight = hidden.blocker_count ? FCULL_SIGHT_BLOCKED : FCULL_SIGHT_UNDRAWN;
    return hidden;
}

/* ---- Working memory */

fcull_occlusion_scratch *fcull_occlusion_scratch_create(const fcull_occlusion *occlusion,
                                                        fcull_error *error)
{
    fcull_occlusion_scratch *scratch = allocate(1, sizeof *scratch);
    if (scratch) {
        scratch->world = occlusion;
        scratch->sight_number = 0;
        scratch->verdicts = allocate_zeroed(occlusion->top.node_count, sizeof *scratch->verdicts);
        scratch->is_seen = allocate(occlusion->scene->objects.count, sizeof *scratch->is_seen);
    }
    if (scratch && scratch->verdicts && scratch->is_seen)
        return scratch;
    fcull_occlusion_scratch_free(scratch);
    (void)fail_memory(error);
    return NULL;
}

void fcull_occlusion_scratch_free(fcull_occlusion_scratch *scratch)
{
    if (!scratch)
        return;
    release(scratch->verdicts);
    release(scratch->is_seen);
    release(scratch);
}
