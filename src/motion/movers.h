/* Movers: the objects that one clip moves, and that can therefore be placed at any time of it. An
 * object that several clips move is not among them, and keeps its bounds for all time. */
#ifndef FCULL_MOTION_MOVERS_H
#define FCULL_MOTION_MOVERS_H

#include "motion/timeline.h"

/* A box of vertices, and the place that carries it. A rigid object has one, and a skinned object
 * has one for each joint. */
typedef struct {
    attachment place;
    aabb box; /* under every morph weight */
} mover_part;

typedef struct {
    aabb offsets; /* around what it adds to the vertices */
    aabb full;    /* around the vertices with this target alone, at weight 1 */
    /* The target's weights, if no track changes it, so that a program may. Else empty. */
    value_range undriven;
} morph_target;

/* Morph targets whose weights follow one track. */
typedef struct {
    aabb base; /* around the vertices without any target */
    uint32_t track;
    morph_target targets[]; /* one for each number of the track's keys */
} timed_morph;

/* The box around the vertices while their weights follow `track`, which need not be its own. */
aabb morph_box(const timed_morph *morph, const animation_track *track, interval time);

typedef struct {
    uint32_t object;
    uint32_t clip;
    size_t first_part, part_count;
    const timed_morph *morph; /* NULL unless it has one part, which this narrows */
    bool is_rigid;            /* it has neither a skin nor morph targets */
} mover;

/* All zeros is empty. */
typedef struct {
    mover *items;
    size_t count, capacity;
    mover_part *parts;
    size_t part_count, part_capacity;
    timed_morph **morphs;
    size_t morph_count, morph_capacity;
    uint32_t *numbers; /* by object: 1 more than its index in `items`, or 0 */
    size_t number_count, number_capacity;
} mover_table;

/* Adds a copy of `added`, which is for a later object than any before, with copies of its parts. */
bool movers_add(mover_table *movers, const mover *added, const mover_part *parts,
                fcull_error *error);

/* Makes a morph that the table owns, for the caller to fill in. NULL without memory. */
timed_morph *movers_add_morph(mover_table *movers, size_t target_count);

/* NULL if the object is no mover. */
static inline const mover *movers_find(const mover_table *movers, size_t object)
{
    if (object >= movers->number_count || !movers->numbers[object])
        return NULL;
    return &movers->items[movers->numbers[object] - 1];
}

/* For an object that is given other bounds, or removed. */
static inline void movers_forget(mover_table *movers, size_t object)
{
    if (object < movers->number_count)
        movers->numbers[object] = 0;
}

void movers_free(mover_table *movers);

/* What poses movers. `play.clip` is ANY_CLIP, so that each follows its own. */
typedef struct {
    const timeline *line;
    const mover_table *movers;
    playback play;
    pose_cache *cache; /* may be NULL */
} poser;

/* The world box around a mover throughout the playback. */
aabb mover_world_box(const poser *posing, const mover *moving);

typedef struct {
    aabb box;
    affine transform; /* takes the box to the world */
    bool is_exact;    /* the object is rigid and does not move, and this is its transform */
} oriented_box;

/* A tighter bound, which turns with the object where it can. */
oriented_box mover_oriented_box(const poser *posing, const mover *moving);

/* Narrows the box of each listed mover to nearly the least world box that holds it throughout its
 * clip. With `fades` that includes every blend of the clip with the rest pose. `listed` are indices
 * in the table, and `boxes` is indexed by object. Fails only without memory. */
bool movers_narrow_boxes(const timeline *line, const mover_table *movers, const uint32_t *listed,
                         size_t count, bool fades, aabb *boxes, fcull_error *error);

#endif
