/* The query, written once and compiled for each instruction set. It works in stages that meet in
 * short queues, so that what a stage will read has been prefetched and few branches depend on
 * the data: nodes, then their leaves, then the hits, then the verdict on the unsure. */
#include "cull/kernel/kernel.h"
#include "cull/kernel/oriented.h"
#include "cull/kernel/planes.h"
#include "cull/kernel/rules.h"
#include "scene/verdict.h"

enum {
    HIT_BATCH = 128,
    HIT_ROOM = HIT_BATCH + LANES + WORD_LANES,
    UNSURE_BATCH = 512,
    BLOCKS_IN_CACHE = 1024,        /* a tree of no more is not worth prefetching */
    BLOCKS_IN_SHARED_CACHE = 8192, /* the same for a flat scan */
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
    uint32_t *visible, *visible_end, *pending_end;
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
INLINE void queue_unsure(walk *w, const uint32_t *order)
{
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
    queue_unsure(w, w->part->order);
    w->hits.count = 0;
}

/* Takes positions that are all inside the frustum. */
INLINE void accept_range(walk *w, uint32_t first, uint32_t end)
{
    if (!w->has_rules && !w->spans) {
        memcpy(w->visible_end, w->part->order + first, (end - first) * sizeof(uint32_t));
        w->visible_end += end - first;
        return;
    }
    for (; first < end; first += LANES) {
        const uint32_t lanes = low_bits(min_size(end - first, LANES));
        w->hits.first[w->hits.count] = first;
        w->hits.maybe[w->hits.count] = w->hits.sure[w->hits.count] = lanes;
        w->hits.count++;
        if (w->hits.count >= HIT_BATCH)
            drain_hits(w);
    }
}

INLINE void prefetch(const void *start, size_t size)
{
    UNROLLED
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* Some of a node's leaves. */
typedef struct {
    const box_block *boxes[LANES + LEAVES_AT_ONCE];
    uint32_t first[LANES], lanes[LANES];
    size_t count;
} leaf_list;

/* Gathers the chosen leaves of a node. `fetch` starts loading them. */
INLINE void list_leaves(walk *w, const node *parent, uint32_t leaves, bool fetch, leaf_list *list)
{
    const box_block *const blocks = w->part->blocks;
    const gap_block *const gaps = w->part->gaps;
    const uint32_t *const order = w->part->order;
    size_t count = 0, objects = 0;
    for (; leaves; count++) {
        const size_t child = take_lowest(&leaves);
        const uint32_t first = parent->first[child], size = parent->first[child + 1] - first;
        list->boxes[count] = &blocks[parent->link[child]];
        list->first[count] = first;
        list->lanes[count] = low_bits(size);
        objects += size;
        if (fetch) {
            prefetch(list->boxes[count], sizeof(box_block));
            prefetch(&order[first], LANES * sizeof *order);
            if (gaps)
                __builtin_prefetch(&gaps[parent->link[child]]);
        }
    }
    UNROLLED
    for (size_t spare = 0; spare < LEAVES_AT_ONCE; spare++)
        list->boxes[count + spare] = &parent->children; /* tested, and ignored */
    list->count = count;
    w->objects_tested += objects;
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
    const size_t scanned = hits->count;
    for (size_t at = 0; at < count; at += WORD_LANES) {
        const words maybe =
            *(const words *)&hits->maybe[scanned + at] & *(const words *)&used_lanes[at];
        const words sure = *(const words *)&hits->sure[scanned + at] & maybe;
        const uint32_t kept = words_nonzero(maybe) & low_bits(min_size(count - at, WORD_LANES));
        const size_t next = hits->count;
        words_compress(hits->first + next, *(const words *)&firsts[at], kept);
        words_compress(hits->maybe + next, maybe, kept);
        words_compress(hits->sure + next, sure, kept);
        hits->count = next + (size_t)__builtin_popcount(kept);
    }
}

/* For a flat strategy: tests every plane against every object in the node's leaves. */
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
    if (w->hits.count >= HIT_BATCH)
        drain_hits(w);
}

/* Queues the leaves in which some lane passed. As with scan_blocks, each caller gets its own loop.
 */
INLINE void note_hits(walk *w, const leaf_list *list, shorts margins[][BLOCK_VECTORS],
                      const gap_block *gaps, const node_ball *ball)
{
    const box_block *const blocks = w->part->blocks;
    size_t next = w->hits.count;
    for (size_t i = 0, count = list->count; i < count; i++) {
        const box_block *boxes = list->boxes[i];
        const lane_masks lanes =
            block_masks(boxes, margins[i], gaps ? &gaps[boxes - blocks] : NULL, ball);
        const uint32_t maybe = lanes.maybe & list->lanes[i];
        w->hits.first[next] = list->first[i];
        w->hits.maybe[next] = maybe;
        w->hits.sure[next] = lanes.sure & maybe;
        next += maybe != 0;
    }
    w->hits.count = next;
}

/* Keeps only the planes that cut the node. False if one excludes it. */
INLINE bool find_cutting_planes(const walk *w, const node *space, local_frustum *local)
{
    const vec3 reach = vec3_scale(space->reach, space->steps_per_unit);
    double margins[FCULL_MAX_PLANES];
    uint32_t cutting = 0;
    bool excluded = false;
    for (size_t i = 0, planes = w->frustum->plane_count; i < planes; i++) {
        const double margin = margins[i] = margin_at_origin(&w->planes[i], space);
        const double radius = vec3_dot(w->planes[i].size, reach) + 1;
        cutting |= (uint32_t)(margin < radius) << i;
        excluded |= margin < -radius;
    }
    if (excluded)
        return false;
    size_t count = 0;
    while (cutting) {
        const unsigned i = take_lowest(&cutting);
        plane_in_node(&w->planes[i], margins[i], &local->planes[count++]);
    }
    local->plane_count = count;
    local->has_ball = w->has_ball && ball_in_node(w->frustum, space, &local->ball);
    return true;
}

/* `maybe` is the children that reach into the frustum, and `sure` those wholly inside it. */
INLINE lane_masks test_children(const node *parent, const local_frustum *local)
{
    const box_block *boxes = &parent->children;
    shorts far[1][BLOCK_VECTORS], near[1][BLOCK_VECTORS];
    least_margins(&boxes, 1, local->planes, local->plane_count, FAR_CORNER, far);
    least_margins(&boxes, 1, local->planes, local->plane_count, NEAR_CORNER, near);
    lane_masks found = {margins_reach(far[0], 0, NULL) & low_bits(parent->child_count),
                        margins_reach(near[0], SURELY_IN, NULL)};
    if (local->has_ball) {
        const lane_masks within = ball_filter(&local->ball, boxes, true);
        found = (lane_masks){found.maybe & within.maybe, found.sure & within.sure};
    }
    return (lane_masks){found.maybe, found.sure & found.maybe};
}

/* The leaves of a node that cross a plane. */
typedef struct {
    local_frustum local;
    leaf_list leaves;
} crossing_leaves;

/* For a tree: accepts the children that are inside, and leaves the nodes that cross a plane on the
 * stack. Returns whether it has listed leaves that cross one. */
static __attribute__((noinline)) bool visit_node(walk *w, const node *parent,
                                                 crossing_leaves *found)
{
    const segment *part = w->part;
    w->nodes_visited++;
    if (!find_cutting_planes(w, parent, &found->local))
        return false;
    const lane_masks children = test_children(parent, &found->local);
    const uint32_t crossing = children.maybe & ~children.sure;
    for (uint32_t nodes = crossing & ~parent->leaves; nodes;) {
        const uint32_t child = *w->pending_end++ = parent->link[take_lowest(&nodes)];
        prefetch(&part->nodes[child], offsetof(node, parent));
    }
    if (part->block_count > BLOCKS_IN_CACHE)
        list_leaves(w, parent, crossing & parent->leaves, true, &found->leaves);
    else
        list_leaves(w, parent, crossing & parent->leaves, false, &found->leaves);
    /* Neighbouring children are one range, so find where each run of sure ones starts and ends. */
    uint32_t starts = children.sure & ~(children.sure << 1);
    uint32_t lasts = children.sure & ~(children.sure >> 1);
    while (starts)
        accept_range(w, parent->first[take_lowest(&starts)],
                     parent->first[take_lowest(&lasts) + 1]);
    return crossing & parent->leaves;
}

static __attribute__((noinline)) void test_crossing(walk *w, const crossing_leaves *crossing)
{
    const leaf_list *list = &crossing->leaves;
    const local_frustum *local = &crossing->local;
    alignas(CACHE_LINE) shorts margins[LANES][BLOCK_VECTORS];
    for (size_t i = 0, count = list->count, planes = local->plane_count; i < count;
         i += LEAVES_AT_ONCE)
        least_margins(&list->boxes[i], LEAVES_AT_ONCE, local->planes, planes, FAR_CORNER,
                      &margins[i]);
    if (local->has_ball)
        note_hits(w, list, margins, w->part->gaps, &local->ball);
    else if (w->part->gaps)
        note_hits(w, list, margins, w->part->gaps, NULL);
    else
        note_hits(w, list, margins, NULL, NULL);
    if (w->hits.count >= HIT_BATCH)
        drain_hits(w);
}

/* A node's leaves are tested after the next node's are listed, which gives them time to load. */
static void walk_trees(walk *w)
{
    const uint32_t *const stack_bottom = w->pending_end;
    crossing_leaves lists[2];
    size_t listed = 0;
    for (uint32_t root = 0; root < w->part->root_count; root++) {
        *w->pending_end++ = root;
        while (w->pending_end > stack_bottom) {
            w->pending_end--;
            if (!visit_node(w, &w->part->nodes[*w->pending_end], &lists[listed % 2]))
                continue;
            if (listed > 0)
                test_crossing(w, &lists[(listed - 1) % 2]);
            listed++;
        }
    }
    if (listed > 0)
        test_crossing(w, &lists[(listed - 1) % 2]);
}

static void walk_segment(walk *w, const segment *part, bool prunes)
{
    w->part = part;
    w->rules = rule_query_from(&part->rules, w->frustum);
    w->has_rules = part->rules.layers || w->rules.has_distances || part->vacant_count;
    if (prunes) {
        walk_trees(w);
    } else {
        for (size_t i = 0; i < part->node_count; i++)
            scan_node(w, &part->nodes[i]);
        w->objects_tested += part->filtered;
    }
    drain_hits(w);
    judge_unsure(w);
    if (part->unfiltered) {
        w->visible_end += verdict_keep_listed(part->objects, part->order + part->filtered,
                                              part->unfiltered, w->frustum, w->visible_end);
        w->objects_tested += part->unfiltered;
    }
}

fcull_visible KERNEL_NAME(const kernel_query *query)
{
    const fcull_frustum *frustum = query->frustum;
    walk w; /* too large to clear */
    w.frustum = frustum;
    for (size_t i = 0; i < frustum->plane_count; i++)
        w.planes[i] = query_plane_from(&frustum->planes[i]);
    w.has_ball = frustum->has_eye && frustum->max_distance < HUGE_VAL;
    w.visible = w.visible_end = query->visible;
    w.pending_end = query->pending;
    w.nodes_visited = w.objects_tested = w.hits.count = w.unsure_count = 0;
    for (size_t i = 0; i < query->segment_count; i++) {
        w.spans = i == 0 ? query->spans : NULL;
        walk_segment(&w, &query->segments[i], query->prunes);
    }
    return (fcull_visible){.objects = query->visible,
                           .count = (size_t)(w.visible_end - query->visible),
                           .nodes_visited = w.nodes_visited,
                           .objects_tested = w.objects_tested};
}
