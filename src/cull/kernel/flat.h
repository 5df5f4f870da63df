/* The flat query, which tests every plane against every object. */
#ifndef FCULL_CULL_KERNEL_FLAT_H
#define FCULL_CULL_KERNEL_FLAT_H

#include "cull/kernel/hits.h"

enum { BLOCKS_IN_SHARED_CACHE = 8192 }; /* a scan of no more is not worth prefetching */

/* Tests a node's leaves, which are consecutive blocks, and writes their masks after the last hit.
 * Each caller has `gaps` and `ball` fixed, and gets a loop of its own. */
INLINE void scan_blocks(walk *w, const node *space, const local_frustum *local,
                        const gap_block *gaps, const node_ball *ball)
{
    const box_block *const blocks = w->part->blocks;
    /* The hardware prefetcher does badly here, as each plane reads its columns in another order. */
    const bool prefetches = w->part->block_count > BLOCKS_IN_SHARED_CACHE;
    const size_t first = space->link[__builtin_ctz(space->leaves)], planes = local->plane_count;
    const size_t end = first + (size_t)__builtin_popcount(space->leaves);
    uint32_t *maybe = w->hits.maybe + w->hits.count, *sure = w->hits.sure + w->hits.count;
    for (size_t at = first; at < end; at += LEAVES_AT_ONCE) {
        if (prefetches)
            prefetch(&blocks[at + STREAM_AHEAD], LEAVES_AT_ONCE * sizeof(box_block));
        const box_block *boxes[LEAVES_AT_ONCE];
        UNROLLED
        for (size_t i = 0; i < LEAVES_AT_ONCE; i++)
            boxes[i] = &blocks[at + i];
        shorts margins[LEAVES_AT_ONCE][BLOCK_VECTORS];
        least_margins(boxes, LEAVES_AT_ONCE, local->planes, planes, FAR_CORNER, margins);
        UNROLLED
        for (size_t i = 0; i < LEAVES_AT_ONCE; i++) {
            const lane_masks lanes =
                block_masks(boxes[i], margins[i], gaps ? &gaps[at + i] : NULL, ball);
            *maybe++ = lanes.maybe;
            *sure++ = lanes.sure;
        }
    }
}

/* Makes hits of the masks that scan_blocks wrote, a vector of leaves at a time. */
INLINE void queue_scanned(hit_queue *hits, const node *space)
{
    uint32_t firsts[LANES + WORD_LANES], used_lanes[LANES + WORD_LANES];
    size_t count = 0;
    UNROLLED
    for (size_t child = 0; child < LANES; child += WORD_LANES) {
        const words first = *(const words *)&space->first[child];
        const words unused = (first - *(const words *)&space->first[child + 1]) % LANES;
        const uint32_t leaves = space->leaves >> child & low_bits(WORD_LANES);
        words_compress(firsts + count, first, leaves);
        words_compress(used_lanes + count, UINT32_MAX >> unused, leaves);
        count += (size_t)__builtin_popcount(leaves);
    }
    queue_tested(hits, firsts, used_lanes, count);
}

/* Tests the objects in a node's leaves. */
static __attribute__((noinline)) void scan_node(walk *w, const node *space)
{
    if (!space->leaves)
        return;
    local_frustum local;
    local.plane_count = w->frustum->plane_count;
    for (size_t i = 0; i < local.plane_count; i++)
        plane_in_node(&w->planes[i],
                      clamp(margin_at_origin(&w->planes[i], space), -OFFSET_LIMIT, OFFSET_LIMIT),
                      &local.planes[i]);
    if (w->has_ball && ball_in_node(w->frustum, space, &local.ball))
        scan_blocks(w, space, &local, w->part->gaps, &local.ball);
    else if (w->part->gaps)
        scan_blocks(w, space, &local, w->part->gaps, NULL);
    else
        scan_blocks(w, space, &local, NULL, NULL);
    queue_scanned(&w->hits, space);
    drain_hits_if_full(w);
}

static void scan_nodes(walk *w)
{
    for (size_t i = 0; i < w->part->node_count; i++)
        scan_node(w, &w->part->nodes[i]);
    w->objects_tested += w->part->filtered;
}

#endif
