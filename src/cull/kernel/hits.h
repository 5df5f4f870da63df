/* The last stages of a query. Hits are narrowed by the rules. Their sure lanes are listed, or left
 * as spans, and the others go to the second filter and the verdict. */
#ifndef FCULL_CULL_KERNEL_HITS_H
#define FCULL_CULL_KERNEL_HITS_H

#include "cull/kernel/oriented.h"
#include "cull/kernel/walk.h"
#include "scene/verdict.h"

/* Appends the objects in the chosen lanes. It may write LANES entries, whatever it keeps. */
INLINE uint32_t *append_objects(uint32_t *out, const uint32_t *order, uint32_t first,
                                uint32_t lanes)
{
    /* A few are copied one by one, always the same number of times, so that nothing branches. */
    enum { FEW = 4 };
    if (__builtin_popcount(lanes) <= FEW) {
        uint64_t rest = lanes | (uint64_t)low_bits(FEW) << LANES; /* never runs out of bits */
        UNROLLED
        for (int i = 0; i < FEW; i++, rest &= rest - 1) {
            const size_t position = first + (size_t)(unsigned)__builtin_ctzll(rest);
            out[i] = order ? order[position] : (uint32_t)position;
        }
        return out + __builtin_popcount(lanes);
    }
    static const uint32_t ramp[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane += WORD_LANES) {
        words objects = *(const words *)(order ? &order[first + lane] : ramp);
        objects += order ? 0 : first + lane;
        out = words_compress(out, objects, lanes >> lane & low_bits(WORD_LANES));
    }
    return out;
}

/* Settles what it can of the unsure with the second filter, and leaves the rest. */
static __attribute__((noinline)) void filter_oriented(walk *w)
{
    enum { AHEAD = 24 };
    const object_table objects = *w->part->objects;
    const packed_bounds *const packed = w->part->packed;
    /* An object inside the planes may be unsure because of a distance. */
    const bool planes_decide = !w->has_ball && !w->rules.has_distances;
    const size_t count = w->unsure_count;
    for (size_t i = 0; i < min_size(count, AHEAD); i++)
        __builtin_prefetch(&packed[w->unsure[i]]);
    plane_groups planes;
    plane_groups_from(w->frustum, &planes);
    uint32_t *visible = w->visible_end, *unsure = w->unsure;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&packed[w->unsure[min_size(i + AHEAD, count - 1)]]);
        const uint32_t object = w->unsure[i];
        oriented_outcome outcome = {0};
        if (is_oriented(&packed[object]))
            outcome = oriented_filter(&packed[object].oriented, object_padding(&objects, object),
                                      &planes);
        const bool is_visible = outcome.surely_in & planes_decide;
        *visible = *unsure = object;
        visible += is_visible;
        unsure += !(is_visible | outcome.surely_out);
    }
    w->visible_end = visible;
    w->unsure_count = (size_t)(unsure - w->unsure);
}

static void judge_unsure(walk *w)
{
    if (w->part->packed && w->unsure_count)
        filter_oriented(w);
    w->visible_end += verdict_keep_listed(w->part->objects, w->unsure, w->unsure_count, w->frustum,
                                          w->visible_end);
    w->unsure_count = 0;
}

/* Narrows the queued hits by distances, layers and vacancies. */
static void apply_rules(walk *w)
{
    enum { AHEAD = 4 };
    const rule_columns rules = w->part->rules;
    const rule_query query = w->rules;
    hit_queue *hits = &w->hits;
    for (size_t i = 0; i < hits->count; i++) {
        if (i + AHEAD < hits->count)
            prefetch_rules(&rules, &query, hits->first[i + AHEAD]);
        lane_masks kept = {UINT32_MAX, UINT32_MAX};
        if (query.has_distances)
            kept = distance_filter(&rules, &query, hits->first[i]);
        if (rules.layers)
            kept.maybe &= layer_filter(&rules, &query, hits->first[i]);
        if (w->part->vacant_count)
            kept.maybe &= ~positions_in(w->part->vacant, hits->first[i]);
        hits->maybe[i] &= kept.maybe;
        hits->sure[i] &= kept.sure & kept.maybe;
    }
}

/* Turns the sure lanes of the queued hits into spans, apart from those that must be listed. */
INLINE void note_spans(walk *w)
{
    span_list spans = *w->spans;
    for (size_t i = 0, count = w->hits.count; i < count; i++) {
        span sure = {w->hits.first[i], w->hits.sure[i]};
        if (spans.always_listed) {
            const uint32_t listed = sure.lanes & positions_in(spans.always_listed, sure.first);
            w->visible_end = append_objects(w->visible_end, w->part->order, sure.first, listed);
            sure.lanes ^= listed;
        }
        spans.of[spans.count] = sure;
        spans.count += sure.lanes != 0;
        spans.objects += (size_t)__builtin_popcount(sure.lanes);
    }
    *w->spans = spans;
}

INLINE void list_sure(walk *w, const uint32_t *order)
{
    uint32_t *out = w->visible_end;
    for (size_t i = 0, count = w->hits.count; i < count; i++)
        out = append_objects(out, order, w->hits.first[i], w->hits.sure[i]);
    w->visible_end = out;
}

/* Queues the lanes of the queued hits that are not sure, for the verdict. */
INLINE void queue_unsure(walk *w)
{
    const uint32_t *const order = w->part->order;
    const hit_queue *hits = &w->hits;
    const size_t count = hits->count;
    for (size_t at = 0; at < count; at += WORD_LANES) {
        const words doubts = *(const words *)&hits->maybe[at] ^ *(const words *)&hits->sure[at];
        uint32_t doubtful = words_nonzero(doubts) & low_bits(min_size(count - at, WORD_LANES));
        while (doubtful) {
            const size_t i = at + take_lowest(&doubtful);
            const uint32_t *end = append_objects(w->unsure + w->unsure_count, order, hits->first[i],
                                                 hits->maybe[i] ^ hits->sure[i]);
            w->unsure_count = (size_t)(end - w->unsure);
            if (w->unsure_count >= UNSURE_BATCH)
                judge_unsure(w);
        }
    }
}

static void drain_hits(walk *w)
{
    if (w->has_rules)
        apply_rules(w);
    /* Each form of order gets a loop of its own. */
    if (w->spans)
        note_spans(w);
    else if (w->part->order)
        list_sure(w, w->part->order);
    else
        list_sure(w, NULL);
    queue_unsure(w);
    w->hits.count = 0;
}

INLINE void drain_hits_if_full(walk *w)
{
    if (w->hits.count >= HIT_BATCH)
        drain_hits(w);
}

#endif
