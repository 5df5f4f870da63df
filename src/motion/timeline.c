#include "motion/timeline.h"

#include <stdlib.h>

#include "base/memory.h"

/* ---- Building */

bool timeline_add_clip(timeline *line, uint32_t *clip, fcull_error *error)
{
    const size_t number = max_size(line->clip_count, CHOSEN_CLIP) + 1;
    if (number >= SEVERAL_CLIPS || !RESERVE(line->clip_ends, line->clip_capacity, number + 1))
        return fail_memory(error);
    while (line->clip_count < number)
        line->clip_ends[++line->clip_count] = 0;
    *clip = (uint32_t)number;
    return true;
}

void timeline_extend_clip(timeline *line, uint32_t clip, double time)
{
    line->clip_ends[clip] = greater(line->clip_ends[clip], time);
    line->end = greater(line->end, time);
}

bool timeline_add_track(timeline *line, animation_track *track, uint32_t *list, fcull_error *error)
{
    /* Clips are read in turn and the newest stays first, so only the first can be the same. */
    const bool is_rival = *list != NO_TRACK && line->tracks[*list].clip == track->clip;
    const size_t number = line->track_count + 1;
    bool has_room = number < UINT32_MAX && RESERVE(line->tracks, line->track_capacity, number + 1);
    if (has_room && is_rival)
        has_room = timeline_add_clip(line, &track->clip, error);
    if (!has_room) {
        release(track->times);
        return fail_memory(error);
    }
    uint32_t *link = is_rival ? &line->tracks[*list].next : list;
    track->next = *link;
    *link = (uint32_t)number;
    line->tracks[++line->track_count] = *track;
    timeline_extend_clip(line, track->clip, (double)track->times[track->key_count - 1]);
    return true;
}

uint32_t timeline_clip_of(const timeline *line, uint32_t list)
{
    if (list == NO_TRACK)
        return NO_CLIP;
    return line->tracks[list].next == NO_TRACK ? line->tracks[list].clip : SEVERAL_CLIPS;
}

const animation_track *timeline_find_track(const timeline *line, uint32_t list, uint32_t clip)
{
    if (clip == NO_CLIP)
        return NULL;
    for (; list != NO_TRACK; list = line->tracks[list].next) {
        if (clip == ANY_CLIP || line->tracks[list].clip == clip)
            return &line->tracks[list];
    }
    return NULL;
}

bool timeline_add_node(timeline *line, const rig_node *node, uint32_t *number, fcull_error *error)
{
    const size_t next = line->node_count + 1;
    if (next >= UINT32_MAX || !RESERVE(line->nodes, line->node_capacity, next + 1))
        return fail_memory(error);
    rig_node *added = &line->nodes[++line->node_count];
    *added = *node;
    added->depth = node->parent == NO_RIG_NODE ? 1 : line->nodes[node->parent].depth + 1;
    added->clip = clip_join(node->clip, timeline_node_clip(line, node->parent));
    for (int property = 0; property < PROPERTY_COUNT; property++)
        added->clip = clip_join(added->clip, timeline_clip_of(line, node->tracks[property]));
    *number = (uint32_t)next;
    return true;
}

static int compare_times(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Counts the cuts, and lists them unless `cuts` is NULL. */
static size_t find_cuts(const timeline *line, float *cuts)
{
    size_t count = 0;
    for (size_t i = 1; i <= line->track_count; i++) {
        const animation_track *track = &line->tracks[i];
        for (size_t key = 1; key < track->key_count; key++) {
            if (track->interpolation != STEP && track->times[key] != track->times[key - 1])
                continue;
            if (cuts)
                cuts[count] = track->times[key];
            count++;
        }
    }
    return count;
}

bool timeline_find_cuts(timeline *line, fcull_error *error)
{
    const size_t count = find_cuts(line, NULL);
    if (count == line->cut_count)
        return true;
    release(line->cuts);
    line->cut_count = 0;
    line->cuts = allocate(count, sizeof *line->cuts);
    if (!line->cuts)
        return fail_memory(error);
    line->cut_count = find_cuts(line, line->cuts);
    qsort(line->cuts, count, sizeof *line->cuts, compare_times);
    return true;
}

double timeline_next_cut(const timeline *line, double time)
{
    const size_t passed = keys_until(line->cuts, line->cut_count, time);
    return passed < line->cut_count ? (double)line->cuts[passed] : HUGE_VAL;
}

double timeline_split_point(const timeline *line, interval time)
{
    const double middle = (time.start + time.end) / 2;
    const double late = timeline_next_cut(line, middle);
    if (late < time.end)
        return late;
    const size_t passed = keys_until(line->cuts, line->cut_count, middle);
    const double early = passed ? (double)line->cuts[passed - 1] : time.start;
    return early > time.start ? early : middle;
}

interval timeline_clip_time(const timeline *line, uint32_t clip)
{
    return (interval){0, nextafter(line->clip_ends[clip], HUGE_VAL)};
}

void timeline_free(timeline *line)
{
    for (size_t i = 1; i <= line->track_count; i++)
        release(line->tracks[i].times);
    release(line->tracks);
    release(line->nodes);
    release(line->clip_ends);
    release(line->cuts);
    *line = (timeline){0};
}

/* ---- Posing */

/* A rotation that turns steadily through the angle a takes a unit vector along a circle, which sags
 * from its chord by at most a^2 / 8. A rotation turns through twice its quaternion's angle, and
 * turning by a moves a unit vector by at most 2 sin(a / 2). */
static pose_bounds pose_bounds_of_rotation(const rotation_bounds *rotation)
{
    const vec3 nowhere = {{0, 0, 0}}, unscaled = {{1, 1, 1}};
    const double arc = rotation_arc(rotation);
    pose_bounds poses = {
        .center = affine_from_trs(nowhere, rotation->from, unscaled),
        .max_deviation =
            arc * arc / 2 + 2 * sin(lesser(rotation->stray, M_PI_2)) + rotation->distortion,
        .max_stretch = 1 + rotation->distortion,
        .drifts = arc > 0,
    };
    if (!poses.drifts)
        return poses;
    const affine end = affine_from_trs(nowhere, rotation->to, unscaled);
    for (int k = 0; k < 3; k++) {
        poses.drift.axis[k] = vec3_scale(vec3_sub(end.axis[k], poses.center.axis[k]), 0.5);
        poses.center.axis[k] = vec3_add(poses.center.axis[k], poses.drift.axis[k]);
    }
    return poses;
}

pose_bounds pose_bounds_of_trs(const trs_bounds *trs)
{
    pose_bounds poses = pose_bounds_of_rotation(&trs->rotation);
    const vector_bounds *scale = &trs->scale, *translation = &trs->translation;
    const vec3 change = vec3_add(vec3_abs(scale->drift), scale->error);
    const double largest = vec3_max_abs(vec3_add(vec3_abs(scale->center), change));
    if (vec3_max_abs(change) == 0) {
        for (int k = 0; k < 3; k++) {
            poses.center.axis[k] = vec3_scale(poses.center.axis[k], scale->center.v[k]);
            poses.drift.axis[k] = vec3_scale(poses.drift.axis[k], scale->center.v[k]);
        }
        poses.max_deviation *= largest;
        poses.max_stretch *= largest;
    } else {
        pose_bounds scaling = {.max_deviation = vec3_max_abs(scale->error),
                               .max_stretch = largest,
                               .drifts = vec3_max_abs(scale->drift) > 0};
        for (int k = 0; k < 3; k++) {
            scaling.center.axis[k].v[k] = scale->center.v[k];
            scaling.drift.axis[k].v[k] = scale->drift.v[k];
        }
        poses = pose_bounds_compose(&poses, &scaling);
    }
    poses.center.origin = translation->center;
    poses.drift.origin = translation->drift;
    poses.max_shift = translation->error;
    poses.drifts |= vec3_max_abs(translation->drift) > 0;
    return poses;
}

static void follow_vector(const animation_track *track, vec3 rest, const playback *play,
                          vector_bounds *bounds)
{
    if (!track)
        return;
    *bounds = track_vector(track, play->time);
    if (play->fades)
        *bounds = vector_fade(rest, bounds, play->weights);
}

/* Bounds on the transform from a node's space to its parent's. */
static pose_bounds pose_in_parent(const timeline *line, const rig_node *node, const playback *play)
{
    trs_bounds trs = node->idle;
    const animation_track *tracks[PROPERTY_COUNT];
    for (int property = 0; property < PROPERTY_COUNT; property++)
        tracks[property] = timeline_find_track(line, node->tracks[property], play->clip);
    follow_vector(tracks[NODE_TRANSLATION], node->rest_translation, play, &trs.translation);
    follow_vector(tracks[NODE_SCALE], node->rest_scale, play, &trs.scale);
    if (tracks[NODE_ROTATION]) {
        trs.rotation = track_rotation(tracks[NODE_ROTATION], play->time);
        if (play->fades)
            trs.rotation = rotation_fade(&node->idle.rotation, &trs.rotation, play->weights);
    }
    const pose_bounds own = pose_bounds_of_trs(&trs);
    return node->has_before ? pose_bounds_compose(&node->before, &own) : own;
}

struct cached_pose {
    uint64_t generation;
    pose_bounds poses;
};

bool pose_cache_create(pose_cache *cache, const timeline *line)
{
    *cache = (pose_cache){.poses = allocate_zeroed(line->node_count + 1, sizeof *cache->poses),
                          .generation = 1};
    return cache->poses != NULL;
}

void pose_cache_free(pose_cache *cache)
{
    release(cache->poses);
    cache->poses = NULL;
}

pose_bounds timeline_pose(const timeline *line, uint32_t node, const playback *play,
                          pose_cache *cache)
{
    /* Climb to the root, or to a node that is posed already, and then pose on the way down. */
    uint32_t waiting[MAX_RIG_DEPTH];
    size_t count = 0;
    for (; node != NO_RIG_NODE; node = line->nodes[node].parent) {
        if (cache && cache->poses[node].generation == cache->generation)
            break;
        waiting[count++] = node;
    }
    pose_bounds poses = {.center = affine_identity(), .max_stretch = 1};
    if (node != NO_RIG_NODE)
        poses = cache->poses[node].poses;
    while (count) {
        const bool is_root = node == NO_RIG_NODE;
        node = waiting[--count];
        const pose_bounds own = pose_in_parent(line, &line->nodes[node], play);
        poses = is_root ? own : pose_bounds_compose(&poses, &own);
        if (cache)
            cache->poses[node] = (struct cached_pose){cache->generation, poses};
    }
    return poses;
}
