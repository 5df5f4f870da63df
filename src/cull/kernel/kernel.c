/* The query, written once and compiled for each instruction set. It works in stages that meet in
 * short queues, so that what a stage will read has been prefetched and few branches depend on
 * the data: nodes, then their leaves (flat.h or trees.h), then the hits and the unsure (hits.h).
 * The headers are parts of this file, so that their code is inlined for each instruction set. */
#include "cull/kernel/kernel.h"
#include "cull/kernel/flat.h"
#include "cull/kernel/trees.h"

static void walk_segment(walk *w, const segment *part, bool prunes)
{
    w->part = part;
    w->rules = rule_query_from(&part->rules, w->frustum);
    w->has_rules = part->rules.layers || w->rules.has_distances || part->vacant_count;
    if (prunes)
        walk_trees(w);
    else
        scan_nodes(w);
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
    w.visible_end = query->visible;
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
