/* The state of one query, and what the flat scan and the tree walk share. */
#ifndef FCULL_CULL_KERNEL_WALK_H
#define FCULL_CULL_KERNEL_WALK_H

#include "cull/kernel/kernel.h"
#include "cull/kernel/planes.h"
#include "cull/kernel/rules.h"

enum {
    HIT_BATCH = 128,
    HIT_ROOM = HIT_BATCH + LANES + WORD_LANES,
    UNSURE_BATCH = 512,
    LEAVES_AT_ONCE = BLOCK_VECTORS > 2 ? 2 : 4,
};

/* Each is up to LANES consecutive positions, of which some passed the planes. */
typedef struct {
    uint32_t first[HIT_ROOM], maybe[HIT_ROOM], sure[HIT_ROOM];
    size_t count;
} hit_queue;

/* The state of one query. */
typedef struct {
    const segment *part; /* the one being walked */
    const fcull_frustum *frustum;
    query_plane planes[FCULL_MAX_PLANES];
    rule_query rules;
    bool has_ball;  /* the camera has a max_distance */
    bool has_rules; /* an object inside the planes may yet be left out */
    uint32_t *visible_end, *pending_end;
    span_list *spans; /* NULL if they are not wanted from this segment */
    size_t nodes_visited, objects_tested;
    hit_queue hits;
    size_t unsure_count;
    uint32_t unsure[UNSURE_BATCH + 2 * LANES];
} walk;

/* The frustum as one node sees it. */
typedef struct {
    node_plane planes[FCULL_MAX_PLANES];
    size_t plane_count;
    node_ball ball;
    bool has_ball;
} local_frustum;

INLINE void prefetch(const void *start, size_t size)
{
    UNROLLED
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* The lanes of a block that may be visible, and those that surely are. Unused lanes may be among
 * them. `gaps` and `ball` may be NULL. */
INLINE lane_masks block_masks(const box_block *boxes, const shorts *margins, const gap_block *gaps,
                              const node_ball *ball)
{
    lane_masks lanes = {margins_reach(margins, 0, NULL), margins_reach(margins, SURELY_IN, gaps)};
    if (ball && lanes.maybe) {
        const lane_masks near = ball_filter(ball, boxes, false);
        lanes = (lane_masks){lanes.maybe & near.maybe, lanes.sure & near.sure};
    }
    return lanes;
}

/* Makes hits of `count` leaves, whose masks have been written after the last hit. It drops their
 * unused lanes, and the leaves in which none passed, a vector of leaves at a time. */
INLINE void queue_tested(hit_queue *hits, const uint32_t *firsts, const uint32_t *used_lanes,
                         size_t count)
{
    const size_t tested = hits->count;
    size_t next = tested;
    for (size_t at = 0; at < count; at += WORD_LANES) {
        const words maybe =
            *(const words *)&hits->maybe[tested + at] & *(const words *)&used_lanes[at];
        const words sure = *(const words *)&hits->sure[tested + at] & maybe;
        const uint32_t kept = words_nonzero(maybe) & low_bits(min_size(count - at, WORD_LANES));
        words_compress(hits->first + next, *(const words *)&firsts[at], kept);
        words_compress(hits->maybe + next, maybe, kept);
        words_compress(hits->sure + next, sure, kept);
        next += (size_t)__builtin_popcount(kept);
    }
    hits->count = next;
}

#endif
