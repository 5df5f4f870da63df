#include "motion/movers.h"

#include <string.h>

#include "base/memory.h"

bool movers_add(mover_table *movers, const mover *added, const mover_part *parts,
                fcull_error *error)
{
    if (!RESERVE(movers->items, movers->capacity, movers->count + 1) ||
        !RESERVE(movers->parts, movers->part_capacity, movers->part_count + added->part_count) ||
        !RESERVE(movers->numbers, movers->number_capacity, (size_t)added->object + 1))
        return fail_memory(error);
    mover *copy = &movers->items[movers->count++];
    *copy = *added;
    copy->first_part = movers->part_count;
    memcpy(movers->parts + movers->part_count, parts, added->part_count * sizeof *parts);
    movers->part_count += added->part_count;
    while (movers->number_count < added->object)
        movers->numbers[movers->number_count++] = 0;
    movers->numbers[movers->number_count++] = (uint32_t)movers->count;
    return true;
}

timed_morph *movers_add_morph(mover_table *movers, size_t target_count)
{
    if (!RESERVE(movers->morphs, movers->morph_capacity, movers->morph_count + 1))
        return NULL;
    timed_morph *morph = allocate_bytes(sizeof *morph + target_count * sizeof *morph->targets);
    if (morph)
        movers->morphs[movers->morph_count++] = morph;
    return morph;
}

void movers_free(mover_table *movers)
{
    for (size_t i = 0; i < movers->morph_count; i++)
        release(movers->morphs[i]);
    release(movers->morphs);
    release(movers->items);
    release(movers->parts);
    release(movers->numbers);
    *movers = (mover_table){0};
}

static value_range weight_during(const animation_track *track, const timed_morph *morph,
                                 size_t target, interval time)
{
    const value_range undriven = morph->targets[target].undriven;
    return undriven.low <= undriven.high ? undriven : track_range(track, target, time);
}

/* With positive weights that add up to at most 1, a vertex is a mean of where it is without targets
 * and where each target alone puts it. So each side of the box moves by at most the weighted sum of
 * how far each target alone moves that side. Larger weights are split: a share `within` of each is
 * bounded in that way, and the rest, like any negative weight, by the target's extreme offsets. The
 * bound is convex in each weight, so it is greatest at an end of the weight's range. */
aabb morph_box(const timed_morph *morph, const animation_track *track, interval time)
{
    double total = 0;
    for (size_t i = 0; i < track->width; i++)
        total += greater(weight_during(track, morph, i, time).high, 0);
    const double within = 1 / greater(total, 1);
    aabb box = morph->base;
    for (size_t i = 0; i < track->width; i++) {
        const morph_target *target = &morph->targets[i];
        const value_range weight = weight_during(track, morph, i, time);
        for (int axis = 0; axis < 3; axis++) {
            const double least = target->offsets.min.v[axis], most = target->offsets.max.v[axis];
            const double fall = within * (target->full.min.v[axis] - morph->base.min.v[axis]) +
                                (1 - within) * least;
            const double rise =
                within * (target->full.max.v[axis] - morph->base.max.v[axis]) + (1 - within) * most;
            box.min.v[axis] += lesser(weight.low * (weight.low < 0 ? most : fall),
                                      weight.high * (weight.high < 0 ? most : fall));
            box.max.v[axis] += greater(weight.low * (weight.low < 0 ? least : rise),
                                       weight.high * (weight.high < 0 ? least : rise));
        }
    }
    return box;
}

static aabb part_box(const poser *posing, const mover *moving, const mover_part *part)
{
    if (!moving->morph || posing->play.fades)
        return part->box;
    const animation_track *track = &posing->line->tracks[moving->morph->track];
    const aabb morphed = morph_box(moving->morph, track, posing->play.time);
    return aabb_narrowed(&part->box, &morphed);
}

/* A skinned vertex is a weighted mean of the places that its joints would each carry it to, so it
 * lies in any box that holds all of those places. */
aabb mover_world_box(const poser *posing, const mover *moving)
{
    aabb world = aabb_empty();
    for (size_t i = 0; i < moving->part_count; i++) {
        const mover_part *part = &posing->movers->parts[moving->first_part + i];
        const pose_bounds poses =
            timeline_pose(posing->line, part->place.node, &posing->play, posing->cache);
        const aabb box = part_box(posing, moving, part);
        const aabb carried = pose_bounds_box(&poses, &part->place.offset, &box);
        aabb_include(&world, &carried);
    }
    return world;
}

oriented_box mover_oriented_box(const poser *posing, const mover *moving)
{
    if (moving->part_count == 1) {
        const mover_part *part = &posing->movers->parts[moving->first_part];
        const pose_bounds of_node =
            timeline_pose(posing->line, part->place.node, &posing->play, posing->cache);
        oriented_box found = {.box = part_box(posing, moving, part)};
        if (pose_bounds_is_exact(&of_node)) {
            found.transform = affine_compose(&of_node.center, &part->place.offset);
            found.is_exact = moving->is_rigid;
            return found;
        }
        const pose_bounds offset = pose_bounds_of(&part->place.offset);
        const pose_bounds poses = pose_bounds_compose(&of_node, &offset);
        found.transform = poses.center;
        if (pose_bounds_grow_box(&poses, &found.box))
            return found;
    }
    return (oriented_box){.box = mover_world_box(posing, moving), .transform = affine_identity()};
}
