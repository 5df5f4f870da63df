/* A scene's animation: its clips, their tracks, and the hierarchy of the nodes that those move. */
#ifndef FCULL_MOTION_TIMELINE_H
#define FCULL_MOTION_TIMELINE_H

#include "base/error.h"
#include "geometry/pose_bounds.h"
#include "motion/track.h"

/* Tracks and nodes are numbered from 1, so that zeros mean none. */
enum { NO_TRACK, NO_RIG_NODE = 0 };

/* So are clips. The clips that the load options choose play together, and count as one. */
enum { NO_CLIP, CHOSEN_CLIP };
#define ANY_CLIP FCULL_ANY_CLIP
#define SEVERAL_CLIPS (FCULL_ANY_CLIP - 1)

/* The clip that moves something, given those that move two parts of it. */
static inline uint32_t clip_join(uint32_t a, uint32_t b)
{
    if (a == NO_CLIP || a == b)
        return b;
    return b == NO_CLIP ? a : SEVERAL_CLIPS;
}

/* Limits the work of posing one node. */
enum { MAX_RIG_DEPTH = 256 };

typedef enum { NODE_TRANSLATION, NODE_ROTATION, NODE_SCALE, PROPERTY_COUNT } node_property;

/* Bounds on a node's own transform. */
typedef struct {
    vector_bounds translation, scale;
    rotation_bounds rotation;
} trs_bounds;

pose_bounds pose_bounds_of_trs(const trs_bounds *trs);

/* A node that has tracks. Still nodes are folded into `before`. */
typedef struct {
    uint32_t tracks[PROPERTY_COUNT]; /* the first of each list */
    uint32_t parent;
    uint32_t clip;  /* that moves it and its ancestors */
    uint32_t depth; /* how many nodes it takes to pose it */
    bool has_before;
    /* Each property while its tracks are not being followed: whatever value rest or any of them
     * gives it. The centre of the rotation is the rest rotation. */
    trs_bounds idle;
    vec3 rest_translation, rest_scale;
    pose_bounds before; /* from the space that its own transform leads to, to its parent's */
} rig_node;

/* A place that moves with a node, or with NO_RIG_NODE a place in the world. */
typedef struct {
    uint32_t node;
    affine offset;
} attachment;

/* All zeros is empty. Entry 0 of the first three arrays is not used. */
typedef struct {
    animation_track *tracks;
    size_t track_count, track_capacity;
    rig_node *nodes;
    size_t node_count, node_capacity;
    double *clip_ends; /* the time of each clip's last key */
    size_t clip_count, clip_capacity;
    double end;  /* of the longest clip */
    float *cuts; /* the times of the keys at which a track jumps; see timeline_find_cuts */
    size_t cut_count;
    bool moves_objects; /* and not only cameras */
} timeline;

/* Adds a clip without tracks, and gives its number. The first call also adds CHOSEN_CLIP. */
bool timeline_add_clip(timeline *line, uint32_t *clip, fcull_error *error);

/* Notes that a clip lasts at least until `time`. */
void timeline_extend_clip(timeline *line, uint32_t clip, double time);

/* Adds a track to the list of one property, which starts at `*list`. Takes the track's keys, even
 * on failure. If its clip drives the property already, it gets a clip of its own, since nothing
 * says which of the two wins. */
bool timeline_add_track(timeline *line, animation_track *track, uint32_t *list, fcull_error *error);

/* The clip of a list of tracks. */
uint32_t timeline_clip_of(const timeline *line, uint32_t list);

/* The list's track in `clip`, or its first for ANY_CLIP. NULL if there is none. */
const animation_track *timeline_find_track(const timeline *line, uint32_t list, uint32_t clip);

/* Adds a node after its parent, and gives its number. Its depth is filled in, and the clips of its
 * tracks and its parent are joined to its own. */
bool timeline_add_node(timeline *line, const rig_node *node, uint32_t *number, fcull_error *error);

static inline uint32_t timeline_node_clip(const timeline *line, uint32_t number)
{
    return number == NO_RIG_NODE ? NO_CLIP : line->nodes[number].clip;
}

/* Lists the cuts of the tracks so far, in order. */
bool timeline_find_cuts(timeline *line, fcull_error *error);

/* The time of the first cut after `time`, or HUGE_VAL. */
double timeline_next_cut(const timeline *line, double time);

/* Where to split an interval: at a cut if it has one, since no bounds across a cut are tight, and
 * else in the middle. */
double timeline_split_point(const timeline *line, interval time);

/* All of a clip, with the moment of its last key. */
interval timeline_clip_time(const timeline *line, uint32_t clip);

void timeline_free(timeline *line);

/* What is being played. */
typedef struct {
    interval time;
    uint32_t clip; /* whose tracks are followed; the others are idle */
    bool fades;    /* it is blended with the rest pose, and has a weight within `weights` */
    value_range weights;
} playback;

/* Remembers each node's pose for one playback, so that ancestors are posed once. */
typedef struct {
    struct cached_pose *poses;
    uint64_t generation;
} pose_cache;

bool pose_cache_create(pose_cache *cache, const timeline *line);
void pose_cache_free(pose_cache *cache);

/* Call it whenever the playback changes. */
static inline void pose_cache_clear(pose_cache *cache)
{
    cache->generation++;
}

/* Bounds on a node's transform to the world. `cache` may be NULL, and does not affect the result.
 */
pose_bounds timeline_pose(const timeline *line, uint32_t node, const playback *play,
                          pose_cache *cache);

#endif
